import type { Machine } from "../machine/machine";
import type { Fairness } from "../machine/search";
import type { DepthFirstSearch, Store } from "./depth-first";
import { FairSearch } from "./fair-search";
import { NestedSearch } from "./nested-search";

export interface CycleOptions {
  readonly fairness: Fairness;
  /** Each component of the claim is accepting throughout or nowhere. */
  readonly weak: boolean;
  /** Nobody will look at the run that is found, so it need not be short. */
  readonly verdictOnly?: boolean;
}

export interface Allowance {
  /** For the stack, and for the store if the search has its own. */
  readonly bytes: number;
  readonly windowBytes: number;
}

/** Of a fair search's memory. Half as much again is held back for analysing the window, which never needs more. */
const WINDOW_SHARE = 1 / 6;

export function allowanceOf(maxBytes: number, fairness: Fairness): Allowance {
  const windowBytes = fairness === "none" ? 0 : maxBytes * WINDOW_SHARE;
  return { bytes: maxBytes - 1.5 * windowBytes, windowBytes };
}

export function createDepthFirst(
  machine: Machine,
  { fairness, weak }: CycleOptions,
  store: Store,
  { bytes, windowBytes }: Allowance,
  variant: number,
): DepthFirstSearch {
  return fairness === "none"
    ? new NestedSearch(machine, weak, store, bytes, variant)
    : new FairSearch(machine, fairness, store, bytes, windowBytes, variant);
}
