import type { Machine, MachineCode } from "../../machine/machine";
import { type BreadthFirstJob, joinBreadthFirst } from "../bfs/expander";
import { type DepthFirstJob, joinDepthFirst } from "../dfs/driver";
import { awaitChange, Control, type Job, performChunk, signal } from "./round";

/** All that a worker needs to help with a search: plain data and shared memory. */
export type JobDescription = BreadthFirstJob | DepthFirstJob;

export interface StartMessage {
  readonly control: Int32Array;
  /** From 1; the main thread is 0. */
  readonly thread: number;
  readonly code: MachineCode;
  readonly job: JobDescription;
}

/**
 * What a worker thread does with its one message: it joins every round that it finds open, until it is terminated.
 * Any exception ends the thread, so its machine is never used again. See `WorkerPool` for what follows.
 */
export function serveSearches(createMachine: (code: MachineCode) => Machine): (message: StartMessage) => never {
  return ({ control, thread, code, job: description }) => {
    restoreLongArrays(description);
    const machine = createMachine(code);
    const job =
      description.kind === "breadth-first"
        ? joinBreadthFirst(description, thread, machine)
        : joinDepthFirst(description, machine);
    for (;;) {
      const rounds = Atomics.load(control, Control.Rounds);
      const threads = Atomics.load(control, Control.Threads);
      if (thread >= threads) awaitChange(control, Control.Threads, threads);
      else if (Atomics.load(control, Control.Open) === 0) awaitChange(control, Control.Rounds, rounds);
      else joinRound(control, thread, job);
    }
  };
}

function joinRound(control: Int32Array, thread: number, job: Job): void {
  Atomics.add(control, Control.Active, 1);
  // The round may have ended meanwhile, before the main thread could see this one join.
  if (Atomics.load(control, Control.Open) !== 0) {
    job.join?.(control[Control.To] - control[Control.From]);
    while (performChunk(control, thread, job));
    job.leave?.();
  }
  signal(control, Control.Active, -1);
}

/**
 * A message keeps only the low 32 bits of a typed array's length in bytes, though its buffer arrives whole.
 * Every array of 4 GB or more spans its buffer.
 */
function restoreLongArrays(data: object): void {
  for (const [key, value] of Object.entries(data)) {
    if (value instanceof Int32Array && value.buffer.byteLength >= 2 ** 32) {
      Object.assign(data, { [key]: new Int32Array(value.buffer) });
    } else if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) restoreLongArrays(value);
  }
}
