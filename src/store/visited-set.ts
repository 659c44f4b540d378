import type { SearchEnd } from "../machine/search";

/**
 * One thread's access to what a depth-first search remembers. A state carries up to eight independent marks, which
 * are never taken off. In a lossy table each mark costs as much as a state, and one that was never set may seem to be.
 */
export interface VisitedTable {
  /** Writes a key of two words for each of the first states. Its first word is 0 if the state has the mark already. */
  lookUp(states: Int32Array, count: number, mark: number, keys: Int32Array): void;
  /** Sets the mark that a key stands for. False if it has been set since the key was looked up. */
  add(high: number, low: number): boolean;
}

/** Owns the memory of a table. `entries` counts the marks that have been added. */
export interface VisitedSet {
  readonly table: VisitedTable;
  /** Makes room for up to `wanted` more marks, and returns for how many. */
  roomFor(entries: number, wanted: number): number;
  /** What it means that a search has nothing left to visit. */
  conclude(entries: number, states: number, transitions: number): SearchEnd;
}
