/** One thread's part in a search. */
export interface Job {
  /** From now until `leave`, other threads work too, on this many items in all. */
  join(items: number): void;
  /** False if it could not finish for lack of room. Doing a range again, wholly or in part, must do no harm. */
  perform(task: number, from: number, to: number): boolean;
  leave(): void;
  /** What a worker can do between rounds, when it is woken. False if there was nothing. */
  assist?(): boolean;
}

/** What a worker is sent when it starts. */
export interface Enlistment<Order> {
  readonly control: Int32Array;
  /** From 1; the main thread is 0. */
  readonly thread: number;
  readonly order: Order;
}

/** The words through which threads share out a round: a range of items, in chunks. */
export const Control = {
  /** Changes whenever there is something for workers to do. See `awaitChange` for the gaps. */
  Bell: 0,
  /** Workers that are in a round. */
  Active: 2,
  /** 1 while threads may join and take chunks. */
  Open: 4,
  Task: 5,
  From: 6,
  To: 7,
  ChunkSize: 8,
  NextChunk: 9,
  /** For each thread, 1 + the chunk that it took and did not finish, or 0. */
  Unfinished: 10,
} as const;

/** Polls before a thread sleeps, since most waits are shorter than waking takes. */
const SPINS = 20_000;

/** Performs chunks until there are none, the round closes or `enough` says so. One that fails closes the round. */
export function takePart(control: Int32Array, thread: number, job: Job, enough: () => boolean): void {
  const from = control[Control.From];
  const to = control[Control.To];
  const size = control[Control.ChunkSize];
  job.join(to - from);
  try {
    while (Atomics.load(control, Control.Open) !== 0) {
      const chunk = Atomics.add(control, Control.NextChunk, 1);
      const first = from + chunk * size;
      if (first >= to) break;
      control[Control.Unfinished + thread] = chunk + 1;
      if (!job.perform(control[Control.Task], first, Math.min(first + size, to))) break;
      control[Control.Unfinished + thread] = 0;
      if (enough()) break;
    }
  } finally {
    Atomics.store(control, Control.Open, 0);
    job.leave();
  }
}

/**
 * Returns when the word may no longer have this value, or after about that long. The word after it counts the
 * threads that sleep on it.
 */
export function awaitChange(control: Int32Array, index: number, value: number, milliseconds: number): void {
  if (changesSoon(control, index, value)) return;
  Atomics.add(control, index + 1, 1);
  Atomics.wait(control, index, value, milliseconds);
  Atomics.sub(control, index + 1, 1);
}

/** Apart from the sleeping, at which V8 would deoptimise the loop again and again. */
function changesSoon(control: Int32Array, index: number, value: number): boolean {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, index) !== value) return true;
  return false;
}

/** Changes a word that others may await. Waking is slow even if nobody sleeps. */
export function signal(control: Int32Array, index: number, change: number): void {
  Atomics.add(control, index, change);
  if (Atomics.load(control, index + 1) !== 0) Atomics.notify(control, index);
}
