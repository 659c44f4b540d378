import type { SourceFile } from "../../base/span";
import type { Simulation } from "../../trace/simulate/simulate";
import type { Trace } from "../../trace/trace";
import { type Chart, type ChartEvent, chartOf } from "../events";
import { outline } from "../outline";
import { type Report, type Result, traceOf } from "../report";
import { counted, findings, remarks, simulationOutcome, waitSentences } from "../words";

/** A page keeps this many steps of each run: the `maxSteps` to build its traces with. */
export const PAGE_STEPS = 50_000;

/** All that the page's script is given. The wording is settled here, so that it matches the terminal's. */
export interface PageData {
  readonly title: string;
  readonly problems: readonly string[];
  readonly entries: readonly PageEntry[];
  readonly sources: readonly SourceFile[];
}

export interface PageEntry {
  readonly model: string;
  readonly name: string;
  readonly verdict: Result["verdict"] | "simulated";
  readonly figures: string;
  readonly sentences: readonly string[];
  readonly run?: PageRun;
}

export interface PageRun {
  readonly trace: Omit<Trace, "messages">;
  readonly everyStep: PageChart;
  /** Only for a run with messages. */
  readonly mainEvents?: PageChart;
}

export interface PageChart {
  readonly lanes: readonly string[];
  readonly rows: readonly PageRow[];
}

/** A "mark" stands between steps, and has the index of the one before it. */
export interface PageRow extends Omit<ChartEvent, "kind"> {
  readonly kind: ChartEvent["kind"] | "mark";
  readonly inCycle: boolean;
}

function pageChart(trace: Trace, { lanes, events }: Chart): PageChart {
  const rows: PageRow[] = [];
  for (const item of outline(trace, events, Infinity)) {
    const { inCycle } = item;
    if (item.kind === "row") rows.push({ ...item.row, inCycle });
    else rows.push({ kind: "mark", index: rows.at(-1)?.index ?? -1, from: 0, to: 0, label: item.words, inCycle });
  }
  return { lanes: lanes.map(({ label }) => label), rows };
}

function pageRun(whole: Trace): PageRun {
  const { messages, ...trace } = whole;
  const everyStep = pageChart(whole, chartOf(whole, "every-step"));
  return { trace, everyStep, mainEvents: messages.length > 0 ? pageChart(whole, chartOf(whole)) : undefined };
}

function sentencesOf(trace: Trace): string[] {
  return [trace.explanation.summary, ...findings(trace), ...waitSentences(trace)].filter((sentence) => sentence !== "");
}

function resultEntry(result: Result): PageEntry {
  const trace = traceOf(result);
  return {
    model: result.model,
    name: result.check,
    verdict: result.verdict,
    figures: result.states > 0 ? `${counted(result.states, "state")}, ${result.seconds.toFixed(2)} s` : "",
    sentences: [...(trace ? sentencesOf(trace) : []), ...remarks(result)],
    run: trace && pageRun(trace),
  };
}

export function reportPage({ results, errors, warnings }: Report, sources: readonly SourceFile[]): PageData {
  const models = [...new Set(results.map(({ model }) => model))];
  const describe = (severity: string, diagnostics: Report["errors"]): string[] =>
    diagnostics.map(({ file, line, message }) => `${file}${line > 0 ? `:${line}` : ""}: ${severity}: ${message}`);
  return {
    title: models.length === 1 ? models[0] : counted(models.length, "model"),
    problems: [...describe("error", errors), ...describe("warning", warnings)],
    entries: results.map(resultEntry),
    sources,
  };
}

export function simulationPage(simulation: Simulation, sources: readonly SourceFile[]): PageData {
  const { model, trace } = simulation;
  const sentences = [simulationOutcome(simulation), ...sentencesOf(trace)];
  const entry: PageEntry = {
    model,
    name: "simulation",
    verdict: "simulated",
    figures: "",
    sentences,
    run: pageRun(trace),
  };
  return { title: model, problems: [], entries: [entry], sources };
}
