import { grouped } from "../base/grouped";
import { createStepper } from "../compile/stepper/stepper";
import type { Move, Run, Stepper } from "../compile/stepper/types";
import type { Listing } from "../engines/explicit/listing";
import type { CheckResult } from "../engines/result";
import type { Model } from "../ir/model";
import { isFailure, movesOf } from "../trace/choices";
import { confirmViolation } from "../trace/confirm/confirm";
import { planCheck } from "./checks";
import type { VerifyOptions } from "./options";
import { verifyModel } from "./verify";

/** The search for more may store this many states, and this multiple of those that it took to find the first. */
const EFFORT = { states: 500_000, timesFirst: 2 };
/** For each run that is wanted, this many are looked at: lassos, failures of one statement, or other states. */
const CANDIDATES = { lassos: 16, failures: 64, states: 512 };

/**
 * Lists the violations of a check that is known to have one. The search is unreduced, since a reduction keeps only
 * one violation for sure. True if it has listed them all.
 */
export async function listViolations(
  model: Model,
  check: string,
  options: VerifyOptions,
  listing: Listing,
): Promise<boolean> {
  const { results } = await verifyModel(model, {
    ...{ ...options, checks: [check], listing, onViolation: undefined },
    ...{ engine: "explicit", store: "exact", reduce: false, workers: 1 },
  });
  return results[0].verdict.kind === "holds";
}

/** Where a run ends, and the statements that it needs: for a lasso, those of its cycle. Processes of one type are alike. */
interface Outline {
  readonly ending: string;
  readonly statements: ReadonlySet<string>;
}

const CYCLE = "cycle";

function outlineOf(stepper: Stepper, check: string, run: Run): Outline {
  const start = stepper.initial();
  const { cycleStart = Infinity, choices } = run;
  const statements = new Set<string>();
  let [last, index]: [Move | undefined, number] = [undefined, 0];
  for (last of isFailure(start) ? [] : movesOf(stepper, start, run)) {
    if (index++ === cycleStart) statements.clear();
    for (const { type, transition } of last.partner ? [last, last.partner] : [last])
      statements.add(`${type.name} ${transition.id}`);
  }
  if (cycleStart < choices.length) return { ending: CYCLE, statements };
  if (last && check === "assertions") return { ending: `${last.type.name} ${last.transition.id}`, statements };
  if (!last?.next || (check !== "deadlock" && cycleStart > choices.length)) return { ending: "", statements };
  const waiting = stepper
    .snapshot(last.next)
    .processes.filter(({ type, location }) => !type.locations[location].validEnd);
  return {
    ending: [...new Set(waiting.map(({ type, location }) => `${type.name} at ${location}`))].sort().join(),
    statements,
  };
}

function includes(outline: Outline, other: Outline): boolean {
  return [...other.statements].every((statement) => outline.statements.has(statement));
}

/** The first run may have idle steps of its own. But a cycle within a cycle is another way to get stuck. */
function repeats(run: Outline, earlier: Outline): boolean {
  return run.ending === earlier.ending && (includes(run, earlier) || (run.ending !== CYCLE && includes(earlier, run)));
}

/**
 * A violation, followed by others up to `count` in all. Each ends elsewhere than the earlier ones, or does without one
 * of their statements: another order, another process of the same type, or further steps make no new counterexample.
 */
export async function counterexamplesOf(
  model: Model,
  first: CheckResult,
  count: number,
  options: VerifyOptions,
): Promise<CheckResult[]> {
  const { check, verdict } = first;
  if (verdict.kind !== "violated") return [first];
  const noted = (note: string): CheckResult => ({ ...first, notes: [...first.notes, note] });
  if (model.net || /ctl|refinement/.test(planCheck(model, check, options.refinement).kind))
    return [noted("Only one counterexample is sought for CTL, refinement and nets.")];

  const stepper = createStepper(model);
  const isCyclic = verdict.run.cycleStart !== undefined;
  const most = count * CANDIDATES[isCyclic ? "lassos" : check === "assertions" ? "failures" : "states"];
  const firstRun = verdict.run;
  const outlines: Outline[] = [];
  const runs: Run[] = [];
  function consider(run: Run): void {
    if (outlines.length === 0) outlines.push(outlineOf(stepper, check, firstRun));
    const outline = outlineOf(stepper, check, run);
    const twin = outlines.findIndex((earlier) => repeats(outline, earlier));
    if (twin >= 0 && includes(outlines[twin], outline)) outlines[twin] = outline;
    if (twin >= 0 || !isConfirmed(model, check, run, options)) return;
    outlines.push(outline);
    runs.push(run);
  }
  await listViolations(model, check, options, {
    isCyclic,
    maxStates: EFFORT.states + EFFORT.timesFirst * (first.engine === "explicit" ? first.states : 0),
    begin() {
      const seen: number[] = [];
      return ({ place, run }) => {
        seen[place] = (seen[place] ?? 0) + 1;
        if (seen[place] <= most) consider(run());
        return runs.length + 1 < count && (check === "assertions" || seen[place] < most);
      };
    },
  });
  const found = `${grouped(runs.length + 1)} of the ${grouped(count)} counterexamples that were asked for`;
  return [
    runs.length + 1 < count ? noted(`Found ${found}; no other run that was tried really differs.`) : first,
    ...runs.map((run, index): CheckResult => {
      return { ...first, verdict: { kind: "violated", run }, counterexample: index + 2, notes: [] };
    }),
  ];
}

/** A listing may come before the search has met all the processes that have fair steps, and so be unfair to one. */
export function isConfirmed(model: Model, check: string, run: Run, { fairness = "none" }: VerifyOptions): boolean {
  const confirmation = confirmViolation(model, check, fairness, run);
  if (confirmation.kind === "rejected" && !model.fairSteps)
    throw new Error(`a counterexample to ${check} is wrong: ${confirmation.reason}`);
  return confirmation.kind !== "rejected";
}
