import type { SearchThread } from "../../machine/search";
import { awaitChange, Control, type Enlistment, type Job, signal, takePart } from "./round";

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** What a search yields while workers are still in a round: it must go on, but the event loop needs a turn. */
export const WAITING = "waiting";

export const PATIENCE_MILLISECONDS = 20;

/**
 * The main thread's side of a team. Work is done in rounds, between which the main thread has all shared memory
 * to itself. A worker that is still starting, or asleep, holds nothing up.
 */
export class Crew<Order> {
  /** Why a worker died. The work that it held is lost. */
  death: Error | undefined;
  private readonly control: Int32Array;
  private readonly threads: SearchThread[] = [];

  constructor(
    private readonly job: Job,
    readonly size: number,
    startThread: () => SearchThread,
    order: Order,
  ) {
    this.control = new Int32Array(new SharedArrayBuffer(4 * (Control.Unfinished + size)));
    for (let index = 1; index < size; index++) {
      let thread: SearchThread;
      try {
        thread = startThread();
      } catch {
        // The search needs no particular number of threads.
        break;
      }
      thread.onDeath((error) => {
        this.death ??= error;
      });
      thread.post({ control: this.control, thread: index, order } satisfies Enlistment<Order>);
      this.threads.push(thread);
    }
  }

  /** Returns the ranges left to do, lowest last: perhaps chunks that failed, which the caller should do alone. */
  *round(
    task: number,
    { from, to }: Range,
    chunkSize: number,
    enough: () => boolean,
  ): Generator<typeof WAITING, Range[]> {
    const { control } = this;
    control.set([task, from, to, chunkSize, 0], Control.Task);
    control.fill(0, Control.Unfinished);
    Atomics.store(control, Control.Open, 1);
    this.wake();
    takePart(control, 0, this.job, enough);
    for (let active = this.active; active > 0; active = this.active) {
      awaitChange(control, Control.Active, active, PATIENCE_MILLISECONDS);
      if (this.active === active) yield WAITING;
    }
    const left = [{ from: from + control[Control.NextChunk] * chunkSize, to }];
    for (const chunk of control.subarray(Control.Unfinished)) {
      if (chunk > 0) left.push({ from: from + (chunk - 1) * chunkSize, to: Math.min(from + chunk * chunkSize, to) });
    }
    return left.filter((range) => range.from < range.to);
  }

  wake(): void {
    signal(this.control, Control.Bell, 1);
  }

  close(): void {
    for (const thread of this.threads.splice(0)) thread.terminate();
  }

  private get active(): number {
    return Atomics.load(this.control, Control.Active);
  }
}
