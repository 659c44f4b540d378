import { type MachineCode, type Miss, Outgrown } from "../../machine/machine";
import type { SearchSettings, SearchThread } from "../../machine/search";
import { sharedBytes } from "../../store/memory";
import { MAX_SLEEP_MILLISECONDS, THREAD_ADDRESS_BYTES } from "../../store/tuning";
import { IN_ROUND, type Steps, ThreadDied, WAITING } from "../strategy";
import { awaitChange, Control, type Job, performChunk, signal } from "./round";
import type { JobDescription, StartMessage } from "./worker";

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** How a search's workers get at its memory. */
export interface Sharing {
  /** Moves it to shared arrays. */
  describe(): JobDescription;
  /** A count that changes whenever one of those arrays is replaced. */
  moves(): number;
}

/**
 * The main thread's side of a parallel search. Work is done in rounds, between which the main thread has all shared
 * memory to itself. A worker that is still starting, asleep or could not be started holds nothing up.
 *
 * No work can be lost unnoticed. A worker counts as active from before it takes a chunk until after it has finished
 * its last, and it catches no exception. So a round in which one fails never ends but by that failure.
 */
export class WorkerPool {
  private control: Int32Array = new Int32Array(0);
  private readonly threads: SearchThread[] = [];
  private movesSeen = -1;
  private death: Error | undefined;

  constructor(
    private readonly job: Job,
    private readonly code: MachineCode,
    private readonly settings: SearchSettings,
    private readonly sharing: Sharing,
  ) {}

  /** Returns the ranges left to do, lowest last: perhaps chunks that failed, which the caller should do alone. */
  *round(task: number, { from, to }: Range, chunkSize: number, isEnough = (): boolean => false): Steps<Range[]> {
    if (this.movesSeen !== this.sharing.moves()) this.spawn();
    const { control, job } = this;
    signal(control, Control.Threads, workersNow(this.settings) - control[Control.Threads]);
    control.set([task, from, to, chunkSize, 0], Control.Task);
    control.fill(0, Control.Unfinished);
    Atomics.store(control, Control.Open, 1);
    signal(control, Control.Rounds, 1);
    job.join?.(to - from);
    while (performChunk(control, 0, job) && !isEnough()) yield IN_ROUND;
    Atomics.store(control, Control.Open, 0);
    job.leave?.();
    for (let active = this.countActive(); active > 0; active = this.countActive()) {
      awaitChange(control, Control.Active, active, MAX_SLEEP_MILLISECONDS);
      if (this.countActive() === active) yield WAITING;
    }
    const left = [{ from: from + control[Control.NextChunk] * chunkSize, to }];
    for (const chunk of control.subarray(Control.Unfinished)) {
      if (chunk > 0) left.push({ from: from + (chunk - 1) * chunkSize, to: Math.min(from + chunk * chunkSize, to) });
    }
    return left.filter((range) => range.from < range.to);
  }

  close(): void {
    for (const thread of this.threads.splice(0)) thread.terminate();
  }

  /** Replaces any threads that there are, since they cannot be sent new arrays while they wait for a round. */
  private spawn(): void {
    const { code, settings, sharing } = this;
    const { workers, memory } = settings;
    this.close();
    const job = sharing.describe();
    this.movesSeen = sharing.moves();
    this.control = new Int32Array(sharedBytes(memory, 4 * (Control.Unfinished + workers)));
    const count = Math.min(workers - 1, Math.floor(memory.addressSpace() / THREAD_ADDRESS_BYTES));
    while (this.threads.length < count) {
      let thread: SearchThread;
      try {
        thread = settings.startThread();
      } catch {
        // The search needs no particular number of threads.
        return;
      }
      thread.onDeath((error) => {
        this.death ??= error;
      });
      const index = this.threads.push(thread);
      thread.post({ control: this.control, thread: index, code, job } satisfies StartMessage);
    }
  }

  /** Throws what a worker threw, which has lost its class on the way. */
  private countActive(): number {
    const { death } = this;
    if (death) throw "miss" in death ? new Outgrown(death.miss as Miss) : new ThreadDied(death.message);
    return Atomics.load(this.control, Control.Active);
  }
}

export function workersNow({ workers, workersNow }: SearchSettings): number {
  return Math.min(workers, workersNow?.() ?? workers);
}
