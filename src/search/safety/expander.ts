import { type Machine, Status } from "../../machine/machine";
import type { Chore, StateStore } from "../../store/state-store";
import type { Job } from "../parallel/round";
import { type Batch, BatchHeader, Count, createBatch, createReceipt, type Outbox } from "./batch";
import { Filer } from "./filer";
import { headWordsOf, Row } from "./graph";
import type { Recorder } from "./recorder";

/** The task of expanding a range of ids. All other tasks are the store's chores. */
export const EXPAND = -1;

/** What one thread has met, in a shared array of its own. */
export const Tally = {
  Transitions: 0,
  StatusSeen: 1,
  /** For each bit of `StatusSeen`, the first state that reported it. */
  FirstWith: 2,
  Length: 34,
} as const;

/** The most ids that `perform` expands at once. Wide states take longer, so they come in smaller chunks. */
export function chunkSizeFor(store: StateStore): number {
  return store.seats;
}

/** One thread's part in a breadth-first search: it expands states in batches and stores their successors. */
export class Expander implements Job {
  readonly filer: Filer;
  /** Files each batch at once, straight from the machine. */
  private readonly ownOutbox: Outbox;
  private readonly headWords: number;
  /** The chunk's ids. */
  private queue = new Int32Array(0);

  constructor(
    private readonly machine: Machine,
    private readonly store: StateStore,
    private readonly recorder: Recorder | undefined,
    private readonly tally: Float64Array,
    private readonly threads: number,
  ) {
    this.headWords = headWordsOf(machine);
    this.filer = new Filer(store, recorder, this.headWords);
    const batch = createBatch(machine, store.seats, createReceipt(chunkSizeFor(store)), machine);
    this.ownOutbox = { batch, send: () => this.filer.file(batch), flush: () => true };
  }

  join(items: number): void {
    // What is left of a block when the round ends is wasted.
    const blockSize = Math.max(8, Math.min(1024, Math.floor(items / (128 * this.threads))));
    this.store.roots.join(blockSize);
    this.store.nodes.join(Math.ceil(blockSize / 8));
  }

  leave(): void {
    this.store.roots.leave();
    this.store.nodes.leave();
  }

  perform(task: number, from: number, to: number): boolean {
    if (task === EXPAND) return this.expand(from, to, this.ownOutbox);
    this.store.doChore(task as Chore, from, to);
    return true;
  }

  expand(from: number, to: number, outbox: Outbox): boolean {
    const { counts, deferred } = outbox.batch.receipt;
    if (this.queue.length < deferred.length) this.queue = new Int32Array(deferred.length);
    const { queue } = this;
    const { roots } = this.store;
    let count = 0;
    const { hasHoles } = roots;
    for (let id = from; id < to; id++) if (!(hasHoles && roots.isHole(id))) queue[count++] = id;
    counts[Count.Transitions] = counts[Count.Deferred] = 0;
    if (!this.expandAll(queue, count, false, outbox)) return false;
    if (!this.expandAll(deferred, counts[Count.Deferred] | 0, true, outbox)) return false;
    this.tally[Tally.Transitions] += counts[Count.Transitions];
    return true;
  }

  private expandAll(ids: Int32Array, count: number, fully: boolean, outbox: Outbox): boolean {
    for (let first = 0; first < count; ) {
      first += this.fill(outbox.batch, ids, first, count, fully);
      if (!outbox.send()) return false;
    }
    return outbox.flush();
  }

  /** Expands states until there are enough successors to overlap their cache misses. Returns how many. */
  private fill(batch: Batch, ids: Int32Array, first: number, count: number, fully: boolean): number {
    const { machine, store, recorder, headWords } = this;
    const { header, parents, ends, heads } = batch;
    const { status } = machine;
    const enough = parents.length;
    const most = Math.min(enough, count - first);
    const { words, isCompressed, plainStates } = store;
    let seen = this.tally[Tally.StatusSeen] | 0;
    let statuses = 0;
    let end = 0;
    let seat = 0;
    for (; seat < most && end < enough; seat++) {
      const id = ids[first + seat];
      const offset = isCompressed ? store.load(id, seat) : id * words;
      const states = isCompressed ? store.loaded : plainStates;
      end = (fully ? machine.expandFully(states, offset, end) : machine.expand(states, offset, end)) | 0;
      const reported = status[0];
      parents[seat] = id;
      ends[seat] = end;
      heads[seat * headWords + Row.Status] = reported;
      statuses |= reported;
      if ((statuses & ~seen) !== 0) seen = this.noteStatus(id, reported);
      recorder?.noteExpansion(heads, seat, states, offset);
    }
    header[BatchHeader.Seats] = seat;
    header[BatchHeader.Successors] = end;
    const isDoubted = !fully && (statuses & Status.NeedsProviso) !== 0;
    header[BatchHeader.Doubted] = Number(isDoubted);
    header[BatchHeader.NeedsIds] = Number(isDoubted || recorder !== undefined);
    return seat;
  }

  private noteStatus(id: number, status: number): number {
    const { tally } = this;
    for (let bit = 0; bit < 32; bit++) {
      if (((status & ~tally[Tally.StatusSeen]) >>> bit) & 1) tally[Tally.FirstWith + bit] = id;
    }
    tally[Tally.StatusSeen] |= status;
    return tally[Tally.StatusSeen] | 0;
  }
}
