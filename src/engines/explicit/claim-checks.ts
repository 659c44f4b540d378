import { within } from "../../base/limits";
import type { Span } from "../../base/span";
import { Explainer } from "../../compile/stepper/explain";
import { placeIn } from "../../compile/stepper/snapshot";
import { cycleClasses } from "../../ir/claim-classes";
import type { Expression } from "../../ir/expression";
import { Status } from "../../machine/machine";
import type { Fairness, Path } from "../../machine/search";
import { createCycleSearch } from "../../ndfs/cycle-search";
import { createSafetySearch } from "../../search/safety-search";
import { type Verdict, type Verification, vacuityWarning } from "../result";
import { ClaimGroups, type ObservingClaim } from "./compilation/claim-groups";
import type { Experience } from "./compilation/experience";
import { type ExplicitOptions, forAdvice, supervisorOf } from "./options";
import { blockedRunWarnings, resultOf, verdictWithoutFinding } from "./results";
import { checkSafety } from "./safety-checks";
import { type Outcome, runJob } from "./session";
import { starvedProcesses } from "./starvation";

/** A check that is violated by the runs which a claim accepts. Its invariants deny the formula's premises. */
export interface ClaimCheck extends ObservingClaim {
  readonly check: string;
  readonly span: Span;
}

/** What the claim checks of one model share. */
export interface ClaimSetting {
  readonly experience: Experience;
  readonly unfair: ClaimGroups;
  readonly fair: ClaimGroups;
}

function needsCycle({ body }: ClaimCheck): boolean {
  return cycleClasses(body).mayCycle.includes(true);
}

export function claimSetting(checks: readonly ClaimCheck[], experience: Experience): ClaimSetting {
  const unfair = new ClaimGroups(checks, false, experience);
  return { experience, unfair, fair: new ClaimGroups(checks.filter(needsCycle), true, experience) };
}

