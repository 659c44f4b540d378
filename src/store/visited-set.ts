import type { Coverage } from "../machine/search";

export const Visit = {
  New: 0,
  Seen: 1,
  /** The budget has no room for another state, and nothing was stored. */
  Full: 2,
} as const;
export type Visit = (typeof Visit)[keyof typeof Visit];

/**
 * What a depth-first search remembers. A state carries up to eight independent marks, numbered from 0, which are
 * never taken off. In a lossy set each mark costs as much as a state, and one that was never set may seem to be.
 */
export interface VisitedSet {
  add(states: Int32Array, offset: number, mark: number): Visit;
  has(states: Int32Array, offset: number, mark: number): boolean;
  /** States that were given mark 0. */
  readonly count: number;
  /** What a lossy set has put to use of the memory that it took. */
  readonly bytes?: number;
  /** Undefined if the set is exact. `transitions` are those that the search followed. */
  coverage(transitions: number): Coverage | undefined;
}
