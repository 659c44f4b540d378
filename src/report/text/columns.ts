import type { Trace, TraceStep } from "../../trace/trace";
import { changeFilter, changeText } from "../events";
import { outline } from "../outline";
import { assignments, placeNamer, processKey } from "../words";
import { stackedNames } from "./chart";
import { Frame, MAX_ROWS } from "./frame";
import { paint, printable, shortened, type Terminal, widest, widthOf, wrapped } from "./terminal";

const MIN_SPACING = 4;
const MIN_TEXT_WIDTH = 20;
/** The largest share of the width that the changed values take. */
const MAX_EFFECT_SHARE = 0.35;

/**
 * A column for each process, and the changed values at the right. Only one process moves in a row, so where room is
 * short a statement runs on into the columns beside it. Undefined if there are too many processes.
 */
export function columnsView(trace: Trace, terminal: Terminal): Iterable<string> | undefined {
  const frame = new Frame(trace, terminal);
  const shown = [...outline(trace, trace.steps, MAX_ROWS)].flatMap((item) => (item.kind === "row" ? [item.row] : []));
  const movers = new Set(shown.map(processKey));
  const processes = trace.processes.filter((process) => movers.has(processKey(process)));
  const columnOf = new Map(processes.map((process, column) => [processKey(process), column]));
  const names = processes.map(({ label }) => printable(label));
  const places = placesOf(shown);
  const textOf = (step: TraceStep): string => printable(`${places.get(step)}: ${step.text}`);
  const effectOf = effectNamer(trace);

  const effectWidth = Math.min(widest(shown.map(effectOf)), Math.floor(frame.width * MAX_EFFECT_SHARE));
  const room = frame.width - effectWidth - 2;
  const widths = names.map((name, column) =>
    widest([name, ...shown.filter((step) => columnOf.get(processKey(step)) === column).map(textOf)]),
  );
  const besideNames = Math.min(room / 2, room - (processes.length - 1) * (widest(names) + 2));
  const lastWidth = Math.min(widths[widths.length - 1], Math.max(MIN_TEXT_WIDTH, Math.floor(besideNames)));
  const roomy = Math.max(MIN_SPACING, ...widths.slice(0, -1)) + 2;
  const spacing = Math.min(roomy, Math.floor((room - lastWidth) / Math.max(1, processes.length - 1)));
  if (spacing < MIN_SPACING || (processes.length - 1) * spacing + widest(names) > frame.width) return undefined;
  const effectStart = Math.min(room, Math.max(...widths.map((width, column) => column * spacing + width))) + 2;

  const draw = (step: TraceStep): string[] => {
    const start = (columnOf.get(processKey(step)) ?? 0) * spacing;
    const text = shortened(textOf(step), effectStart - 2 - start);
    const guides = `·${" ".repeat(spacing - 1)}`.repeat(processes.length).padEnd(effectStart).slice(0, effectStart);
    const style = step.failure === undefined ? "cyan" : "red";
    const drawn =
      paint(terminal, "dim", guides.slice(0, start)) +
      paint(terminal, step.failure === undefined ? "plain" : "red", `${text} `) +
      paint(terminal, "dim", guides.slice(start + widthOf(text) + 1));
    return wrapped(effectOf(step), frame.width - effectStart).map(
      (effect, line) => (line === 0 ? drawn : paint(terminal, "dim", guides)) + paint(terminal, style, effect),
    );
  };
  return [...frame.header(stackedNames(names, spacing, "·")), ...frame.body(trace.steps, MAX_ROWS, draw)];
}

/** Names a step's file only where its process has come from another. */
function placesOf(steps: readonly TraceStep[]): Map<TraceStep, string> {
  const placeOf = placeNamer(steps);
  const files = new Map<string, string>();
  return new Map(
    steps.map((step) => {
      const hasStayed = files.get(processKey(step)) === step.file;
      files.set(processKey(step), step.file);
      return [step, hasStayed ? String(step.line) : placeOf(step)];
    }),
  );
}

/** More changes than this, as when a process with an array starts, are only counted. */
const MAX_CHANGES = 6;

function effectNamer(trace: Trace): (step: TraceStep) => string {
  const isTelling = changeFilter(trace);
  return (step) => {
    if (step.failure !== undefined) return "✗ fails";
    if (step.rewrites) return printable(`${assignments([step.rewrites])}, as before`);
    if (step.output !== undefined) return printable(`prints "${step.output.trimEnd()}"`);
    const changes = step.changes.filter((change) => isTelling(change) && (change.pid ?? step.pid) === step.pid);
    const more = changes.length > MAX_CHANGES ? `, and ${changes.length - MAX_CHANGES} more` : "";
    return printable(changeText(changes.slice(0, MAX_CHANGES)) + more);
  };
}
