import { SPINS } from "../../store/tuning";

/** One thread's part in a search. */
export interface Job {
  /** From now until `leave`, other threads work too, on this many items in all. */
  join?(items: number): void;
  /** False if it could not finish for lack of room. Doing a range again, wholly or in part, must do no harm. */
  perform(task: number, from: number, to: number): boolean;
  leave?(): void;
}

/** The words through which threads share out a round: a range of items, in chunks. */
export enum Control {
  /** Counts the rounds, to wake the workers. See `awaitChange` for the gaps. */
  Rounds = 0,
  /** Workers that are in a round. */
  Active = 2,
  /** Threads with this number or a higher one sleep. */
  Threads = 4,
  /** 1 while threads may join and take chunks. */
  Open = 6,
  Task,
  From,
  To,
  ChunkSize,
  NextChunk,
  /** For each thread, 1 + the chunk that it took and did not finish, or 0. */
  Unfinished,
}

/** Takes the next chunk and does it. False if there was none, or it failed; either closes the round. */
export function performChunk(control: Int32Array, thread: number, job: Job): boolean {
  if (Atomics.load(control, Control.Open) === 0) return false;
  const size = control[Control.ChunkSize];
  const chunk = Atomics.add(control, Control.NextChunk, 1);
  const from = control[Control.From] + chunk * size;
  const to = Math.min(from + size, control[Control.To]);
  if (from < to && job.perform(control[Control.Task], from, to)) return true;
  if (from < to) control[Control.Unfinished + thread] = chunk + 1;
  Atomics.store(control, Control.Open, 0);
  return false;
}

/**
 * Returns when the word may no longer have this value, or after about that long. The word after it counts the
 * threads that sleep on it.
 */
export function awaitChange(control: Int32Array, index: number, value: number, milliseconds?: number): void {
  if (changesSoon(control, index, value)) return;
  Atomics.add(control, index + 1, 1);
  Atomics.wait(control, index, value, milliseconds);
  Atomics.sub(control, index + 1, 1);
}

/** A function of its own, since V8 would deoptimise the loop each time that the code after it first ran. */
function changesSoon(control: Int32Array, index: number, value: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, index) !== value) return true;
  return false;
}

/** Changes a word that others may await. Waking is slow even if nobody sleeps. */
export function signal(control: Int32Array, index: number, change: number): void {
  Atomics.add(control, index, change);
  if (change !== 0 && Atomics.load(control, index + 1) !== 0) Atomics.notify(control, index);
}
