import type { Machine } from "../../machine/machine";
import { sharedWords } from "../../store/memory";
import { headWordsOf } from "./graph";

/** States that have been expanded, and their successors, on the way to the store. Other threads can read it. */
export interface Batch {
  readonly header: Int32Array;
  /** For each seat: the state's id, the end of its successors, and its row of the graph up to the first edge. */
  readonly parents: Int32Array;
  readonly ends: Int32Array;
  readonly heads: Int32Array;
  readonly successors: Int32Array;
  readonly movers: Uint8Array;
  readonly receipt: Receipt;
}

export const BatchHeader = {
  Seats: 0,
  /** How many to store. If nobody needs their ids, repeats may have been dropped. */
  Successors: 1,
  /** 1 if some of the states are subject to the proviso. */
  Doubted: 2,
  NeedsIds: 3,
  Length: 16,
} as const;

/** What has come of the batches of one chunk. */
export interface Receipt {
  readonly counts: Float64Array;
  /** The ids of the states that the proviso sends back for a full expansion. */
  readonly deferred: Int32Array;
}

export const Count = { Transitions: 0, Deferred: 1, Length: 8 } as const;

/** Where batches are sent. After a false from `send` or `flush`, the chunk must be done again. */
export interface Outbox {
  /** The one to fill next, but for the successors and movers, which `send` takes from the machine. */
  readonly batch: Batch;
  send(): boolean;
  /** Returns once all that was sent is in the store. */
  flush(): boolean;
}

export function createReceipt(chunkSize: number): Receipt {
  return { counts: new Float64Array(new SharedArrayBuffer(8 * Count.Length)), deferred: sharedWords(chunkSize) };
}

export function createBatch(
  machine: Machine,
  seats: number,
  receipt: Receipt,
  { successors, movers }: Pick<Batch, "successors" | "movers">,
): Batch {
  return {
    header: sharedWords(BatchHeader.Length),
    parents: sharedWords(seats),
    ends: sharedWords(seats),
    heads: sharedWords(seats * headWordsOf(machine)),
    successors,
    movers,
    receipt,
  };
}
