import { copyWords } from "../base/words";
import { Header } from "./key-table";
import { Budget, type Region, sharedWords } from "./memory";
import { ALL_FOLDED, Chore, StateStore, type StoreMemory } from "./state-store";
import { TableKeeper } from "./table-keeper";
import { NODE_WORDS, ROOT_WORDS } from "./tree";

/** States of this many words are compressed once they fill `WIDE_BYTES`; narrower ones only when memory is short. */
const WIDE_WORDS = 16;
const WIDE_BYTES = 64 << 20;
const TRIAL_WORDS = 1 << 18;
const TRIAL_BYTES = 32 << 20;
/** With its share of the slots. */
const NODE_BYTES = 4 * NODE_WORDS + 8;

/** A chore to do on the range from 0 to `count`. Undefined is only a chance to pause. */
export type Upkeep = { readonly chore: Chore; readonly count: number } | undefined;

/** Owns the memory of an exact store, and grows and compresses it. */
export class StoreKeeper {
  readonly store: StateStore;
  private readonly roots: TableKeeper;
  private readonly nodes: TableKeeper;
  private readonly foldedBelow = sharedWords(1);
  /** The number of states from which compression is tried again. */
  private nextTrial = 0;
  private readonly oneSeat = new Int32Array(1);
  private readonly oneId = new Int32Array(1);

  constructor(
    words: number,
    private readonly budget: Budget,
  ) {
    this.roots = new TableKeeper(words, budget);
    this.nodes = new TableKeeper(NODE_WORDS, budget);
    this.store = new StateStore(words, this.roots.table, this.nodes.table, this.foldedBelow);
  }

  get spareBytes(): number {
    return this.roots.spareBytes + this.nodes.spareBytes;
  }

  addColumn(bitsPerState: number): Region {
    return this.roots.addColumn(bitsPerState);
  }

  /** Moves to the memory and the code of a large store at once, so that V8 need not optimise those of a small one. */
  settle(): void {
    this.roots.share();
  }

  share(): StoreMemory {
    return { roots: this.roots.share(), nodes: this.nodes.share(), foldedBelow: this.foldedBelow };
  }

  /** The id of one state, which is added if it is new; -1 if there is no memory for it. */
  intern(states: Int32Array, offset: number): number {
    const { store, oneId } = this;
    // Memory ran out half-way through compressing.
    if (this.foldedBelow[0] !== ALL_FOLDED && store.isCompressed) return -1;
    while (!store.insertAll(states, offset, 1, this.oneSeat, oneId)) if (!this.makeRoomNow()) return -1;
    // The next state is likely to resemble this one.
    if (store.isCompressed) store.load(oneId[0], 0);
    return oneId[0];
  }

  /**
   * Returns false if memory has run out. States can be loaded at each yield, but none inserted.
   * `forecast` guesses how many there will be in the end.
   */
  *makeRoom(forecast?: number): Generator<Upkeep, boolean> {
    if (this.shouldCompress()) return yield* this.compress();
    if (this.store.isCompressed && this.nodes.isFull && !(yield* this.grow(this.nodes))) return false;
    return !this.roots.isFull || (yield* this.grow(this.roots, forecast));
  }

  private makeRoomNow(): boolean {
    const steps = this.makeRoom();
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      if (step.value) this.store.doChore(step.value.chore, 0, step.value.count);
    }
  }

  private *grow(keeper: TableKeeper, forecast?: number): Generator<Upkeep, boolean> {
    const room = keeper.makeRoom(forecast);
    if (room === "resized") yield* this.rebuild(keeper);
    return room !== "none";
  }

  private *rebuild(keeper: TableKeeper): Generator<Upkeep, void> {
    const { table } = keeper;
    const isRoots = keeper === this.roots;
    yield { chore: isRoots ? Chore.ClearRoots : Chore.ClearNodes, count: table.memory.header[Header.Slots] };
    yield { chore: isRoots ? Chore.IndexRoots : Chore.IndexNodes, count: table.idCount };
  }

  private shouldCompress(): boolean {
    const { words, roots } = this.store;
    if (words <= ROOT_WORDS || this.foldedBelow[0] === ALL_FOLDED) return false;
    const bytes = 4 * words * roots.idCount;
    if (bytes <= Math.min(this.budget.maxBytes / 4, words >= WIDE_WORDS ? WIDE_BYTES : Number.POSITIVE_INFINITY))
      return false;
    if (roots.idCount < this.nextTrial) return false;
    this.nextTrial = 1.5 * roots.idCount;
    return this.trialBytesPerState() < 4 * words;
  }

  /** Compresses the latest states aside. They share fewer nodes than all states would, so this errs on the high side. */
  private trialBytesPerState(): number {
    const { words, roots } = this.store;
    const sample = Math.min(roots.idCount, Math.ceil(TRIAL_WORDS / words));
    const trial = new StoreKeeper(words, new Budget(TRIAL_BYTES));
    trial.keepRootsOnly();
    for (let id = roots.idCount - sample; id < roots.idCount; id++) trial.intern(roots.memory.keys, id * words);
    return 4 * ROOT_WORDS + (NODE_BYTES * trial.store.nodes.keyCount) / sample;
  }

  /** Overwrites the states with their roots, in place and in order. Later states reuse the memory that this frees. */
  private *compress(): Generator<Upkeep, boolean> {
    const { store, foldedBelow } = this;
    const { words, roots, tree } = store;
    // Even a small table of nodes is busy enough to deserve the code that comes with settled memory.
    this.nodes.share();
    const seats = new Int32Array(store.seats);
    while (foldedBelow[0] < roots.idCount) {
      const first = foldedBelow[0];
      const count = Math.min(store.seats, roots.idCount - first);
      const folded = tree.fold(roots.memory.keys, first * words, count, seats);
      if (folded) {
        copyWords(folded, 0, roots.memory.keys, first * ROOT_WORDS, count * ROOT_WORDS);
        foldedBelow[0] = first + count;
        store.load(first + count - 1, 0);
        yield;
      } else if (!(yield* this.grow(this.nodes))) return false;
    }
    this.keepRootsOnly();
    yield* this.rebuild(this.roots);
    return true;
  }

  private keepRootsOnly(): void {
    this.foldedBelow[0] = ALL_FOLDED;
    this.store.roots.memory.header[Header.Words] = ROOT_WORDS;
  }
}
