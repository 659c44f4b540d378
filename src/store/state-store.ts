import type { KeyTable, TableMemory } from "./key-table";
import { ROOT_WORDS, Tree } from "./tree";
import { batchSizeFor } from "./tuning";

/** What another thread needs to build its own `StateStore`. */
export interface StoreMemory {
  readonly roots: TableMemory;
  readonly nodes: TableMemory;
  readonly foldedBelow: Int32Array;
}

/** The value of `foldedBelow` once the whole store is compressed. */
export const ALL_FOLDED = 2 ** 31 - 1;

/** The work of rehashing, on a range of slots or ids that threads can divide among them. */
export enum Rehash {
  ClearRoots,
  IndexRoots,
  ClearNodes,
  IndexNodes,
}

/**
 * One thread's access to an exact set of states with dense ids. States are kept as they come until `StoreAllocator`
 * decides to compress them, which changes no id.
 */
export class StateStore {
  /** How many states can be loaded at once, each at a batch index of its own. */
  readonly batchSize: number;
  /** The array into which the latest `load` points. */
  loaded: Int32Array;
  private compressor: Tree | undefined;

  constructor(
    readonly words: number,
    readonly roots: KeyTable,
    readonly nodes: KeyTable,
    /** One element: states with lower ids are stored as the roots of trees. */
    private readonly foldedBelow: Int32Array,
  ) {
    this.batchSize = batchSizeFor(words);
    this.loaded = roots.memory.keys;
  }

  get isCompressed(): boolean {
    return this.foldedBelow[0] !== 0;
  }

  get tree(): Tree {
    this.compressor ??= new Tree(this.words, this.batchSize, this.nodes);
    return this.compressor;
  }

  /** Returns the state's offset in `loaded`, valid until the batch index is used again or the store grows. */
  load(id: number, index: number): number {
    const { keys } = this.roots.memory;
    if (id >= this.foldedBelow[0]) {
      this.loaded = keys;
      return id * this.words;
    }
    const { tree } = this;
    tree.unfold(keys, id * ROOT_WORDS, index);
    this.loaded = tree.states;
    return index * this.words;
  }

  copyOf(id: number): Int32Array {
    const offset = this.load(id, 0);
    return this.loaded.slice(offset, offset + this.words);
  }

  /**
   * Finds or adds consecutive states and writes their ids. It is quickest if state i differs little from the one
   * loaded at the batch index `parents[i]`. False if the store is full: make room and repeat.
   */
  insertAll(states: Int32Array, offset: number, count: number, parents: Int32Array, ids?: Int32Array): boolean {
    if (!this.isCompressed) return this.roots.insertAll(states, offset, count, ids);
    const roots = this.tree.fold(states, offset, count, parents);
    return roots !== undefined && this.roots.insertAll(roots, 0, count, ids);
  }

  rehash(task: Rehash, from: number, to: number): void {
    const table = task === Rehash.ClearRoots || task === Rehash.IndexRoots ? this.roots : this.nodes;
    if (task === Rehash.ClearRoots || task === Rehash.ClearNodes) table.memory.slots.fill(0, from, to);
    else table.index(from, to);
  }
}
