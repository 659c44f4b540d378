import { abridge } from "../../trace/abridge";
import type { Trace } from "../../trace/trace";
import { mermaidView } from "../mermaid";
import { findings, waitSentences } from "../words";
import { chartView } from "./chart";
import { columnsView } from "./columns";
import { stepsView } from "./steps";
import { paint, printable, type Style, type Terminal, wrapped } from "./terminal";

export const TRACE_VIEWS = ["chart", "steps", "mermaid", "none"] as const;
export type TraceView = (typeof TRACE_VIEWS)[number];

/** How many steps of a trace each view can use: the `maxSteps` to build it with. */
export const STEPS_NEEDED: Readonly<Record<TraceView, number>> = {
  chart: 20_000,
  steps: Infinity,
  mermaid: 20_000,
  none: 0,
};

export function paragraph(text: string, terminal: Terminal, style: Style = "plain", indent = "  "): string[] {
  return wrapped(printable(text), terminal.columns - indent.length).map(
    (line) => indent + paint(terminal, style, line),
  );
}

/** What is wrong, then the run, then who is left waiting. */
export function* traceLines(trace: Trace, view: TraceView, terminal: Terminal): Generator<string> {
  const { summary, waiting } = trace.explanation;
  for (const sentence of [summary, ...findings(trace)]) if (sentence !== "") yield* paragraph(sentence, terminal);
  if (view !== "none" && !(trace.limit && trace.steps.length === 0)) {
    yield "";
    if (trace.length === 0) yield* paragraph("The run has no steps: this is the initial state.", terminal);
    else yield* runLines(abridge(trace, STEPS_NEEDED[view]), view, terminal);
  }
  if (waiting.length > 0) yield "";
  for (const sentence of waitSentences(trace)) yield* paragraph(sentence, terminal);
}

function runLines(trace: Trace, view: Exclude<TraceView, "none">, terminal: Terminal): Iterable<string> {
  switch (view) {
    case "chart":
      return (
        (trace.messages.length > 0 ? chartView : columnsView)(trace, terminal) ?? stepsView(trace, terminal, "fitted")
      );
    case "steps":
      return stepsView(trace, terminal, "whole");
    case "mermaid":
      return mermaidView(trace);
  }
}
