import { checkpoint } from "../../base/limits";
import { type Machine, Status } from "../../machine/machine";
import { KeyTable } from "../../store/key-table";
import { StateStore, type StoreMemory } from "../../store/state-store";
import type { Job } from "../parallel/round";
import { type GraphMemory, Recorder } from "./recorder";

/** The task of expanding a range of ids. All other tasks are the store's rehashing. */
export const EXPAND = -1;

/** What one thread has met, in a shared array of its own. */
export enum Counter {
  Transitions,
  StatusSeen,
  /** For each bit of `StatusSeen`, the first state that reported it. */
  FirstWith,
  Length = FirstWith + 32,
}

export interface BreadthFirstJob {
  readonly kind: "breadth-first";
  readonly store: StoreMemory;
  readonly graph: GraphMemory | undefined;
  /** For each thread. */
  readonly counters: readonly Float64Array[];
}

export function joinBreadthFirst({ store, graph, counters }: BreadthFirstJob, thread: number, machine: Machine): Job {
  const { roots, nodes, foldedBelow } = store;
  const own = new StateStore(machine.code.words, new KeyTable(roots), new KeyTable(nodes), foldedBelow);
  return new Expander(machine, own, graph && new Recorder(machine, graph), counters[thread], counters.length);
}

/**
 * One thread's part in a breadth-first search: it expands states in batches and stores their successors.
 *
 * An ample set may put a step off for ever along a cycle, which condition C3 forbids (Clarke, Grumberg and Peled,
 * "Model checking", 1999, chapter 10). Here a state keeps its ample set only if some successor has a higher id, and is
 * otherwise expanded fully: the open-set proviso of Bošnački and Holzmann ("Improving Spin's partial-order reduction
 * for breadth-first search", 2005), with ids in place of the queue. From any reduced state, successors with ever
 * higher ids lead to a fully expanded state, since ids are finitely many and every stored state is expanded. That is
 * all that safety needs. It rests only on each state having one id for ever, the same in all threads, and not on when
 * ids were given out. So threads that take ids in blocks, or do a chunk twice, may reduce less but never too much.
 */
export class Expander implements Job {
  /** Some of the chunk's ids, and those of them that the proviso sends back for a full expansion. */
  private readonly queue: Int32Array;
  private readonly refused: Int32Array;
  private refusedCount = 0;
  /** By batch index: the state's status, and the end of its successors. */
  private readonly statuses: Int32Array;
  private readonly ends: Int32Array;
  /** By successor: its parent's batch index, and its id. */
  private readonly parents: Int32Array;
  private readonly ids: Int32Array;
  /** The union of the batch's statuses. */
  private batchStatus = 0;
  private transitions = 0;

  constructor(
    private readonly machine: Machine,
    private readonly store: StateStore,
    private readonly recorder: Recorder | undefined,
    private readonly counters: Float64Array,
    private readonly threads: number,
  ) {
    this.queue = new Int32Array(store.batchSize);
    this.refused = new Int32Array(store.batchSize);
    this.statuses = new Int32Array(store.batchSize);
    this.ends = new Int32Array(store.batchSize);
    this.parents = new Int32Array(machine.movers.length);
    this.ids = new Int32Array(machine.movers.length);
  }

  join(items: number): void {
    // What is left of a block when the round ends is wasted, so all threads' blocks come to under 1% of the round.
    const blockSize = Math.max(8, Math.floor(items / (128 * this.threads)));
    this.store.roots.join(blockSize);
    this.store.nodes.join(Math.ceil(blockSize / 8));
  }

  leave(): void {
    this.store.roots.leave();
    this.store.nodes.leave();
  }

  perform(task: number, from: number, to: number): boolean {
    if (task === EXPAND) return this.expand(from, to);
    this.store.rehash(task, from, to);
    return true;
  }

  private expand(from: number, to: number): boolean {
    const { queue } = this;
    const { roots } = this.store;
    this.transitions = 0;
    for (let id = from; id < to; ) {
      let count = 0;
      for (; id < to && count < queue.length; id++) if (!roots.isHole(id)) queue[count++] = id;
      this.refusedCount = 0;
      if (!this.expandAll(queue, count, false) || !this.expandAll(this.refused, this.refusedCount, true)) return false;
    }
    this.counters[Counter.Transitions] += this.transitions;
    return true;
  }

  private expandAll(queue: Int32Array, count: number, fully: boolean): boolean {
    const { store, recorder, parents, ends, ids } = this;
    for (let first = 0, size = 0; first < count; first += size) {
      size = this.fill(queue, first, count, fully);
      const end = ends[size - 1];
      checkpoint(8 * (size + end));
      if (store.isCompressed)
        for (let index = 0, at = 0; at < end; index++) while (at < ends[index]) parents[at++] = index;
      const needsProviso = !fully && (this.batchStatus & Status.NeedsProviso) !== 0;
      const needsIds = needsProviso || recorder !== undefined;
      if (!store.insertAll(this.machine.successors, 0, end, parents, needsIds ? ids : undefined)) return false;
      this.transitions += end;
      if (needsIds && !this.review(queue, first, size, needsProviso ? Status.NeedsProviso : 0)) return false;
    }
    return true;
  }

  /** Expands states until there are enough successors to overlap their cache misses. Returns how many. */
  private fill(queue: Int32Array, first: number, count: number, fully: boolean): number {
    const { machine, store, recorder, statuses, ends } = this;
    const { status } = machine;
    const { words, isCompressed, batchSize } = store;
    const { keys } = store.roots.memory;
    let seen = this.counters[Counter.StatusSeen] | 0;
    let union = 0;
    let end = 0;
    let index = 0;
    for (; first + index < count && end < batchSize; index++) {
      const id = queue[first + index];
      const offset = isCompressed ? store.load(id, index) : id * words;
      const states = isCompressed ? store.loaded : keys;
      end = (fully ? machine.expandFully(states, offset, end) : machine.expand(states, offset, end)) | 0;
      const reported = status[0];
      ends[index] = end;
      statuses[index] = reported;
      union |= reported;
      if ((union & ~seen) !== 0) seen = this.noteStatus(id, reported);
      recorder?.noteExpansion(index, states, offset);
    }
    this.batchStatus = union;
    return index;
  }

  /** Applies the proviso to the states that have that bit, and records the others. False if there is no room. */
  private review(queue: Int32Array, first: number, size: number, provisoBit: number): boolean {
    const { recorder, statuses, ends, ids } = this;
    for (let index = 0, from = 0; index < size; from = ends[index++]) {
      const id = queue[first + index];
      if ((statuses[index] & provisoBit) !== 0 && !hasHigher(ids, from, ends[index], id)) {
        this.refused[this.refusedCount++] = id;
        this.transitions -= ends[index] - from;
      } else recorder?.draftRow(id, index, ids, from, ends[index]);
    }
    return recorder === undefined || recorder.commit();
  }

  private noteStatus(id: number, status: number): number {
    const { counters } = this;
    for (let bit = 0; bit < 32; bit++) {
      if (((status & ~counters[Counter.StatusSeen]) >>> bit) & 1) counters[Counter.FirstWith + bit] = id;
    }
    counters[Counter.StatusSeen] |= status;
    return counters[Counter.StatusSeen] | 0;
  }
}

function hasHigher(ids: Int32Array, from: number, to: number, id: number): boolean {
  for (let at = from; at < to; at++) if (ids[at] > id) return true;
  return false;
}
