import { type Diagnostic, diagnostic } from "../../base/diagnostic";
import type { Span } from "../../base/span";
import type { Expression } from "../../ir/expression";
import { Status } from "../../machine/machine";
import type { CheckResult, InconclusiveReason, Verdict } from "../../verify/options";
import type { Outcome } from "./session";

/** The verdict on a check for which the search found nothing. */
export function verdictWithoutFinding({ end, statistics }: Outcome<unknown>): Verdict {
  switch (end.kind) {
    case "complete":
      return statistics.statusSeen & Status.ClaimDiverged
        ? { kind: "inconclusive", reason: "endless-claim" }
        : { kind: "holds" };
    case "lossy":
      return { kind: "inconclusive", reason: "lossy-store", coverage: end.coverage };
    case "out-of-memory":
      return { kind: "inconclusive", reason: "memory-limit" };
    case "thread-died":
      return { kind: "inconclusive", reason: "thread-died" };
    case "stopped":
      return { kind: "inconclusive", reason: end.reason };
  }
}

export function resultOf(
  check: string,
  verdict: Verdict,
  outcome: Outcome<unknown>,
  notes: readonly string[],
): CheckResult {
  const { statistics, seconds, machine, end } = outcome;
  const { states, transitions, depth, bytes, statusSeen } = statistics;
  const all = [...notes];
  if (end.kind === "thread-died") all.push(`A worker thread died: ${end.reason}`);
  if (verdict.kind === "holds" && statusSeen & Status.RunTimeError) {
    all.push("Some runs stop at a run-time error, which the check 'assertions' shows.");
  }
  return { check, verdict, states, transitions, depth, bytes, stateBytes: 4 * machine.code.words, seconds, notes: all };
}

export function unsearched(check: string, reason: InconclusiveReason, notes: readonly string[] = []): CheckResult {
  const verdict = { kind: "inconclusive", reason } as const;
  return { check, verdict, states: 0, transitions: 0, depth: 0, bytes: 0, stateBytes: 0, seconds: 0, notes };
}

export function vacuityWarning(check: string, span: Span): Diagnostic {
  return diagnostic(span, `the premise of an implication in ${check} is never true, so that part holds vacuously`);
}

export function blockedRunWarnings({ context }: Outcome<unknown>): Diagnostic[] {
  return context.system.model.processTypes.flatMap(({ transitions }, type) =>
    transitions
      .filter((transition) => context.options.coverage?.has(type, transition, "blocked"))
      .map(({ span }) => diagnostic(span, "this run blocks when 255 processes are alive")),
  );
}

export function atomExpressions(atoms: readonly { readonly expression: Expression }[]): Expression[] {
  return atoms.map(({ expression }) => expression);
}
