import type { Machine } from "../machine/machine";
import type { Search, SearchSettings } from "../machine/search";
import { LossySet } from "../store/lossy-set";
import { Budget } from "../store/memory";
import { LossySearch } from "./lossy-search";
import { ScoutedSearch } from "./scouted-search";

/** A bitstate search's stacks get an eighth of its memory, but this much of that comes on top of `maxBytes`. */
const FREE_STACK_BYTES = 32 << 20;

/** Looks for a state with each of the `Status` bits in `goals`. With no goals it searches the whole space. */
export function createSafetySearch(machine: Machine, goals: number, settings: SearchSettings): Search {
  const { store, maxBytes, variant } = settings;
  const { words } = machine.code;
  if (store === "exact") return new ScoutedSearch(machine, goals, settings);
  const budget = new Budget(maxBytes);
  if (store === "compact")
    return new LossySearch(machine, goals, settings, new LossySet(words, budget, variant), budget);
  const stackBytes = Math.max(FREE_STACK_BYTES, maxBytes / 8);
  const visited = new LossySet(words, budget, variant, maxBytes - (stackBytes - FREE_STACK_BYTES));
  return new LossySearch(machine, goals, settings, visited, new Budget(stackBytes));
}