interface Attempt {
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

function starvation(
  { machine, context }: Outcome<Path>,
  lasso: Path,
  fairness: Fairness,
  explainer: Explainer,
): Attempt["starved"] {
  const starved = new Map<Fairness, string>();
  if (lasso.cycleStart === undefined || fairness === "strong") return starved;
  const state = lasso.states.at(lasso.cycleStart);
  for (const stronger of fairness === "none" ? (["weak", "strong"] as const) : (["strong"] as const)) {
    const names = starvedProcesses(machine, lasso, stronger, explainer.enabledIn).map(
      (pid) => `${placeIn(state, context.layout.slots[pid])?.process.type.name ?? "process"} (pid ${pid})`,
    );
    if (names.length > 0) starved.set(stronger, names.join(" and "));
  }
  return starved;
}

/** What a search of the product found, before any of it is explained. */
interface Searched {
  readonly outcome: Outcome<Path>;
  readonly path: Path | undefined;
  readonly fairness: Fairness;
  readonly notes: readonly string[];
}

function searchProduct<Result>(
  setting: ClaimSetting,
  check: ClaimCheck,
  options: ExplicitOptions,
  conclude: (searched: Searched) => Result,
  adviceLimit?: number,
): Promise<Result> {
  const isCyclic = needsCycle(check);
  // Every finite run begins a fair one, so fairness matters only to cycles.
  const fairness = isCyclic ? (options.fairness ?? "none") : "none";
  const groups = fairness === "none" ? setting.unfair : setting.fair;
  const cycles = { fairness, weak: cycleClasses(check.body).weak, verdictOnly: adviceLimit !== undefined };
  const { source, notes } = within(supervisorOf(options).limits, () => ({
    source: groups.sourceFor(check, options),
    notes: groups.reducedFor(check, options).notes,
  }));
  return runJob(
    {
      checks: [check.check],
      source,
      maxStates: adviceLimit,
      search: (machine, settings) =>
        isCyclic
          ? createCycleSearch(machine, cycles, settings)
          : createSafetySearch(machine, Status.ClaimEnded, settings),
      conclude: (outcome) => conclude({ outcome, path: outcome.findings.get(Status.ClaimEnded), fairness, notes }),
    },
    options,
  );
}

function explained({ check, invariants = [] }: ClaimCheck, { outcome, path, fairness, notes }: Searched): Attempt {
  const explainer = path && new Explainer(outcome.context, outcome.machine);
  const verdict: Verdict = explainer ? { kind: "violated", run: explainer.run(path) } : verdictWithoutFinding(outcome);
  const unseen = (_: Expression, index: number): boolean =>
    (outcome.statistics.statusSeen & (Status.FirstInvariant << index)) === 0;
  return {
    verification: { results: [resultOf(check, verdict, outcome, notes)], warnings: blockedRunWarnings(outcome) },
    unrefuted: verdict.kind === "holds" ? invariants.filter(unseen) : [],
    starved: explainer ? starvation(outcome, path, fairness, explainer) : new Map(),
  };
}

function verdictKind({ outcome, path }: Searched): Verdict["kind"] {
  return path ? "violated" : verdictWithoutFinding(outcome).kind;
}

/** Says whether starvation alone is to blame, as far as a short fair search can tell. */
async function fairnessHint(
  setting: ClaimSetting,
  check: ClaimCheck,
  options: ExplicitOptions,
  found: Attempt,
): Promise<string[]> {
  const maxStates = adviceStates(found);
  for (const [fairness, starved] of found.starved) {
    const fairOptions: ExplicitOptions = { ...forAdvice(options), fairness, store: "exact" };
    const kind = await searchProduct(setting, check, fairOptions, verdictKind, maxStates);
    if (kind === "holds")
      return [`It fails only because a process is starved, here ${starved}: it holds with --fair ${fairness}.`];
    if (kind === "inconclusive")
      return [`This cycle starves ${starved}. To leave out such runs, use --fair ${fairness}.`];
  }
  return [];
}

/** The claim may have stopped following a run before its premise came, so the system is asked on its own. */
async function isVacuous(
  setting: ClaimSetting,
  { check, span }: ClaimCheck,
  options: ExplicitOptions,
  found: Attempt,
): Promise<boolean> {
  if (found.unrefuted.length === 0) return false;
  const checks = found.unrefuted.map(
    (invariant) => ({ kind: "invariant", check, span, invariant, premises: [] }) as const,
  );
  const { results } = await within(supervisorOf(options).limits, () =>
    checkSafety(setting.experience, checks, forAdvice(options), adviceStates(found)),
  );
  return results.some(({ verdict }) => verdict.kind === "holds");
}

/**
 * Fairness only takes runs away, and it weakens partial-order reduction. So a search without it goes first, and
 * settles the check unless it finds a cycle.
 */
async function decide(setting: ClaimSetting, check: ClaimCheck, options: ExplicitOptions): Promise<Attempt> {
  const { fairness = "none", reduce = true, store = "exact" } = options;
  if (fairness !== "none" && reduce && store === "exact") {
    const settled = await searchProduct(setting, check, { ...options, fairness: "none" }, (searched) =>
      searched.path?.cycleStart === undefined ? explained(check, searched) : undefined,
    );
    if (settled) return settled;
  }
  return searchProduct(setting, check, options, (searched) => explained(check, searched));
}

export async function checkClaim(
  setting: ClaimSetting,
  check: ClaimCheck,
  options: ExplicitOptions,
): Promise<Verification> {
  const found = await decide(setting, check, options);
  const { results, warnings } = found.verification;
  // The advice takes searches of its own, for which the verdict need not wait.
  if (results[0].verdict.kind !== "inconclusive") supervisorOf(options).report(found.verification);
  const notes = [...results[0].notes, ...(await fairnessHint(setting, check, options, found))];
  const vacuity = (await isVacuous(setting, check, options, found)) ? [vacuityWarning(check.check, check.span)] : [];
  return { results: [{ ...results[0], notes }], warnings: [...warnings, ...vacuity] };
}
