import { counted } from "../../base/grouped";
import type { Trace } from "../../trace/trace";
import { type ChartEvent, chartOf } from "../events";
import { Frame, MAX_ROWS } from "./frame";
import { paint, printable, type Style, type Terminal, widest, wrapped } from "./terminal";

const MIN_SPACING = 3;
const MIN_LABEL_WIDTH = 24;
/** The lifelines' share of the width, above which their names are stacked to save room. */
const MAX_LIFELINE_SHARE = 0.45;

const STYLES: Readonly<Record<ChartEvent["kind"], Style>> = {
  message: "cyan",
  send: "cyan",
  receive: "cyan",
  note: "plain",
  failure: "red",
};

/** A message sequence chart, with each row's text to the right of the lifelines. Undefined if it cannot fit. */
export function chartView(trace: Trace, terminal: Terminal): Iterable<string> | undefined {
  const frame = new Frame(trace, terminal);
  const { lanes, events } = chartOf(trace);
  const names = lanes.map(({ label }) => printable(label));
  const roomy = widest(names) + 2;
  const spacing = Math.max(MIN_SPACING, Math.min(roomy, Math.floor((frame.width * MAX_LIFELINE_SHARE) / lanes.length)));
  const labelStart = (lanes.length - 1) * spacing + 4;
  if (frame.width - labelStart < Math.max(MIN_LABEL_WIDTH, roomy)) return undefined;

  const idle = `│${" ".repeat(spacing - 1)}`.repeat(lanes.length).padEnd(labelStart).slice(0, labelStart);
  const draw = (event: ChartEvent): string[] => {
    const style = STYLES[event.kind];
    const { start, figure } = figureOf(event, spacing);
    const drawn =
      paint(terminal, "dim", idle.slice(0, start)) +
      paint(terminal, style, figure) +
      paint(terminal, "dim", idle.slice(start + figure.length));
    return wrapped(printable(event.label), frame.width - labelStart).map(
      (text, line) => (line === 0 ? drawn : paint(terminal, "dim", idle)) + paint(terminal, style, text),
    );
  };
  const hidden = localSteps(trace, events);
  const remark = hidden > 0 ? `(${counted(hidden, "local step")} without a row)` : "";
  return [...frame.header(stackedNames(names, spacing, "│"), remark), ...frame.body(events, MAX_ROWS, draw)];
}

/** The steps that have no row, and are no end of a message. */
function localSteps({ steps, messages }: Trace, events: readonly ChartEvent[]): number {
  const told = new Set([...events.map(({ index }) => index), ...messages.map(({ received }) => received)]);
  return steps.filter(({ index }) => !told.has(index)).length;
}

function figureOf({ kind, from, to }: ChartEvent, spacing: number): { start: number; figure: string } {
  const start = Math.min(from, to) * spacing;
  if (kind === "note" || kind === "failure") return { start, figure: kind === "note" ? "●" : "✗" };
  if (kind === "send") return { start, figure: "├╌▷" };
  if (from === to) return { start, figure: "│◀╯" };
  const shaft = (kind === "message" ? "─" : "╌").repeat(Math.abs(to - from) * spacing - 2);
  const tail = kind === "receive" ? "│" : from < to ? "├" : "┤";
  return { start, figure: from < to ? `${tail}${shaft}▶` : `│◀${shaft}${tail}` };
}

/** Names that start `spacing` apart, on as many lines as keep them from touching. */
export function stackedNames(names: readonly string[], spacing: number, stem: string): string[] {
  const height = Math.min(names.length, Math.ceil((widest(names.slice(0, -1)) + 1) / spacing));
  return Array.from({ length: height }, (_, line) =>
    names.reduce((text, name, lane) => {
      if (lane % height > line || text.length >= Math.max(1, lane * spacing)) return text;
      return text.padEnd(lane * spacing) + (lane % height === line ? name : stem);
    }, ""),
  );
}
