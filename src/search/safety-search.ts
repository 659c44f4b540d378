import type { Machine } from "../machine/machine";
import type { Search, SearchSettings } from "../machine/search";
import { BreadthFirstSearch } from "./bfs/breadth-first";
import { DepthFirstSearch, hunterStorage, lossyStorage } from "./dfs/depth-first";
import { Goals, type PathOptions } from "./goals";
import { Portfolio } from "./portfolio";
import { SlicedSearch } from "./strategy";

/** Looks for a state with each of the `Status` bits in `wanted`. With none it searches the whole space. */
export function createSafetySearch(
  machine: Machine,
  wanted: number,
  settings: SearchSettings,
  options?: PathOptions,
): Search {
  const { store } = settings;
  const { words } = machine.code;
  const goals = new Goals(machine, wanted, options);
  return new SlicedSearch(goals.findings, settings.limits, () => {
    if (store !== "exact") return new DepthFirstSearch(machine, goals, settings, lossyStorage(store, words, settings));
    return new Portfolio(goals, settings, {
      exhaustive: (budget) => new BreadthFirstSearch(machine, goals, settings, budget),
      hunters: [
        (budget, variant) =>
          new DepthFirstSearch(
            machine,
            goals,
            { ...settings, workers: 1, variant },
            hunterStorage(words, budget, variant),
          ),
      ],
      findsShortestPaths: true,
    });
  });
}
