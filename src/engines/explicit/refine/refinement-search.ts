import type { Translation } from "../../../ir/refinement";
import { type Machine, Status } from "../../../machine/machine";
import type { Fairness, Path, Search, SearchSettings } from "../../../machine/search";
import { StateSequence } from "../../../machine/state-sequence";
import { createCycleSearch } from "../../../ndfs/cycle-search";
import { createSafetySearch } from "../../../search/safety-search";
import { Budget } from "../../../store/memory";
import { RefinementProduct } from "./product";
import { NO_STATES, Specification } from "./specification";

/** Both machines probe the observed values, in the same order. */
export interface MachinePair {
  readonly implementation: Machine;
  readonly specification: Machine;
  readonly translate: Translation;
}

/** What the specification cannot follow. Values are in its own numbering. */
export type Departure =
  /** A model's initial values cannot be computed. */
  | { readonly kind: "no-start"; readonly model: "implementation" | "specification" }
  /** A mapping is a run-time error in the last state. */
  | { readonly kind: "unmapped" }
  | { readonly kind: "start"; readonly expected: Int32Array; readonly actual: Int32Array }
  | { readonly kind: "step"; readonly before: Int32Array; readonly allowed: Int32Array[]; readonly actual: Int32Array }
  | { readonly kind: "stutter"; readonly before: Int32Array; readonly allowed: Int32Array[] };

export interface Counterexample {
  /** Of the implementation's machine. */
  readonly path: Path;
  readonly departure: Departure;
}

/** The specification's share of the memory. */
const SPECIFICATION_MEMORY = 1 / 2;

/** Searches the product of an implementation with the sets of a specification. A finding has the key `ClaimEnded`. */
export function createRefinementSearch(
  machines: MachinePair,
  fairness: Fairness,
  settings: SearchSettings,
): Search<Counterexample> {
  const budget = new Budget(settings.maxBytes * SPECIFICATION_MEMORY, settings.memory);
  const specification = new Specification(machines.specification, fairness, budget);
  const product = new RefinementProduct(
    machines.implementation,
    specification,
    machines.translate,
    fairness !== "none",
  );
  const findings = new Map<number, Counterexample>();
  const onPath = (path: Path): void => {
    const states = StateSequence.from(path.states.width - 1, path.states.length, (index) => path.states.at(index));
    findings.set(Status.ClaimEnded, {
      path: { ...path, states },
      departure: departureOf(path, product, specification),
    });
  };
  // Sets are numbered in order of discovery, so only one thread can make them.
  const own = { ...settings, workers: 1, maxBytes: settings.maxBytes - budget.maxBytes };
  const search =
    fairness === "none"
      ? createSafetySearch(product, Status.ClaimEnded, own, { onPath })
      : createCycleSearch(product, { fairness, weak: false, onPath }, own);
  return {
    findings,
    advance: (milliseconds, maxStates) => search.advance(milliseconds, maxStates),
    statistics: () => ({ ...search.statistics(), bytes: search.statistics().bytes + budget.used }),
    close: () => search.close(),
  };
}

function departureOf(
  { states, cycleStart }: Path,
  product: RefinementProduct,
  specification: Specification,
): Departure {
  if (states.length === 0) return { kind: "no-start", model: "implementation" };
  const actual = product.observe(states.at(-1), 0)?.slice();
  if (!actual) return { kind: "unmapped" };
  const previous = states.length > 1 && states.at(-2);
  const set = previous ? product.setOf(previous) : specification.start();
  if (set === NO_STATES) return { kind: "no-start", model: "specification" };
  const before = specification.valuesOf(set);
  if (!previous) return { kind: "start", expected: before, actual };
  const allowed = specification.allowedAfter(set);
  return cycleStart === undefined ? { kind: "step", before, allowed, actual } : { kind: "stutter", before, allowed };
}
