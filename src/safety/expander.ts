import { type Machine, Status } from "../machine/machine";
import type { Job } from "../parallel/round";
import type { Chore, StateStore } from "../store/state-store";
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

/** The most ids that one call expands. Wide states take longer, so they come in smaller chunks. */
export function chunkSizeFor(store: StateStore): number {
  return store.seats;
}

/** One thread's part in a breadth-first search: it expands states in batches and stores their successors. */
export class Expander implements Job {
  /** The chunk's ids. Those that need a full expansion are gathered at the front as the others are done. */
  private readonly queue: Int32Array;
  private deferred = 0;
  private transitions = 0;
  /** For each seat, the end of its successors and its status. */
  private readonly ends: Int32Array;
  private readonly statuses: Int32Array;
  /** For each successor. */
  private seatOf = new Int32Array(0);
  private ids = new Int32Array(0);

  constructor(
    private readonly machine: Machine,
    private readonly store: StateStore,
    private readonly recorder: Recorder | undefined,
    private readonly tally: Float64Array,
    private readonly threads: number,
  ) {
    this.queue = new Int32Array(chunkSizeFor(store));
    this.ends = new Int32Array(store.seats);
    this.statuses = new Int32Array(store.seats);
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
    if (task === EXPAND) return this.expand(from, to);
    this.store.doChore(task as Chore, from, to);
    return true;
  }

  private expand(from: number, to: number): boolean {
    const { queue } = this;
    const { roots } = this.store;
    let count = 0;
    for (let id = from; id < to; id++) if (!roots.isHole(id)) queue[count++] = id;
    this.deferred = this.transitions = 0;
    if (!this.expandQueue(count, false) || !this.expandQueue(this.deferred, true)) return false;
    this.tally[Tally.Transitions] += this.transitions;
    return true;
  }

  private expandQueue(count: number, fully: boolean): boolean {
    for (let first = 0; first < count; ) {
      const seats = this.fillBatch(first, count, fully);
      const needsIds = this.recorder !== undefined || (this.tally[Tally.StatusSeen] & Status.NeedsProviso) !== 0;
      if (!this.storeBatch(seats, needsIds)) return false;
      if (!needsIds) this.transitions += this.ends[seats - 1];
      else if (!this.finishBatch(first, seats, fully)) return false;
      first += seats;
    }
    return true;
  }

  /** Expands states until there are enough successors to overlap their cache misses. Returns how many. */
  private fillBatch(first: number, count: number, fully: boolean): number {
    const { machine, store, recorder, queue, ends, statuses } = this;
    const { status } = machine;
    const enough = store.seats;
    const most = Math.min(enough, count - first);
    let seen = this.tally[Tally.StatusSeen] | 0;
    let end = 0;
    let seat = 0;
    for (; seat < most && end < enough; seat++) {
      const id = queue[first + seat];
      const offset = store.load(id, seat);
      end = fully ? machine.expandFully(store.loaded, offset, end) : machine.expand(store.loaded, offset, end);
      ends[seat] = end;
      statuses[seat] = status[0];
      if ((status[0] & ~seen) !== 0) seen = this.noteStatus(id, status[0]);
      recorder?.noteExpansion(seat, store.loaded, offset);
    }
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

  private storeBatch(seats: number, needsIds: boolean): boolean {
    const { store, ends } = this;
    const count = ends[seats - 1];
    if (this.ids.length < count) {
      this.ids = new Int32Array(2 * count);
      this.seatOf = new Int32Array(2 * count);
    }
    const { seatOf } = this;
    if (store.isCompressed) {
      for (let seat = 0, successor = 0; seat < seats; seat++) while (successor < ends[seat]) seatOf[successor++] = seat;
    }
    return store.insertAll(this.machine.successors, 0, count, seatOf, needsIds ? this.ids : undefined);
  }

  /** The proviso: by way of rising ids, every reduced state leads to a fully expanded one, so no step is ignored. */
  private finishBatch(first: number, seats: number, fully: boolean): boolean {
    const { recorder, queue, ends, statuses, ids } = this;
    let transitions = 0;
    for (let seat = 0, from = 0; seat < seats; from = ends[seat++]) {
      const id = queue[first + seat];
      if ((statuses[seat] & Status.NeedsProviso) !== 0 && !fully && !hasHigher(ids, from, ends[seat], id)) {
        queue[this.deferred++] = id;
      } else {
        transitions += ends[seat] - from;
        recorder?.addRow(seat, id, ids, from, ends[seat]);
      }
    }
    this.transitions += transitions;
    return recorder === undefined || recorder.commit();
  }
}

function hasHigher(ids: Int32Array, from: number, to: number, id: number): boolean {
  for (let at = from; at < to; at++) if (ids[at] > id) return true;
  return false;
}
