import { Interrupted, throwIfReached, withGrace, within } from "../../base/limits";
import type { Model } from "../../ir/model";
import { MAX_INVARIANTS } from "../../machine/machine";
import { mayRunOutOfPids } from "../../por/ample/anonymity";
import { type Check, isSafety, type SafetyCheck } from "../check";
import type { Engine, Problem, Supervisor } from "../engine";
import { unsearched, type Verification } from "../result";
import { checkClaim } from "./claim-checks";
import { claimCheckOf } from "./claim-plan";
import { checkCtl } from "./ctl-checks";
import { Experience } from "./experience";
import type { ExplicitOptions, SearchOptions } from "./options";
import { checkRefinement } from "./refinement-check";
import { checkSafety } from "./safety-checks";

/** Lists the states one by one. It takes every check. */
export function explicitEngine(options: SearchOptions): Engine {
  return {
    name: "explicit",
    obstacle: () => undefined,
    decide: (problem, supervisor) => decide(problem, supervisor, options),
  };
}

/** As many safety checks as fit share a search. */
function safetyPasses(checks: readonly Check[]): SafetyCheck[][] {
  const passes = [checks.filter(isSafety).filter(({ kind }) => kind !== "invariant")];
  for (const [index, invariant] of checks.filter((check) => check.kind === "invariant").entries()) {
    passes[Math.floor(index / MAX_INVARIANTS)] ??= [];
    passes[Math.floor(index / MAX_INVARIANTS)].push(invariant);
  }
  return passes;
}

/** Only a search that is to prove something has a use for the model without its limit on pids. */
function hasPidLimit(model: Model, checks: readonly SafetyCheck[], options: ExplicitOptions): boolean {
  const { reduce, listing, randomRuns, store = "exact" } = options;
  const observed = checks.flatMap((check) => (check.kind === "invariant" ? [check.invariant, ...check.premises] : []));
  return (
    reduce !== false &&
    !listing &&
    !randomRuns &&
    store === "exact" &&
    mayRunOutOfPids(model, { observed, fair: false })
  );
}

/** The safety checks first, then a search for each claim, and one for all CTL formulas. */
async function decide(problem: Problem, supervisor: Supervisor, search: SearchOptions): Promise<void> {
  const { model, checks, fairness, reduce } = problem;
  const { limits, maxBytes } = supervisor;
  const options: ExplicitOptions = {
    ...{ ...search, fairness, reduce, maxBytes },
    supervisor: { ...supervisor, explainingLimits: withGrace(limits) },
  };
  const experience = new Experience(model);

  /** Does the work for those of the checks that are still wanted. A limit that ends it may spare the next. */
  async function attend<Item extends { readonly check: string }>(
    items: readonly Item[],
    work: (wanted: readonly Item[]) => Promise<Verification | undefined>,
  ): Promise<void> {
    const wanted = items.filter(({ check }) => supervisor.isWanted(check));
    if (wanted.length === 0) return;
    try {
      throwIfReached(limits);
      const verification = await within(limits, () => work(wanted));
      if (verification) supervisor.report(verification);
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      supervisor.report({ results: wanted.map(({ check }) => unsearched(check, error.reason)), warnings: [] });
    }
  }

  for (const pass of safetyPasses(checks)) {
    await attend(pass, async (wanted) => {
      if (!hasPidLimit(model, wanted, options)) return checkSafety(experience, wanted, options);
      return (await import("./pid-limit/checks")).checkAroundPidLimit(experience, wanted, options);
    });
  }
  const linear = checks.filter((check) => check.kind === "ltl" || check.kind === "never");
  await attend(linear, async (wanted) => {
    const planned = wanted.map((check) => claimCheckOf(model, check));
    supervisor.report({ results: planned.filter((check) => "verdict" in check), warnings: [] });
    const claims = planned.filter((check) => "body" in check);
    for (const claim of claims) await attend([claim], () => checkClaim(experience, claim, options));
    return undefined;
  });
  const censuses = checks.filter((check) => check.kind === "census");
  await attend(censuses, async ([{ check }]) => (await import("./census")).takeCensus(model, check, options));
  const refinements = checks.filter((check) => check.kind === "refinement");
  await attend(refinements, ([{ refinement }]) => checkRefinement(experience, refinement, options));
  const branching = checks.filter((check) => check.kind === "ctl");
  await attend(branching, (wanted) => checkCtl(experience, wanted, options));
}
