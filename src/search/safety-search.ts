import type { Machine } from "../machine/machine";
import type { Search, SearchSettings } from "../machine/search";
import { BreadthFirstSearch } from "./bfs/breadth-first";
import { DepthFirstSearch, hunterStorage, lossyStorage } from "./dfs/depth-first";
import { Goals, type PathOptions } from "./goals";
import { depthFirstHunters } from "./hunt/hunters";
import { RandomWalks } from "./hunt/random-walks";
import { type Target, WidthSearch } from "./hunt/width-search";
import { Portfolio, type Strategies } from "./portfolio";
import { SlicedSearch } from "./strategy";

export interface SafetyOptions extends PathOptions, Pick<Strategies, "hasCounters"> {
  readonly targets?: () => readonly Target[];
}

/** Looks for a state with each of the `Status` bits in `wanted`. With none it searches the whole space. */
export function createSafetySearch(
  machine: Machine,
  wanted: number,
  settings: SearchSettings,
  options: SafetyOptions = {},
): Search {
  const { store } = settings;
  const { words } = machine.code;
  const goals = new Goals(machine, wanted, options);
  let targets: readonly Target[] | undefined;
  return new SlicedSearch(goals.findings, settings.limits, () => {
    if (store !== "exact") return new DepthFirstSearch(machine, goals, settings, lossyStorage(store, words, settings));
    return new Portfolio(goals, settings, {
      exhaustive: (budget) => new BreadthFirstSearch(machine, goals, settings, budget),
      hunters: [
        ...depthFirstHunters(settings, ({ machine, budget, variant }) => {
          const storage = hunterStorage(words, budget, variant);
          return new DepthFirstSearch(machine, goals, { ...settings, workers: 1, variant }, storage);
        }),
        (attempt) => {
          targets ??= options.targets?.();
          return new WidthSearch(goals, attempt, targets ?? []);
        },
        (attempt) => new RandomWalks(goals, attempt),
      ],
      hasCounters: options.hasCounters,
      findsShortestPaths: true,
    });
  });
}
