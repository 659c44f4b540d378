/** The outcome of a command as plain data. It is what `--json` prints, and every other format is made from it. */

import type { Diagnostic } from "../base/diagnostic";
import type { LimitReason } from "../base/limits";
import { type Position, statementPosition } from "../base/span";
import type { Run } from "../compile/stepper/types";
import {
  type CheckResult,
  type InconclusiveReason,
  resultName,
  unsearched,
  type Verification,
} from "../engines/result";
import type { Model } from "../ir/model";
import type { Coverage } from "../machine/search";
import type { Allowance } from "../trace/allowance";
import { buildTraces } from "../trace/build";
import type { Trace } from "../trace/trace";

export interface Report {
  readonly results: readonly Result[];
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
  /** Statements that no run executes, for each model whose search was complete. */
  readonly unreached: readonly Unreached[];
  readonly shard?: Shard;
}

/** Which part of a swarm made a report. */
export interface Shard {
  readonly index: number;
  readonly count: number;
  /** Equal for shards that check the same text with the same macros, formulas and fairness. */
  readonly question: string;
}

export type Result = Omit<CheckResult, "verdict"> & {
  /** The path of the model's main file. */
  readonly model: string;
} & (
    | { readonly verdict: "holds"; readonly witness?: Trace }
    | { readonly verdict: "violated"; readonly trace: Trace; readonly trail?: string }
    | { readonly verdict: "inconclusive"; readonly reason: InconclusiveReason; readonly coverage?: Coverage }
  );

export interface Unreached extends Position {
  readonly model: string;
  readonly process: string;
  readonly text: string;
}

export interface ReportOptions extends Allowance {
  /** See `TraceOptions.maxSteps`. By default traces are complete. */
  readonly maxSteps?: number;
  /** By `resultName`, the file in which its counterexample was saved. */
  readonly trails?: ReadonlyMap<string, string>;
  /** Traces that have been built with these options. New ones are added. */
  readonly known?: Map<Run, Trace>;
}

export const EMPTY_REPORT: Report = { results: [], errors: [], warnings: [], unreached: [] };

export function buildReport(model: Model, verification: Verification, options: ReportOptions = {}): Report {
  const { path } = model.files[0];
  const requests = verification.results.flatMap((result) => {
    const { check, verdict } = result;
    if (verdict.kind === "inconclusive") return [];
    const run = verdict.kind === "violated" ? verdict.run : verdict.witness;
    return run ? [{ result, run, check, maxSteps: options.maxSteps, account: verdict.account }] : [];
  });
  const { known = new Map<Run, Trace>() } = options;
  const fresh = requests.filter(({ run }) => !known.has(run));
  for (const [index, trace] of buildTraces(model, fresh, options).entries()) known.set(fresh[index].run, trace);
  const traces = new Map(requests.map(({ result, run }) => [result, known.get(run)]));
  return {
    results: verification.results.map((result) =>
      buildResult(path, result, traces.get(result), options.trails?.get(resultName(result))),
    ),
    errors: [],
    warnings: verification.warnings,
    unreached: (verification.unreached ?? []).map(({ process, span, text }) => ({
      model: path,
      process,
      ...statementPosition(span),
      text,
    })),
  };
}

/** For a model that a limit did not leave the time or the memory to load. */
export function unreadReport(model: string, checks: readonly string[], reason: LimitReason): Report {
  const notes = ["The model had not yet been read."];
  return { ...EMPTY_REPORT, results: checks.map((check) => buildResult(model, unsearched(check, reason, notes))) };
}

function buildResult(
  model: string,
  { check, verdict, ...figures }: CheckResult,
  trace?: Trace,
  trail?: string,
): Result {
  const subject = { model, check };
  if (verdict.kind === "inconclusive")
    return { ...subject, verdict: "inconclusive", reason: verdict.reason, coverage: verdict.coverage, ...figures };
  if (verdict.kind === "holds") return { ...subject, verdict: "holds", ...figures, ...(trace && { witness: trace }) };
  if (!trace) throw new Error(`the violation of ${check} has no trace`);
  return { ...subject, verdict: "violated", ...figures, trail, trace };
}

export function mergeReports(reports: readonly Report[]): Report {
  return {
    results: reports.flatMap(({ results }) => results),
    errors: reports.flatMap(({ errors }) => errors),
    warnings: reports.flatMap(({ warnings }) => warnings),
    unreached: reports.flatMap(({ unreached }) => unreached),
  };
}

/** The counterexample or the witness. */
export function traceOf(result: Result): Trace | undefined {
  if (result.verdict === "inconclusive") return undefined;
  return result.verdict === "violated" ? result.trace : result.witness;
}

/** One result for each check, however many counterexamples it has. */
export function checksIn(results: readonly Result[]): Result[] {
  return results.filter(({ counterexample }) => !counterexample);
}
