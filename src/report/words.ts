/** Wording that all formats share. */

import { counted, grouped } from "../base/grouped";
import type { LimitReason } from "../base/limits";
import { baseName } from "../base/span";
import type { InconclusiveReason, Proof } from "../engines/result";
import { MAX_PROCESSES } from "../ir/model";
import type { Coverage, CoverageRange } from "../machine/search";
import type { RandomRunsResult, Simulation, SimulationEnd } from "../trace/simulate/simulate";
import type { NamedValue, ProcessId, Statement, Trace, TraceStep, Wait } from "../trace/trace";
import type { Result } from "./report";

export function assignments(values: readonly NamedValue[]): string {
  return values.map(({ name, value }) => `${name} = ${value}`).join(", ");
}

/** A `printf` is told by its output, which says more than its format. */
export function stepText({ text, output }: TraceStep): string {
  return output === undefined ? text : `prints "${output.trimEnd()}"`;
}

export function processKey({ pid, process }: ProcessId): string {
  return `${pid} ${process}`;
}

export function labeller({ processes }: Trace): (id: ProcessId) => string {
  const labels = new Map(processes.map((process) => [processKey(process), process.label]));
  return (id) => labels.get(processKey(id)) ?? id.process;
}

const WAIT_WORDS: Readonly<Record<Wait["status"], string>> = {
  blocked: "waits for",
  resting: "is at a valid end, ready for",
  "passed-over": "never gets its turn for",
};

const CAUSE_WORDS: Readonly<Record<NonNullable<Wait["cause"]>, string>> = {
  provided: "held by its provided clause at",
  "process-limit": `held by the limit of ${MAX_PROCESSES} processes at`,
};

function waitWords({ status, cause }: Wait): string {
  if (!cause) return WAIT_WORDS[status];
  return `is ${status === "resting" ? "at a valid end, " : ""}${CAUSE_WORDS[cause]}`;
}

/** Whether a condition says no more than the values beside it do, unlike one such as `P@label`. */
export function isEvident(condition: string, values: readonly NamedValue[]): boolean {
  return !condition.includes("@") && values.some(({ name }) => condition.includes(name));
}

/** The sentences after an explanation's summary, apart from the waiting processes. */
export function findings(trace: Trace): string[] {
  return [...finalValues(trace), ...(trace.limit ? [shortfall(trace, trace.limit)] : [])];
}

const LIMITS: Readonly<Record<LimitReason, string>> = {
  "time-limit": "The time limit",
  "memory-limit": "The memory limit",
  cancelled: "An interruption",
};

function shortfall({ steps, length }: Trace, limit: LimitReason): string {
  if (steps.length === 0) return `${LIMITS[limit]} stopped the description of the run.`;
  if (steps.at(-1)?.index !== length - 1) return `${LIMITS[limit]} stopped the description of the run before its end.`;
  return `${LIMITS[limit]} allowed only part of the run's ${counted(length, "step")} to be kept.`;
}

function finalValues({ explanation: { atoms, values }, cycleStart, length }: Trace): string[] {
  const sentence = (opening: string, parts: readonly string[]): string[] =>
    parts.length > 0 ? [`${opening} ${parts.join(", ")}`] : [];
  const condition = ({ name, value }: NamedValue): string => `${name} is ${value}`;
  const assigned = values.map((value) => assignments([value]));
  if (cycleStart !== null && cycleStart < length) {
    return [...sentence("In the cycle:", atoms.map(condition)), ...sentence("After each lap:", assigned)];
  }
  return sentence("At the end:", [...assigned, ...atoms.filter(({ name }) => !isEvident(name, values)).map(condition)]);
}

/** The line, with its file's name only if there are several files. */
export function placeNamer(statements: readonly Statement[]): (statement: Statement) => string {
  const hasOneFile = statements.every(({ file }) => file === statements[0].file);
  return ({ file, line }) => (hasOneFile ? String(line) : `${baseName(file)}:${line}`);
}

const MAX_WAITS = 16;
const MAX_LISTED = 8;

function capped(items: readonly string[], separator: string): string {
  const more = items.length - MAX_LISTED;
  return more > 1 ? `${items.slice(0, MAX_LISTED).join(separator)} and ${grouped(more)} more` : items.join(separator);
}

