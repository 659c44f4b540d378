import { within } from "../../base/limits";
import type { Span } from "../../base/span";
import type { Explainer } from "../../compile/explainer";
import { PromelaSource } from "../../compile/lower/promela-source";
import { cycleClasses } from "../../ir/claim-classes";
import type { Expression } from "../../ir/expression";
import { likelyPidCount, type Obligation, obligationsBelow } from "../../ir/fair-steps";
import type { ProcessType } from "../../ir/model";
import { Status } from "../../machine/machine";
import type { Fairness, Path } from "../../machine/search";
import { createCycleSearch } from "../../ndfs/cycle-search";
import { createSafetySearch } from "../../search/safety-search";
import type { AssumingClaim } from "../claims";
import { type Verdict, type Verification, vacuityWarning } from "../result";
import type { Experience } from "./experience";
import { listLassos, listStates } from "./listing";
import { type ExplicitOptions, forAdvice, supervisorOf } from "./options";
import { reduceFor } from "./reductions";
import { resultOf, verdictWithoutFinding } from "./results";
import { checkSafety } from "./safety-checks";
import { type Outcome, runJob } from "./session";
import { starvedProcesses } from "./starvation";

/** A check that is violated by the runs which a claim accepts. */
export interface ClaimCheck {
  readonly check: string;
  readonly span: Span;
  readonly body: ProcessType;
  /** Whether it goes on reading the last state of a run that stops. */
  readonly stutter?: boolean;
  readonly assumptions?: AssumingClaim["assumptions"];
  /** The model's fair steps, if this search is to honour them. */
  readonly obligations?: readonly Obligation[];
  /** They deny the formula's premises. */
  readonly invariants?: readonly Expression[];
  /** A search that finds no violation is a proof only if this is true in all of its states. */
  readonly proviso?: { readonly invariant: Expression; readonly otherwise: string };
  /** All that the claim and its invariants read. */
  readonly observed: readonly Expression[];
  /** Why the claim can tell apart runs that partial-order reduction takes for the same. */
  readonly obstacle?: () => string | undefined;
}

const FAIR_STEP_OBSTACLE = "Partial-order reduction is off: it does not keep track of when a fair step is executable.";

function needsCycle({ body }: ClaimCheck): boolean {
  return cycleClasses(body).mayCycle.includes(true);
}

interface Attempt {
  /** As it was searched. */
  readonly check: ClaimCheck;
  readonly verification: Verification;
  /** For each fairness that the counterexample lacks, the processes that it starves. */
  readonly starved: ReadonlyMap<Fairness, string>;
  /** The negations of the premises that a search which proved the check never saw true. */
  readonly unrefuted: readonly Expression[];
}

/** A search that only serves advice may store this many states, or twice those of the search that was asked for. */
const ADVICE_STATES = 50_000;

function adviceStates({ verification }: Attempt): number {
  return Math.max(ADVICE_STATES, 2 * verification.results[0].states);
}

function starvation({ outcome, source, fairness }: Searched, path: Path, explainer: Explainer): Attempt["starved"] {
  const starved = new Map<Fairness, string>();
  const lasso = explainer.concrete(path);
  if (lasso.cycleStart === undefined || fairness === "strong") return starved;
  const { codec } = outcome.compiled;
  const { instances } = source;
  const state = lasso.states.at(lasso.cycleStart);
  for (const stronger of fairness === "none" ? (["weak", "strong"] as const) : (["strong"] as const)) {
    const names = starvedProcesses(explainer.machine, lasso, stronger, explainer.enabledIn).map(
      (pid) =>
        `${instances.placeOf(pid, codec.valueIn(state, instances.counterAt(pid)))?.process.type.name ?? "process"} (pid ${pid})`,
    );
    if (names.length > 0) starved.set(stronger, names.join(" and "));
  }
  return starved;
}

/** What a search of the product found, before any of it is explained. */
interface Searched {
  readonly outcome: Outcome<Path>;
  readonly source: PromelaSource;
  readonly path: Path | undefined;
  readonly fairness: Fairness;
  readonly notes: readonly string[];
}

function searchProduct<Result>(
  experience: Experience,
  check: ClaimCheck,
  options: ExplicitOptions,
  conclude: (searched: Searched) => Result,
  adviceLimit?: number,
): Promise<Result> {
  const isCyclic = needsCycle(check);
  // Every finite run begins a fair one, so fairness matters only to cycles.
  const fairness = isCyclic ? (options.fairness ?? "none") : "none";
  const fair = fairness !== "none";
  const cycles = { fairness, weak: cycleClasses(check.body).weak, verdictOnly: adviceLimit !== undefined };
  const { assumptions, obligations } = check;
  const invariants = (check.invariants ?? []).concat(check.proviso?.invariant ?? []);
  const obstacle = obligations?.length ? () => FAIR_STEP_OBSTACLE : check.obstacle;
  const { source, notes } = within(supervisorOf(options).limits, () => {
    const { model, ample, notes } = reduceFor(experience.model, { ...check, obstacle, fair }, options);
    return { source: new PromelaSource(model, { claim: check, invariants, assumptions, obligations }, ample), notes };
  });
  const { listing } = options;
  const property = { observed: check.observed, ignoresStuttering: () => !check.obstacle?.(), isPremise: () => true };
  // A fair step is owed to each process by name.
  const symmetry = obligations ? undefined : experience.symmetryFor(source, property, options, fairness);
  return runJob(
    {
      checks: [check.check],
      compiler: experience.compilerFor(source, options, { fair }),
      symmetry,
      maxStates: listing?.maxStates ?? adviceLimit,
      search(machine, settings, compiled) {
        if (listing?.isCyclic && isCyclic) return listLassos(listing, cycles, compiled, settings);
        if (listing) return listStates(listing, Status.ClaimEnded, compiled, settings);
        return isCyclic
          ? (symmetry?.fairSearch(machine, compiled, settings) ?? createCycleSearch(machine, cycles, settings))
          : createSafetySearch(machine, Status.ClaimEnded, settings);
      },
      conclude: (outcome) =>
        conclude({ outcome, source, path: outcome.findings.get(Status.ClaimEnded), fairness, notes }),
    },
    options,
  );
}

