/** Wording that all formats share. */

import type { Coverage } from "../machine/search";
import type { NamedValue, ProcessId, Trace, Wait } from "../trace/trace";
import type { InconclusiveReason } from "../verify/options";
import type { Result } from "./report";

/** Groups digits by hand: loading a locale would slow every start. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function assignments(values: readonly NamedValue[]): string {
  return values.map(({ name, value }) => `${name} = ${value}`).join(", ");
}

export function processKey({ pid, process }: ProcessId): string {
  return `${pid} ${process}`;
}

export function labeller({ processes }: Trace): (id: ProcessId) => string {
  const labels = new Map(processes.map((process) => [processKey(process), process.label]));
  return (id) => labels.get(processKey(id)) ?? id.process;
}

export const WAIT_WORDS: Readonly<Record<Wait["status"], string>> = {
  blocked: "waits for",
  resting: "rests at an end label, before",
  "passed-over": "could move but never does, before",
};

/** The sentences after an explanation's summary, apart from the waiting processes. */
export function findings({ explanation: { atoms, values }, cycleStart, length }: Trace): string[] {
  const repeats = cycleStart !== null && cycleStart < length;
  const shown = new Set(values.map(({ name }) => name));
  const conditions = atoms.filter(({ name }) => repeats || !shown.has(name));
  const conditionText = conditions.map(({ name, value }) => `${name} is ${value}`).join(", ");
  const [whenAtoms, whenValues] = repeats ? ["In the cycle:", "After each lap:"] : ["At the end:", "Values:"];
  return [
    ...(conditions.length > 0 ? [`${whenAtoms} ${conditionText}`] : []),
    ...(values.length > 0 ? [`${whenValues} ${assignments(values)}`] : []),
  ];
}

export const CYCLE_WORDS = "cycle: these steps repeat for ever";
export const STOP_WORDS = "the run stops here, and stays in this state for ever";

const REASONS: Readonly<Record<InconclusiveReason, string>> = {
  "time-limit": "the time limit was reached",
  "memory-limit": "the memory limit was reached",
  cancelled: "the search was cancelled",
  "lossy-store": "nothing was found, but this store can miss states",
  "thread-died": "a search thread died",
  "formula-too-large": "the formula is too large to translate",
  skipped: "the search stopped at another check's violation",
};

function coverageText(coverage: Coverage): string {
  return coverage.store === "compact"
    ? `chance of a missed state: ${coverage.omissionProbability.toPrecision(2)}`
    : `estimated coverage: ${Math.floor(coverage.estimatedCoverage * 10_000) / 100}%`;
}

/** Why a result is inconclusive, followed by its notes. */
export function remarks(result: Result): string[] {
  if (result.verdict !== "inconclusive") return [...result.notes];
  const coverage = result.coverage ? ` (${coverageText(result.coverage)})` : "";
  return [REASONS[result.reason] + coverage, ...result.notes];
}
