import { awaitChange, Control, type Enlistment, type Job, takePart } from "./round";

/** The life of a worker thread: it joins every round that it finds open, until it is terminated. */
export function serveSearch<Order>(
  { control, thread, order }: Enlistment<Order>,
  createJob: (order: Order, thread: number) => Job,
): never {
  const job = createJob(order, thread);
  for (;;) {
    awaitChange(control, Control.Open, 0, Number.POSITIVE_INFINITY);
    Atomics.add(control, Control.Active, 1);
    try {
      if (Atomics.load(control, Control.Open) !== 0) takePart(control, thread, job, () => false);
    } catch (error) {
      // The main thread repeats an unfinished chunk, and so meets the same exception where it can be handled.
      if (control[Control.Unfinished + thread] === 0) throw error;
    }
    Atomics.sub(control, Control.Active, 1);
    Atomics.notify(control, Control.Active);
  }
}