function explained(experience: Experience, claim: ClaimCheck, searched: Searched): Attempt {
  const { check, invariants = [], proviso } = claim;
  const { outcome, path } = searched;
  const explainer = path && outcome.compiled.explainer();
  const found: Verdict = explainer ? { kind: "violated", run: explainer.run(path) } : verdictWithoutFinding(outcome);
  const unseen = (_: Expression, index: number): boolean =>
    (outcome.statistics.statusSeen & (Status.FirstInvariant << index)) === 0;
  const isUnproved = found.kind === "holds" && proviso && !unseen(proviso.invariant, invariants.length);
  const verdict: Verdict = isUnproved ? { kind: "inconclusive", reason: "unsupported" } : found;
  const notes = isUnproved ? [...searched.notes, proviso.otherwise] : searched.notes;
  return {
    check: claim,
    verification: { results: [resultOf(check, verdict, outcome, notes)], warnings: experience.warnings },
    unrefuted: verdict.kind === "holds" ? invariants.filter(unseen) : [],
    starved: explainer ? starvation(searched, path, explainer) : new Map(),
  };
}

function verdictKind({ outcome, path }: Searched): Verdict["kind"] {
  return path ? "violated" : verdictWithoutFinding(outcome).kind;
}

/** The verdict alone, if a search of about this many states gives one. A violation is not confirmed. */
export function briefVerdict(
  experience: Experience,
  check: ClaimCheck,
  options: ExplicitOptions,
  maxStates: number,
): Promise<Verdict["kind"]> {
  const { model } = experience;
  const obligations = needsCycle(check) ? obligationsBelow(model, likelyPidCount(model)) : [];
  return searchProduct(experience, { ...check, obligations }, options, verdictKind, maxStates);
}

/** Says whether starvation alone is to blame, as far as a short fair search can tell. */
async function fairnessHint(
  experience: Experience,
  check: ClaimCheck,
  options: ExplicitOptions,
  found: Attempt,
): Promise<string[]> {
  const maxStates = adviceStates(found);
  for (const [fairness, starved] of found.starved) {
    const fairOptions: ExplicitOptions = { ...forAdvice(options), fairness, store: "exact" };
    const kind = await searchProduct(experience, check, fairOptions, verdictKind, maxStates);
    if (kind === "holds")
      return [`It fails only because a process is starved, here ${starved}: it holds with --fair ${fairness}.`];
    if (kind === "inconclusive")
      return [`This cycle starves ${starved}. To leave out such runs, use --fair ${fairness}.`];
  }
  return [];
}

/** The claim may have stopped following a run before its premise came, so the system is asked on its own. */
async function isVacuous(
  experience: Experience,
  { check, span }: ClaimCheck,
  options: ExplicitOptions,
  found: Attempt,
): Promise<boolean> {
  if (found.unrefuted.length === 0) return false;
  const checks = found.unrefuted.map(
    (invariant) => ({ kind: "invariant", check, span, invariant, premises: [] }) as const,
  );
  const { results } = await within(supervisorOf(options).limits, () =>
    checkSafety(experience, checks, forAdvice(options), { maxStates: adviceStates(found) }),
  );
  return results.some(({ verdict }) => verdict.kind === "holds");
}

/**
 * Fairness only takes runs away, and it weakens partial-order reduction. So a search without it goes first, and
 * settles the check unless it finds a cycle.
 */
async function decide(experience: Experience, check: ClaimCheck, options: ExplicitOptions): Promise<Attempt> {
  const { fairness = "none", reduce = true, store = "exact" } = options;
  const { model } = experience;
  const hasFairSteps = model.fairSteps !== undefined && needsCycle(check);
  if ((fairness !== "none" || hasFairSteps) && reduce && store === "exact") {
    const settled = await searchProduct(experience, check, { ...options, fairness: "none" }, (searched) =>
      searched.path?.cycleStart === undefined ? explained(experience, check, searched) : undefined,
    );
    if (settled) return settled;
  }
  for (let pidCount = likelyPidCount(model); ; ) {
    const fair = hasFairSteps ? { ...check, obligations: obligationsBelow(model, pidCount) } : check;
    const found = await searchProduct(experience, fair, options, (searched) => {
      const guess = pidCount;
      pidCount = searched.source.instances.pidCount;
      return hasFairSteps && searched.path && pidCount > guess ? undefined : explained(experience, fair, searched);
    });
    if (found) return found;
  }
}

export async function checkClaim(
  experience: Experience,
  check: ClaimCheck,
  options: ExplicitOptions,
): Promise<Verification> {
  const found = await decide(experience, check, options);
  if (options.listing) return found.verification;
  const { results, warnings } = found.verification;
  // The advice takes searches of its own, for which the verdict need not wait.
  if (results[0].verdict.kind !== "inconclusive") supervisorOf(options).report(found.verification);
  const notes = [...results[0].notes, ...(await fairnessHint(experience, found.check, options, found))];
  const vacuity = (await isVacuous(experience, check, options, found)) ? [vacuityWarning(check.check, check.span)] : [];
  return { results: [{ ...results[0], notes }], warnings: [...warnings, ...vacuity] };
}
