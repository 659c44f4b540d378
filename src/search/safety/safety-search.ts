import type { Machine } from "../../machine/machine";
import type { Search, SearchSettings } from "../../machine/search";
import { bitstateShares } from "../../store/create-visited-set";
import { LossySet } from "../../store/lossy-set";
import { Budget } from "../../store/memory";
import { LossySearch } from "./lossy-search";
import { ScoutedSearch } from "./scouted-search";

/** Looks for a state with each of the `Status` bits in `goals`. With no goals it searches the whole space. */
export function createSafetySearch(machine: Machine, goals: number, settings: SearchSettings): Search {
  const { store, maxBytes, variant } = settings;
  const { words } = machine.code;
  if (store === "exact") return new ScoutedSearch(machine, goals, settings);
  const budget = new Budget(maxBytes);
  if (store === "compact")
    return new LossySearch(machine, goals, settings, new LossySet(words, budget, variant), budget);
  const { bitBytes, stackBytes } = bitstateShares(maxBytes);
  const visited = new LossySet(words, budget, variant, bitBytes);
  return new LossySearch(machine, goals, settings, visited, new Budget(stackBytes));
}
