/** pan's report. Scripts cut these lines by field, so the words and the spacing are SPIN's. */

import { version } from "../../../package.json";
import { statementPosition } from "../../base/span";
import type { Run } from "../../compile/stepper/types";
import type { CheckResult, Verification } from "../../engines/result";
import type { Model } from "../../ir/model";
import { remarks } from "../../report/words";
import { errorText } from "./errors";
import type { PanOptions } from "./pan-options";
import type { Plan } from "./plan";

export const VERSION_LINE = `Spin Version 6.5.2 -- as played by Whorl ${version}`;

export interface PanError {
  readonly check: string;
  readonly run: Run;
}

export interface PanErrors {
  /** The first of them. */
  readonly shown: readonly PanError[];
  readonly count: number;
  /** False if the search for further errors stopped short. */
  readonly isWhole: boolean;
}

export interface PanOutcome {
  readonly errors: PanErrors;
  readonly verification: Verification;
  /** For each error, the trail that was written for it, if one was. */
  readonly trails: readonly (string | undefined)[];
  readonly seconds: number;
}

export function firstError({ results }: Verification): PanErrors {
  const shown = results
    .flatMap(({ check, verdict }) => (verdict.kind === "violated" ? [{ check, run: verdict.run }] : []))
    .slice(0, 1);
  return { shown, count: shown.length, isWhole: true };
}

function scopeLines({ checks, claim }: Plan, options: PanOptions): string[] {
  const isProgress = checks.includes("progress");
  const claimName = claim?.name ?? (isProgress ? ":np_:" : undefined);
  const noClaim = options.noClaim ? "- (not selected)" : "- (none specified)";
  const fairness = `+ (fairness ${options.fair ? "enabled" : "disabled"})`;
  const cycles = (): string => {
    if (isProgress) return `non-progress cycles \t${fairness}`;
    if (claim || options.acceptance) return `acceptance   cycles \t${fairness}`;
    return options.safety ? "cycle checks       \t- (disabled by -DSAFETY)" : "acceptance   cycles \t- (not selected)";
  };
  const noEndStates = `- (disabled by ${claimName ? "never claim" : "-E flag"})`;
  return [
    `${options.bitstate ? "Bit" : "Full"} statespace search for:`,
    `\tnever claim         \t${claimName ? `+ (${claimName})` : noClaim}`,
    `\tassertion violations\t${options.noAssertions ? "- (disabled by -A flag)" : "+"}`,
    `\t${cycles()}`,
    `\tinvalid end states\t${checks.includes("deadlock") ? "+" : noEndStates}`,
  ];
}

/** Of the searches that stand for pan's one, the largest gives the figures. */
function figureLines(results: readonly CheckResult[], errors: readonly PanError[], errorCount: number): string[] {
  const { states, transitions, stateBytes } = results.reduce((a, b) => (b.states >= a.states ? b : a));
  const depth = Math.max(...results.map((result) => result.depth), ...errors.map(({ run }) => run.choices.length));
  // pan counts the arrival at the initial state as a transition.
  const matched = Math.max(0, transitions + 1 - states);
  const megabytes = Math.max(...results.map(({ bytes }) => bytes)) / 2 ** 20;
  return [
    `State-vector ${stateBytes} byte, depth reached ${depth}, errors: ${errorCount}`,
    `${String(states).padStart(9)} states, stored`,
    `${String(matched).padStart(9)} states, matched`,
    `${String(states + matched).padStart(9)} transitions (= stored+matched)`,
    "",
    "Stats on memory usage (in Megabytes):",
    `${megabytes.toFixed(3).padStart(9)}\ttotal actual memory usage`,
  ];
}

function unreachedLines({ processTypes }: Model, unreached: NonNullable<Verification["unreached"]>): string[] {
  const spans = new Set(unreached.map(({ span }) => span));
  return processTypes.flatMap(({ name, transitions }) => {
    const own = new Set(unreached.filter(({ process }) => process === name).map(({ text }) => text));
    const lines = transitions
      .filter(({ span, text }) => spans.has(span) && own.has(text))
      .map(({ id, span, text }) => {
        const { file, line } = statementPosition(span);
        return `\t${file}:${line}, state ${id + 1}, "${text}"`;
      });
    const heading = name === "init" ? "unreached in init" : `unreached in proctype ${name}`;
    return [heading, ...lines, `\t(${lines.length} of ${transitions.length} states)`];
  });
}

function reasonOf({ verdict, ...figures }: CheckResult): string | undefined {
  if (verdict.kind !== "inconclusive" || verdict.reason === "skipped") return undefined;
  return remarks({ ...figures, ...verdict, verdict: "inconclusive", model: "" })[0];
}

export function panReportLines(plan: Plan, options: PanOptions, outcome: PanOutcome): string[] {
  const { verification, trails, seconds } = outcome;
  const { results, unreached } = verification;
  const { shown: errors, count, isWhole } = outcome.errors;
  const reasons = new Set(results.flatMap((result) => reasonOf(result) ?? []));
  const isComplete =
    count < plan.errorLimit && isWhole && results.every(({ verdict }) => verdict.kind !== "inconclusive");
  // Scripts take "errors: 0" for a proof, so a search that was cut short counts as an error, as under pan's -b.
  const wasCut = results.some(({ verdict }) => verdict.kind === "inconclusive" && verdict.reason !== "lossy-store");
  const notes = new Set(results.flatMap((result) => result.notes.map((note) => note.replace("--fair weak", "-f"))));
  if (!isWhole && count < plan.errorLimit) notes.add("There may be more errors than were counted.");
  if (count > errors.length) notes.add(`Only the first ${errors.length} errors are shown.`);
  return [
    ...plan.warnings.map((warning) => `warning: ${warning}`),
    ...(plan.claim?.property.kind === "ltl" ? [`pan: ltl formula ${plan.claim.name}`] : []),
    ...errors.flatMap(({ check, run }, index) => [
      `pan:${index + 1}: ${errorText(plan.model, check, run)} (at depth ${run.cycleStart ?? run.choices.length})`,
      ...(trails[index] === undefined ? [] : [`pan: wrote ${trails[index]}`]),
    ]),
    ...[...reasons].map((reason) => `pan: inconclusive: ${reason}`),
    ...[...notes].map((note) => `hint: ${note}`),
    "",
    `(${VERSION_LINE})`,
    ...(isComplete ? [] : ["Warning: Search not completed"]),
    "",
    ...scopeLines(plan, options),
    "",
    ...figureLines(results, errors, count || Number(wasCut)),
    "",
    ...(isComplete && unreached && !options.noUnreached ? [...unreachedLines(plan.model, unreached), ""] : []),
    `pan: elapsed time ${Number(seconds.toFixed(2))} seconds`,
  ];
}
