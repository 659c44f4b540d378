import { entry } from "../base/memo";
import { baseName, statementPosition } from "../base/span";
import type { Explainer } from "../compile/explainer";
import { UNDECIDED } from "../compile/lower/events";
import type { PromelaSource } from "../compile/lower/promela-source";
import type { Quotient, QuotientSource } from "../compile/quotient";
import type { Expression } from "../ir/expression";
import type { ProcessInstance } from "../ir/instance";
import type { ProcessType } from "../ir/model";
import { type Machine, type Miss, Status } from "../machine/machine";
import type { Search, SearchSettings } from "../machine/search";
import type { SourceStep } from "../system/command";
import type { Term } from "../system/term";
import type { Bounds } from "../system/variable";
import type { Region } from "./action";
import { findClasses, weightOf } from "./classes";
import { createFairSearch } from "./fairness";
import { evenBounds } from "./guess/bounds";
import { type Candidate, candidatesFor } from "./guess/cells";
import { Inference } from "./guess/inference";
import { type StepOrder, stepOrderOf } from "./guess/loops";
import { findPopulation, type Population } from "./guess/population";
import { blockedLocations, type Exclusion, regionOf } from "./guess/region";
import { LiftingExplainer } from "./lifting";
import { type Budget, Prover } from "./proof/prover";
import { type Attempt, SymmetryQuotient } from "./quotient";

export interface SymmetryOptions {
  /** What the property reads. */
  readonly observed: readonly Expression[];
  /** Whether the property cannot tell how many steps a state lasts. */
  readonly ignoresStuttering: () => boolean;
  /** The invariants, by index, that serve only to warn of vacuity. They need not be symmetric. */
  readonly isPremise?: (index: number) => boolean;
  /** The labels, by index, that the search of a quotient reads. By default all. */
  readonly isUsed?: (index: number) => boolean;
  /** Where the search notes events. */
  readonly marks: Uint8Array;
}

/** Once there is symmetry, what else has to be proved may take this multiple of the work. */
const LATER_PROOFS = 4;

/** Finds the interchangeable processes of a Promela model, anew for each guess at its bounds. */
export class SymmetryAnalysis implements QuotientSource {
  /** The work that all proofs for one guess at the bounds may take. */
  maxWork = 0;
  /** The classes of the latest quotient, for the user. */
  summary: string | undefined;
  /** Why it found less than the model's text suggests. */
  hint: string | undefined;
  /** The `Status` bits of the premises that only a permuted run might make true. */
  unevenStatus = 0;
  /** With more work, it might have found more. */
  wasCutShort = false;
  private readonly population: Population | undefined;
  private readonly candidates: readonly Candidate[] = [];
  private readonly orders = new Map<ProcessType, StepOrder>();
  /** Where atomic sequences could block, but have not been seen to. */
  private readonly unblocked = new Map<ProcessType, number[]>();
  private isGivenUp = false;
  /** Of the latest quotient. */
  private weight = 0;
  private escapes: Region["escapes"] = new Map();

  constructor(
    private readonly source: PromelaSource,
    private readonly options: SymmetryOptions,
  ) {
    const { instances, system } = source;
    const population = findPopulation(system, instances);
    if (!population) return;
    this.population = population;
    this.candidates = candidatesFor(instances, population, new Inference(instances, population, options.observed));
    for (const process of population.processes) {
      const locations = blockedLocations(instances, process);
      if (locations.length > 0) this.unblocked.set(process.type, locations);
    }
  }

  under(bounds: Bounds, incumbent?: Quotient): Quotient | undefined {
    const attempt = this.isGivenUp ? undefined : this.bestAttempt(bounds);
    this.wasCutShort = attempt?.flaws.some(({ kind }) => kind === "undecided") ?? false;
    this.hint = attempt && this.hintFor(attempt);
    const weight = attempt ? weightOf(attempt) : 0;
    if (!attempt || weight <= (incumbent ? this.weight : 0)) return undefined;
    const quotient = new SymmetryQuotient(this.source, this.processes, attempt);
    // A representative may lack an event of its real state, or have one that no real state has.
    for (const event of attempt.unevenEvents) this.options.marks[event] ||= UNDECIDED;
    this.unevenStatus = this.unevenPremises(attempt);
    [this.weight, this.escapes, this.summary] = [weight, attempt.region.escapes, this.summaryOf(attempt)];
    return quotient;
  }

  /** In the place of a fair cycle search, for a machine that a quotient of this analysis has made. */
  fairSearch(machine: Machine, explainer: Explainer, fairness: "weak" | "strong", settings: SearchSettings): Search {
    if (!(explainer instanceof LiftingExplainer)) throw new Error("the machine has no representatives");
    return createFairSearch(machine, explainer, fairness, settings);
  }

