import type { Translation } from "../../../ir/refinement";
import { type Machine, Status } from "../../../machine/machine";
import type { Fairness, Path, Search, SearchEnd, SearchSettings, SearchStatistics } from "../../../machine/search";
import { createCycleSearch } from "../../../ndfs/cycle-search";
import { createSafetySearch } from "../../../search/safety/safety-search";
import { Budget } from "../../../store/memory";
import { RefinementProduct } from "./product";
import { NO_STATES, Specification, SpecificationFull } from "./specification";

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
export class RefinementSearch implements Search<Counterexample> {
  readonly findings = new Map<number, Counterexample>();
  private readonly budget: Budget;
  private readonly specification: Specification;
  private readonly product: RefinementProduct;
  private readonly createSearch: () => Search;
  private search: Search | undefined;

  /** `keepAlive` is called during long work on the specification, and may throw. */
  constructor(machines: MachinePair, fairness: Fairness, settings: SearchSettings, keepAlive: () => void) {
    this.budget = new Budget(settings.maxBytes * SPECIFICATION_MEMORY);
    this.specification = new Specification(machines.specification, fairness, this.budget, keepAlive);
    this.product = new RefinementProduct(
      machines.implementation,
      this.specification,
      machines.translate,
      fairness !== "none",
    );
    // Sets are numbered in order of discovery, so only one thread can make them.
    const own = { ...settings, workers: 1, maxBytes: settings.maxBytes - this.budget.maxBytes };
    this.createSearch = () =>
      fairness === "none"
        ? createSafetySearch(this.product, Status.ClaimEnded, own)
        : createCycleSearch(this.product, { fairness, weak: false }, own);
  }

  async advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined> {
    try {
      this.search ??= this.createSearch();
      const end = await this.search.advance(milliseconds, maxStates);
      const path = this.search.findings.get(Status.ClaimEnded);
      if (end && path) {
        const states = path.states.map((state) => state.subarray(0, -1));
        this.findings.set(Status.ClaimEnded, { path: { ...path, states }, departure: this.departureOf(path) });
      }
      return end;
    } catch (error) {
      if (error instanceof SpecificationFull) return { kind: "out-of-memory" };
      throw error;
    }
  }

  statistics(): SearchStatistics {
    const statistics = this.search?.statistics() ?? { states: 0, transitions: 0, depth: 0, bytes: 0, statusSeen: 0 };
    return { ...statistics, bytes: statistics.bytes + this.budget.used };
  }

  close(): void {
    this.search?.close();
  }

  private departureOf({ states, cycleStart }: Path): Departure {
    const { product, specification } = this;
    const last = states.at(-1);
    if (!last) return { kind: "no-start", model: "implementation" };
    const actual = product.observe(last, 0)?.slice();
    if (!actual) return { kind: "unmapped" };
    const previous = states.at(-2);
    const set = previous ? product.setOf(previous) : specification.start();
    if (set === NO_STATES) return { kind: "no-start", model: "specification" };
    const before = specification.valuesOf(set);
    if (!previous) return { kind: "start", expected: before, actual };
    const allowed = specification.allowedAfter(set);
    return cycleStart === undefined ? { kind: "step", before, allowed, actual } : { kind: "stutter", before, allowed };
  }
}
