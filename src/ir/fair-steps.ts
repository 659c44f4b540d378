import type { Model } from "./model";
import { typesRunBy } from "./traverse";

/** One labelled statement of one process, to which a run must be fair. */
export interface Obligation {
  readonly label: string;
  readonly isStrong: boolean;
  readonly pid: number;
  readonly processType: number;
  /** The ids of the transitions with which the statement can begin. */
  readonly transitions: readonly number[];
}

function startedTypes({ processTypes }: Model): Set<number> {
  return new Set(processTypes.flatMap(typesRunBy));
}

/** What the model's fair steps ask of the processes that can have the pids below this one. */
export function obligationsBelow(model: Model, pidCount: number): Obligation[] {
  const { fairSteps = [], processTypes, initialProcesses } = model;
  const started = startedTypes(model);
  return Array.from({ length: fairSteps.length > 0 ? pidCount : 0 }, (_, pid) =>
    processTypes.flatMap(({ labelled = [] }, processType) => {
      if (initialProcesses[pid]?.processType !== processType && !(pid > 0 && started.has(processType))) return [];
      return labelled.flatMap(({ label, transitions }) => {
        const asked = fairSteps.filter((step) => step.label === label);
        const isStrong = asked.some((step) => step.isStrong);
        return asked.length > 0 ? { label, isStrong, pid, processType, transitions } : [];
      });
    }),
  ).flat();
}

/** Most models start no more processes than this. */
const LIKELY_STARTED = 8;

/**
 * A first guess at the pids that come into use. With too few, some unfair runs count as fair: "holds" is then still
 * right, but a violation must be looked for again with all the pids that the search has met.
 */
export function likelyPidCount(model: Model): number {
  return model.initialProcesses.length + (startedTypes(model).size > 0 ? LIKELY_STARTED : 0);
}