  isRefutedBy(miss: Miss): boolean {
    if (miss.kind === "symmetry") this.isGivenUp = true;
    if (miss.kind !== "value") return miss.kind === "symmetry";
    const { instances } = this.source;
    const { firstSlot, owner } = instances.variables.all[miss.variable];
    const place =
      owner && this.escapes.get(firstSlot)?.includes(miss.value) && instances.placeOf(owner.process, miss.value);
    if (!place) return false;
    const { type } = place.process;
    this.unblocked.set(type, this.unblocked.get(type)?.filter((at) => at !== place.location) ?? []);
    return true;
  }

  private get processes(): readonly ProcessInstance[] {
    return this.population?.processes ?? [];
  }

  private unevenPremises({ bounds, generators, proverFor }: Attempt): number {
    const prover = proverFor(bounds);
    const isUneven = (invariant: Term, index: number): boolean =>
      this.options.isPremise?.(index) === true &&
      !generators.every((generator) => prover.keepsTruth(generator, invariant));
    return this.source.system.invariants.reduce(
      (bits, one, index) => bits | (isUneven(one, index) ? Status.FirstInvariant << index : 0),
      0,
    );
  }

  private orderOf(type: ProcessType): StepOrder {
    return entry(this.orders, type, () => stepOrderOf(type));
  }

  /** The sets of locations to leave out of the region, in the order in which to try them. */
  private exclusions(): Exclusion[] {
    const { unblocked } = this;
    const inLoops = new Map(
      [...unblocked].map(([type, all]) => [type, all.filter((at) => this.orderOf(type).looping.has(at))]),
    );
    // A claim may refuse the very successor that escapes, so there the proof must show that none does.
    const mayEscape = !this.source.system.claim;
    const other: Exclusion["locations"] = mayEscape ? unblocked : new Map();
    const size = (locations: Exclusion["locations"]): number => [...locations.values()].flat().length;
    return (size(other) === size(inLoops) ? [inLoops] : [inLoops, other]).map((locations) => ({
      locations,
      mayEscape,
    }));
  }

  private bestAttempt(bounds: Bounds): Attempt | undefined {
    const { population, source } = this;
    const isForeseen = (process: ProcessInstance): boolean =>
      bounds
        .get(source.instances.counterOf(process))
        ?.only?.includes(source.instances.codeOf(process, process.type.start)) ?? false;
    if (!population?.processes.every(isForeseen)) return undefined;
    const budget = { left: this.maxWork };
    let best: Attempt | undefined;
    for (const exclusion of this.exclusions()) {
      for (const candidate of this.candidates) {
        const attempt = this.attempt(population, candidate, exclusion, bounds, budget);
        if (!best || weightOf(attempt) > weightOf(best)) best = attempt;
        if (attempt.flaws.every(({ kind }) => kind === "property")) return best;
      }
    }
    return best;
  }

  private attempt(
    population: Population,
    { action, groups }: Candidate,
    exclusion: Exclusion,
    given: Bounds,
    budget: Budget,
  ): Attempt {
    const { instances } = this.source;
    const { observed, ignoresStuttering, isPremise, isUsed } = this.options;
    const invariants = this.source.system.invariants.filter((_, index) => !isPremise?.(index));
    const labels = this.source.system.labels.filter((_, index) => isUsed?.(index) ?? true);
    const system = { ...this.source.system, invariants, labels };
    const { region, hold } = regionOf(
      instances,
      population,
      action,
      ignoresStuttering() ? observed : undefined,
      exclusion,
    );
    const bounds = evenBounds(given, action);
    const schedule = ({ pid, transition }: SourceStep): number => {
      const { type } = population.processes[pid];
      return this.orderOf(type).ranks[type.transitions[transition].target];
    };
    const proverFor = (within: Bounds, work: Budget = { left: LATER_PROOFS * this.maxWork }): Prover =>
      new Prover(
        hold?.applyTo(system) ?? system,
        { variables: system.variables, bounds: within, region, action, schedule },
        work,
      );
    const prover = proverFor(bounds, budget);
    const classes = findClasses(prover, action.pids.length, groups);
    return { ...classes, action, bounds, region, hold, proverFor, unevenEvents: prover.unevenEvents };
  }

  private summaryOf({ classes, action }: Attempt): string | undefined {
    const described = classes.map((members) => {
      const names = action.pids[members[0]].map((pid) => this.processes[pid].type.name);
      return `${members.length} of ${names.join(" with ")}`;
    });
    return described.length > 0
      ? `States are counted up to symmetry among ${described.join(", and among ")}.`
      : undefined;
  }

  private hintFor({ flaws }: Attempt): string | undefined {
    const flaw = flaws.find((one) => one.kind === "step");
    if (!flaw?.step) return undefined;
    const { type } = this.processes[flaw.step.pid];
    const { span, text } = type.transitions[flaw.step.transition];
    const { file, line } = statementPosition(span);
    return `Symmetry would save states, but '${text}' (${baseName(file)}:${line}) does not treat all processes alike.`;
  }
}
