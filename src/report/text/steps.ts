import { baseName } from "../../base/span";
import type { Statement, Trace, TraceStep } from "../../trace/trace";
import { changeFilter, changeText } from "../events";
import { labeller, stepText } from "../words";
import { Frame, MAX_ROWS } from "./frame";
import { padded, paint, printable, type Style, type Terminal, widest, wrapped } from "./terminal";

type Part = readonly [style: Style, text: string];

/**
 * A line for each statement, with all that it changes. "whole" never folds the run or breaks a line, so that it can
 * be searched; "fitted" stands in for a chart that has more processes than the terminal has room for.
 */
export function stepsView(trace: Trace, terminal: Terminal, extent: "whole" | "fitted"): Iterable<string> {
  const frame = new Frame(trace, terminal);
  const labelOf = labeller(trace);
  const labelWidth = widest(trace.processes.map(({ label }) => label));
  const sent = new Map(trace.messages.map((message) => [message.step, message]));
  const isTelling = changeFilter(trace);
  const lines = (statement: Statement, effects: readonly Part[]): string[] => {
    const parts: Part[] = [
      ["bold", padded(labelOf(statement), labelWidth)],
      ["dim", `${extent === "whole" ? statement.file : baseName(statement.file)}:${statement.line}`],
      ["plain", statement.text],
      ...effects,
    ];
    if (extent === "fitted") return wrapped(printable(parts.map(([, text]) => text).join("  ")), frame.width);
    return [parts.map(([style, text]) => paint(terminal, style, printable(text))).join("  ")];
  };
  const effect = (text: string | undefined): Part[] => (text ? [["cyan", `[${text}]`]] : []);
  const draw = (step: TraceStep): string[] => {
    const message = sent.get(step.index);
    const changes = effect(changeText(step.changes.filter((change) => change.kind === "channel" || isTelling(change))));
    const own: Part[] = [...effect(message && `sends ${message.text}`), ...effect(step.output && stepText(step))];
    if (step.failure !== undefined) own.push(["red", `✗ ${step.failure}`]);
    return step.partner ? [...lines(step, own), ...lines(step.partner, changes)] : lines(step, [...own, ...changes]);
  };
  return frame.body(trace.steps, extent === "whole" ? Infinity : MAX_ROWS, draw);
}
