import type { Machine } from "../machine/machine";
import type { Search, SearchSettings } from "../machine/search";
import { BreadthFirstSearch } from "./bfs/breadth-first";
import { DepthFirstSearch, hunterStorage, lossyStorage } from "./dfs/depth-first";
import { Goals, type PathOptions } from "./goals";
import { depthFirstHunters, type HunterFactory } from "./hunt/hunters";
import { type Hints, NoveltySearch } from "./hunt/novelty-search";
import { RandomWalks } from "./hunt/random-walks";
import { Portfolio, type Strategies } from "./portfolio";
import { SlicedSearch } from "./strategy";

export interface SafetyOptions extends PathOptions, Pick<Strategies, "hasCounters"> {
  readonly hints?: () => Hints;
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
  let hints: Hints | undefined;
  const [guided, unguided] = (["guided", "unguided"] as const).map(
    (kind): HunterFactory =>
      (attempt) => {
        hints ??= options.hints?.();
        return new NoveltySearch(goals, attempt, kind, hints);
      },
  );
  return new SlicedSearch(goals.findings, settings.limits, () => {
    if (store !== "exact") return new DepthFirstSearch(machine, goals, settings, lossyStorage(store, words, settings));
    return new Portfolio(goals, settings, {
      exhaustive: (budget) => new BreadthFirstSearch(machine, goals, settings, budget),
      hunters: [
        ...depthFirstHunters(settings, ({ machine, budget, variant }) => {
          const storage = hunterStorage(words, budget, variant);
          return new DepthFirstSearch(machine, goals, { ...settings, workers: 1, variant }, storage);
        }),
        guided,
        (attempt) => new RandomWalks(goals, attempt),
        unguided,
      ],
      patient: [guided, unguided],
      hasCounters: options.hasCounters,
      findsShortestPaths: true,
    });
  });
}
