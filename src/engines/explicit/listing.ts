import { within } from "../../base/limits";
import { VectorSet } from "../../base/vector-set";
import type { Compiled } from "../../compile/compiler";
import type { Run } from "../../compile/stepper/types";
import { ClaimClass, type Machine, Status } from "../../machine/machine";
import type { Search, SearchEnd, SearchSettings } from "../../machine/search";
import { type CycleOptions, createCycleSearch } from "../../ndfs/cycle-search";
import { GoalStates } from "../../search/goal-states";
import { SlicedSearch } from "../../search/strategy";
import { Budget } from "../../store/memory";

/** Asks for the violations of one check, in the place of its verdict. The check "holds" if all have been listed. */
export interface Listing {
  /** Whether the violations wanted are lassos. */
  readonly isCyclic: boolean;
  readonly maxStates: number;
  /** Called whenever the search starts, which it may do again. The visitor returns false once it has enough. */
  begin(): (violation: Violation) => boolean;
}

export interface Violation {
  /** Equal for failures of one statement in one process; 0 for violations of any other kind. */
  readonly place: number;
  /** Valid during the visit. */
  run(): Run;
}

const UNFINISHED: SearchEnd = { kind: "sampled" };

/** One violation for each state with the goal, or for each statement that fails there. */
export function listStates(listing: Listing, goal: number, compiled: Compiled, settings: SearchSettings): Search {
  const visit = listing.begin();
  return new SlicedSearch(new Map(), settings.limits, () => {
    const explainer = compiled.explainer();
    const budget = new Budget(settings.maxBytes, settings.memory);
    return new GoalStates(compiled.machine, goal, budget, (state, path) =>
      goal === Status.Failed
        ? explainer.faultsIn(state).every((place) => visit({ place, run: () => explainer.run(path(), place) }))
        : visit({ place: 0, run: () => explainer.run(path()) }),
    );
  });
}

/** Searches again and again, each time with the states of the cycles so far no longer accepting. */
export function listLassos(
  listing: Listing,
  cycles: CycleOptions,
  compiled: Compiled,
  settings: SearchSettings,
): Search {
  const { machine } = compiled;
  const visit = listing.begin();
  const used = new VectorSet();
  const masked: Machine = Object.assign(Object.create(machine), {
    classify(states: Int32Array, offset: number): number {
      const isUsed = used.has(states.subarray(offset, offset + machine.code.words));
      return machine.classify(states, offset) & ~(isUsed ? ClaimClass.Accepting : 0);
    },
  });
  const next = (): Search => createCycleSearch(masked, { ...cycles, weak: false }, settings);
  let search = next();
  let earlierStates = 0;
  return {
    findings: new Map(),
    async advance(milliseconds, maxStates) {
      const end = await search.advance(milliseconds, maxStates - earlierStates);
      const path = search.findings.get(Status.ClaimEnded);
      if (!end || !path) return end;
      const explainer = compiled.explainer();
      const wantsMore = within(settings.limits, () => visit({ place: 0, run: () => explainer.run(path) }));
      // Nothing would hide a run that ends the claim from the next search.
      if (!wantsMore || path.cycleStart === undefined) return UNFINISHED;
      for (const state of path.states.slice(path.cycleStart)) used.add(state);
      earlierStates += search.statistics().states;
      search = next();
      return undefined;
    },
    statistics: () => ({ ...search.statistics(), states: earlierStates + search.statistics().states }),
    close: () => search.close(),
  };
}
