import type { Statement, Trace, TraceStep } from "../../trace/trace";
import { changeText } from "../events";
import { labeller } from "../words";
import { Frame } from "./frame";
import { padded, paint, printable, type Terminal, widest } from "./terminal";

/** A line for each statement, with all that it changes. Lines are never cut, so that they can be searched. */
export function stepsView(trace: Trace, terminal: Terminal, maxRows: number): Iterable<string> {
  const labelOf = labeller(trace);
  const labelWidth = widest(trace.processes.map(({ label }) => label));
  const sent = new Map(trace.messages.map((message) => [message.step, message]));
  const describe = (statement: Statement): string => {
    const name = paint(terminal, "bold", padded(printable(labelOf(statement)), labelWidth));
    const place = paint(terminal, "dim", printable(`${statement.file}:${statement.line}`));
    return `${name}  ${place}  ${printable(statement.text)}`;
  };
  const effect = (text: string | undefined): string =>
    text ? `  ${paint(terminal, "cyan", printable(`[${text}]`))}` : "";
  const draw = (step: TraceStep): string[] => {
    const message = sent.get(step.index);
    const changes = effect(changeText(step.changes));
    const first =
      describe(step) +
      effect(message && `sends ${message.text}`) +
      effect(step.output && `prints "${step.output.trimEnd()}"`) +
      (step.failure === undefined ? "" : paint(terminal, "red", printable(`  ✗ ${step.failure}`)));
    return step.partner ? [first, describe(step.partner) + changes] : [first + changes];
  };
  return new Frame(trace, terminal).body(trace.steps, maxRows, draw);
}
