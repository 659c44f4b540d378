import { signal } from "../parallel/round";
import type { Batch } from "./batch";
import type { Filer } from "./filer";

/** Batches on their way from the thread that fills them to one that files them. */
export interface Ring {
  readonly control: Int32Array;
  /** One element: the time that filing has taken. */
  readonly milliseconds: Float64Array;
  /** A power of two of them. */
  readonly batches: readonly Batch[];
}

/** What each side writes lies in a cache line of its own. Once a batch has `Failed`, those behind it are dropped. */
export const RingControl = { Sent: 0, Filed: 32, Lock: 34, Failed: 64, Length: 80 } as const;

export function backlogOf({ control }: Ring): number {
  return (Atomics.load(control, RingControl.Sent) - Atomics.load(control, RingControl.Filed)) | 0;
}

/** Files a ring's batches in order. While it holds the lock, it has the store's tables to itself. */
export class Clerk {
  constructor(
    private readonly ring: Ring,
    private readonly filer: Filer,
  ) {}

  /** Goes on until none is left. False if there was none, or another clerk is at it. */
  fileAll(): boolean {
    const { ring, filer } = this;
    const { control, batches } = ring;
    if (backlogOf(ring) === 0 || Atomics.compareExchange(control, RingControl.Lock, 0, 1) !== 0) return false;
    const began = performance.now();
    while (backlogOf(ring) > 0) {
      const batch = batches[control[RingControl.Filed] & (batches.length - 1)];
      if (control[RingControl.Failed] === 0 && !filer.file(batch)) control[RingControl.Failed] = 1;
      signal(control, RingControl.Filed, 1);
    }
    ring.milliseconds[0] += performance.now() - began;
    Atomics.store(control, RingControl.Lock, 0);
    return true;
  }
}
