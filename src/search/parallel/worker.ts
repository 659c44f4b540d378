import { awaitChange, Control, type Enlistment, type Job, signal, takePart } from "./round";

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

/**
 * The life of a worker thread: it joins every round that it finds open, until it is terminated. An exception ends the
 * thread while it still counts as active, so its round never completes and its machine is never used again.
 */
export function serveSearch<Order extends object>(
  { control, thread, order }: Enlistment<Order>,
  createJob: (order: Order, thread: number) => Job,
): never {
  restoreLongArrays(order);
  const job = createJob(order, thread);
  for (;;) {
    const bell = Atomics.load(control, Control.Bell);
    if (Atomics.load(control, Control.Open) === 0) {
      if (!job.assist?.()) awaitChange(control, Control.Bell, bell, Number.POSITIVE_INFINITY);
      continue;
    }
    Atomics.add(control, Control.Active, 1);
    if (Atomics.load(control, Control.Open) !== 0) takePart(control, thread, job, () => false);
    signal(control, Control.Active, -1);
  }
}
