import { positionOf, type Span, statementSpan } from "../../base/span";
import type { Model, Transition } from "../../ir/model";
import type { TrailStatement } from "./format";

/** Names every transition by where it is written. */
export function nameStatements(model: Model): Map<Transition, TrailStatement> {
  const fileNumbers = new Map(model.files.map(({ path }, number) => [path, number]));
  const named = new Map<Transition, TrailStatement>();
  for (const { name, transitions } of model.processTypes) {
    const counts = new Map<string, number>();
    for (const transition of transitions) {
      const at = placesOf(transition.span, fileNumbers).join(" ");
      const occurrence = counts.get(at) ?? 0;
      counts.set(at, occurrence + 1);
      named.set(transition, { process: name, at, occurrence, text: transition.text });
    }
  }
  return named;
}

function placesOf(span: Span, fileNumbers: ReadonlyMap<string, number>): string[] {
  const written = statementSpan(span);
  const { file, line, column } = positionOf(written);
  const outer = written.origin ? placesOf(written.origin.usedAt, fileNumbers) : [];
  return [`${fileNumbers.get(file)}:${line}:${column}`, ...outer];
}

export function statementKey({ process, at, occurrence }: TrailStatement): string {
  return JSON.stringify([process, at, occurrence]);
}
