import { type Machine, Status } from "../machine/machine";
import type { Fairness, Search, SearchSettings } from "../machine/search";
import { type Analysis, RecordingSearch } from "../search/bfs/recording-search";
import { DepthFirstSearch, hunterStorage, lossyStorage, type Storage } from "../search/dfs/depth-first";
import { Goals, type PathOptions } from "../search/goals";
import { ANALYSIS_BYTES_PER_NODE } from "../search/graph/components";
import { findNearestLasso } from "../search/graph/lasso";
import { depthFirstHunters } from "../search/hunt/hunters";
import { Portfolio } from "../search/portfolio";
import { SlicedSearch, type Strategy } from "../search/strategy";
import { ExactSet } from "../store/exact-set";
import { Budget } from "../store/memory";
import { WINDOW_SHARE } from "../store/tuning";
import { FairVisitor } from "./fair-visitor";
import { NestedVisitor } from "./nested-visitor";

export interface CycleOptions extends PathOptions {
  readonly fairness: Fairness;
  /** Each component of the claim is accepting throughout or nowhere. */
  readonly weak: boolean;
}

/**
 * Searches the product of a model and a claim for the claim's end, or for a fair cycle through an accepting state.
 * With fairness, a cycle that leaves the `MayCycle` states never counts.
 *
 * Depth-first search decides small spaces, and all that use a lossy store. A large or fair exact search goes
 * breadth-first, which batches and spreads over threads, and analyses the components of the graph that it records.
 * Depth-first search then hunts for violations that lie deep.
 */
export function createCycleSearch(machine: Machine, options: CycleOptions, settings: SearchSettings): Search {
  const { weak } = options;
  // Assumptions take the fair searches. Those starve nobody on a machine that does not tell who is enabled.
  const fairness = options.fairness === "none" && machine.code.assumptions ? "weak" : options.fairness;
  const { store, memory, isSampled } = settings;
  const { words } = machine.code;
  const goals = new Goals(machine, Status.ClaimEnded, { ...options, fairness });

  function depthFirst(
    machine: Machine,
    maxBytes: number,
    variant: number,
    storageIn: (bytes: number) => Storage,
  ): Strategy {
    const windowBytes = fairness === "none" ? 0 : maxBytes * WINDOW_SHARE;
    const storage = storageIn(maxBytes - 1.5 * windowBytes);
    const visitor =
      fairness === "none"
        ? new NestedVisitor(machine, weak, storage.stackBudget)
        : new FairVisitor(machine, fairness, variant, storage.stackBudget, windowBytes);
    return new DepthFirstSearch(machine, goals, { ...settings, variant }, storage, visitor);
  }

  const opening = (budget: Budget): Strategy =>
    depthFirst(machine, budget.maxBytes, settings.variant, () => ({
      visited: new ExactSet(words, budget),
      tableBudget: budget,
      stackBudget: budget,
    }));

  return new SlicedSearch(goals.findings, settings.limits, () => {
    if (store !== "exact") {
      return depthFirst(machine, settings.maxBytes, settings.variant, (maxBytes) =>
        lossyStorage(store, words, { ...settings, maxBytes }),
      );
    }
    return new Portfolio(goals, settings, {
      // The sample was searched depth-first already.
      opening: fairness === "none" && !isSampled ? opening : undefined,
      exhaustive: (budget) =>
        new RecordingSearch(machine, goals, settings, budget, cycleAnalysis(machine, fairness, goals)),
      hunters: depthFirstHunters(settings, ({ machine, budget, variant }) =>
        depthFirst(machine, budget.maxBytes, variant, (bytes) =>
          hunterStorage(words, new Budget(bytes, memory), variant),
        ),
      ),
      findsShortestPaths: false,
    });
  });
}

function cycleAnalysis(machine: Machine, fairness: Fairness, goals: Goals): Analysis {
  return {
    onlyMayCycle: true,
    movers: fairness !== "none",
    bytesPerState: ANALYSIS_BYTES_PER_NODE,
    bytesPerEdge: 0,
    *analyse(graph, { store, levels }) {
      // A chance to report progress, since this takes long.
      yield;
      const source = { machine, graph, fairness, stateOf: (node: number) => store.copyOf(node) };
      const lasso = findNearestLasso(source, (node) => levels.pathTo(node));
      if (lasso) goals.settle(Status.ClaimEnded, lasso);
      return lasso !== undefined;
    },
  };
}