/** One sentence for each process that stands still, with those that cause the trouble first. */
export function waitSentences(trace: Trace, maxWaits = MAX_WAITS): string[] {
  const { waiting } = trace.explanation;
  const labelOf = labeller(trace);
  const placeOf = placeNamer([...waiting, ...trace.steps.slice(0, 1)]);
  const rank = ({ status, cause }: Wait): number => (status === "resting" ? 2 : Number(cause !== "process-limit"));
  const sentences = waiting
    .toSorted((a, b) => rank(a) - rank(b))
    .map((wait) => {
      const place = placeOf(wait).replace(/^\d+$/, "line $&");
      const assigned = wait.values.map((value) => assignments([value]));
      const values = assigned.length > 0 ? `, where ${capped(assigned, ", ")}` : "";
      return `${labelOf(wait)} ${waitWords(wait)} ${capped(wait.options, " or ")} (${place})${values}`;
    });
  const more = waiting.length - maxWaits;
  return more > 1 ? [...sentences.slice(0, maxWaits), `and ${more} more, which --json lists`] : sentences;
}

export const REASONS: Readonly<Record<InconclusiveReason, string>> = {
  "time-limit": "the time limit was reached",
  "memory-limit": "the memory limit was reached",
  cancelled: "the search was cancelled",
  "lossy-store": "nothing was found, but this store can miss states",
  "thread-died": "a search thread died",
  "formula-too-large": "the formula is too large to translate",
  "endless-claim": "the never claim can loop for ever inside an atomic sequence",
  unbounded: "the net is unbounded, so no search can be complete",
  "too-many-tokens": "the tokens in a place vary by more than a search can count",
  unsupported: "this engine cannot take the check",
  skipped: "the search stopped at another check's violation",
};

function coverageText(coverage: Coverage): string {
  return coverage.store === "compact"
    ? `chance of a missed state: ${coverage.omissionProbability.toPrecision(2)}`
    : `estimated coverage: ${rangeText(coverage.estimatedCoverage)}`;
}

function rangeText({ low, high, saturated }: CoverageRange): string {
  const scale = high > 0.99 ? 100 : 1;
  const from = Math.floor(100 * low * scale) / scale;
  const to = Math.ceil(100 * high * scale) / scale;
  if (saturated) return `below ${to}%, perhaps far below, as the table is full`;
  return from === to ? `about ${to}%` : `${from}% to ${to}%`;
}

const MAX_PROOF_LINES = 12;

function firstLines(lines: readonly string[]): string[] {
  const more = lines.length - MAX_PROOF_LINES;
  return more > 1 ? [...lines.slice(0, MAX_PROOF_LINES), `and ${more} more, which --json lists`] : [...lines];
}

function proofLines({ invariant, induction, refinements }: Proof): string[] {
  const rounds = refinements.map(
    ({ steps, predicates }, round) =>
      `Round ${round + 1}: a spurious run of ${counted(steps, "step")} gave ${capped(predicates, ", ")}`,
  );
  const method = induction > 0 ? `induction over ${counted(induction, "step")}` : "induction";
  const heading = invariant.length > 0 ? `Proved by ${method}, with this invariant:` : `Proved by ${method} alone.`;
  return [...firstLines(rounds), heading, ...firstLines(invariant).map((fact) => `• ${fact}`)];
}

/** Why a result is inconclusive or how it was proved, and its notes. */
export function remarks(result: Result): string[] {
  if (result.verdict === "violated" && result.trail) return [...result.notes, `saved as ${result.trail}`];
  if (result.verdict !== "inconclusive") return [...result.notes, ...(result.proof ? proofLines(result.proof) : [])];
  const coverage = result.coverage ? ` (${coverageText(result.coverage)})` : "";
  return [REASONS[result.reason] + coverage, ...result.notes];
}

const SIMULATION_ENDS: Readonly<Record<SimulationEnd, string>> = {
  finished: "The run reached a valid end",
  "cut-off": "The run was cut off",
  failure: "The run failed",
  deadlock: "The run reached a deadlock",
};

export function simulationOutcome({ end, trace, seed }: Simulation): string {
  return `${SIMULATION_ENDS[end]} after ${counted(trace.length, "step")} (seed ${seed}).`;
}

export function randomRunsOutcome(result: RandomRunsResult): string {
  const { runs, steps, cutOff, checks, seed } = result;
  if ("trace" in result)
    return `Run ${grouped(runs)} violated ${result.check} after ${counted(result.trace.length, "step")} (seed ${seed}).`;
  const cut = cutOff > 0 ? `, ${grouped(cutOff)} cut off` : "";
  const stop = result.reason ? ` Then ${REASONS[result.reason]}.` : "";
  return `No violation of ${checks.join(", ") || "any check"} in ${counted(runs, "run")} (${counted(steps, "step")}${cut}, seed ${seed}).${stop}`;
}
