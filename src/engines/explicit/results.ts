import { Status } from "../../machine/machine";
import { type CheckResult, type InconclusiveReason, unconfirmed, type Verdict } from "../result";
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
    case "sampled":
      return { kind: "inconclusive", reason: "skipped" };
    case "out-of-memory":
      return { kind: "inconclusive", reason: "memory-limit" };
    case "thread-died":
      return { kind: "inconclusive", reason: "thread-died" };
    case "stopped":
      return { kind: "inconclusive", reason: end.reason };
  }
}

function isLimit(reason: InconclusiveReason): boolean {
  return reason === "time-limit" || reason === "memory-limit" || reason === "cancelled";
}

export function resultOf(
  check: string,
  verdict: Verdict,
  outcome: Outcome<unknown>,
  notes: readonly string[],
  goal: number = Status.ClaimEnded,
): CheckResult {
  const { statistics, seconds, compiled, end } = outcome;
  const { states, transitions, depth, statusSeen } = statistics;
  const all = [...notes, ...(outcome.notes ?? [])];
  if (compiled.machine.stubbornSets) all.push("Stubborn sets left out the steps that cannot change the verdict.");
  if (end.kind === "thread-died") all.push(`A worker thread died: ${end.reason}`);
  if (verdict.kind === "inconclusive" && isLimit(verdict.reason)) all.push(...outcome.cause());
  if (verdict.kind === "holds" && statusSeen & Status.RunTimeError) {
    all.push("Some runs stop at a run-time error, which the check 'assertions' shows.");
  }
  const [bytes, stateBytes] = [statistics.bytes + compiled.bytes(), compiled.stateBytes()];
  const result = { check, verdict, states, transitions, depth, bytes, stateBytes, seconds, notes: all };
  if (verdict.kind === "inconclusive" && outcome.unexplained?.has(goal)) return unconfirmed(result, verdict.reason);
  return isExhaustive(outcome) ? { ...result, exactStates: String(states) } : result;
}

/** A search also ends as complete once it has found all that it looks for. */
function isExhaustive({ end, findings, goals }: Outcome<unknown>): boolean {
  return end.kind === "complete" && findings.size < goals;
}
