import { copyWords } from "../base/words";
import { Header } from "./key-table";
import { Budget, type Region, sharedBytes } from "./memory";
import { ALL_FOLDED, Rehash, StateStore, type StoreMemory } from "./state-store";
import { TableAllocator } from "./table-allocator";
import { NODE_WORDS, ROOT_WORDS } from "./tree";
import { COMPRESS_FROM, TRIAL_WORDS } from "./tuning";

/** With its share of the slots. */
const NODE_BYTES = 4 * NODE_WORDS + 8;

/** A task to do on the range from 0 to `count`. Undefined is only a chance to pause. */
export type Upkeep = { readonly task: Rehash; readonly count: number } | undefined;

/** Owns the memory of an exact store, and grows and compresses it. */
export class StoreAllocator {
  readonly store: StateStore;
  private readonly roots: TableAllocator;
  private readonly nodes: TableAllocator;
  private readonly foldedBelow: Int32Array;
  /** The number of states from which compression is tried again. */
  private nextTrial = 0;

  /** A store that `isLarge` skips the code of a small one, which V8 then need not optimise. */
  constructor(
    words: number,
    private readonly budget: Budget,
    isLarge = false,
  ) {
    this.foldedBelow = new Int32Array(sharedBytes(budget.memory, 4));
    this.roots = new TableAllocator(words, budget);
    this.nodes = new TableAllocator(NODE_WORDS, budget);
    this.store = new StateStore(words, this.roots.table, this.nodes.table, this.foldedBelow);
    if (isLarge) this.roots.share();
  }

  get spareBytes(): number {
    return this.roots.spareBytes + this.nodes.spareBytes;
  }

  addColumn(bitsPerState: number): Region {
    return this.roots.addColumn(bitsPerState);
  }

  share(): StoreMemory {
    return { roots: this.roots.share(), nodes: this.nodes.share(), foldedBelow: this.foldedBelow };
  }

  /** Finds or adds a few consecutive states, and makes room without pausing. False if memory has run out. */
  insert(states: Int32Array, offset: number, count: number, ids?: Int32Array): boolean {
    while (!this.store.insertAll(states, offset, count, new Int32Array(count), ids)) {
      const steps = this.makeRoom();
      let step = steps.next();
      for (; !step.done; step = steps.next()) if (step.value) this.store.rehash(step.value.task, 0, step.value.count);
      if (!step.value) return false;
    }
    return true;
  }

  /** States can be loaded at each yield, but none inserted. That stays so if it returns false, for lack of memory. */
  *makeRoom(): Generator<Upkeep, boolean> {
    if (this.shouldCompress()) return yield* this.compress();
    if (this.store.isCompressed && this.nodes.isFull && !(yield* this.grow(this.nodes))) return false;
    return !this.roots.isFull || (yield* this.grow(this.roots));
  }

  private *grow(allocator: TableAllocator): Generator<Upkeep, boolean> {
    const room = allocator.makeRoom();
    if (room === "resized") yield* this.rehash(allocator);
    return room !== "none";
  }

  private *rehash({ table }: TableAllocator): Generator<Upkeep, void> {
    const isRoots = table === this.store.roots;
    yield { task: isRoots ? Rehash.ClearRoots : Rehash.ClearNodes, count: table.memory.header[Header.Slots] };
    yield { task: isRoots ? Rehash.IndexRoots : Rehash.IndexNodes, count: table.idCount };
  }

  private shouldCompress(): boolean {
    const { words, roots, isCompressed } = this.store;
    const { share, wideWords, wideBytes } = COMPRESS_FROM;
    const bytes = 4 * words * roots.idCount;
    const isDue = bytes > this.budget.maxBytes * share || (words >= wideWords && bytes > wideBytes);
    if (words <= ROOT_WORDS || isCompressed || !isDue || roots.idCount < this.nextTrial) return false;
    this.nextTrial = 1.5 * roots.idCount;
    return this.trialBytesPerState() < 4 * words;
  }

  /** Compresses the latest states aside. They share fewer nodes than all states would, so this errs on the high side. */
  private trialBytesPerState(): number {
    const { words, roots, batchSize } = this.store;
    const sample = Math.min(roots.idCount, Math.ceil(TRIAL_WORDS / words));
    const trial = new StoreAllocator(words, new Budget(NODE_BYTES * TRIAL_WORDS, this.budget.memory));
    trial.keepRootsOnly();
    for (let id = roots.idCount - sample; id < roots.idCount; id += batchSize) {
      if (!trial.insert(roots.memory.keys, id * words, Math.min(batchSize, roots.idCount - id))) return 4 * words;
    }
    return 4 * ROOT_WORDS + (NODE_BYTES * trial.store.nodes.keyCount) / sample;
  }

  /** Overwrites the states with their roots, in place and in order. Later states reuse the memory that this frees. */
  private *compress(): Generator<Upkeep, boolean> {
    const { store, foldedBelow } = this;
    const { words, roots, tree, batchSize } = store;
    // Even a small table of nodes is busy enough to deserve the code of a large one.
    this.nodes.share();
    const parents = new Int32Array(batchSize);
    while (foldedBelow[0] < roots.idCount) {
      const first = foldedBelow[0];
      const count = Math.min(batchSize, roots.idCount - first);
      const folded = tree.fold(roots.memory.keys, first * words, count, parents);
      if (folded) {
        copyWords(folded, 0, roots.memory.keys, first * ROOT_WORDS, count * ROOT_WORDS);
        foldedBelow[0] = first + count;
        store.load(first + count - 1, 0);
        yield;
      } else if (!(yield* this.grow(this.nodes))) return false;
    }
    this.keepRootsOnly();
    yield* this.rehash(this.roots);
    return true;
  }

  private keepRootsOnly(): void {
    this.foldedBelow[0] = ALL_FOLDED;
    this.store.roots.memory.header[Header.Words] = ROOT_WORDS;
  }
}
