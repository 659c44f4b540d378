/** A violation in pan's words, which scripts match. */

import { createStepper } from "../../compile/stepper/stepper";
import type { Failure, Move, Run } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { isFailure, movesOf } from "../../trace/choices";
import { EMPTY_CHANNELS_CHECK } from "./empty-channels";

export function failureText({ kind, message }: Failure): string {
  if (kind === "assertion") return "assertion violated";
  if (kind === "trace" || message.includes("trace block")) return `event_trace error: ${message}`;
  return `assertion violated - ${message.includes("out of bounds") ? "invalid array index: " : ""}${message}`;
}

function failedStatement(model: Model, run: Run): string {
  const stepper = createStepper(model);
  const start = stepper.initial();
  if (isFailure(start)) return failureText(start);
  let last: Move | undefined;
  for (const move of movesOf(stepper, start, run)) last = move;
  if (!last?.failure) throw new Error("A counterexample to the assertions does not end in a failure");
  // pan has only numbers for mtypes.
  const numbers = new Map([...model.mtypes.values()].flatMap((names) => names.map((name, index) => [name, index + 1])));
  const condition = last.transition.text
    .slice("assert(".length, -1)
    .replace(/(?<![\w.])\w+/g, (word) => `${numbers.get(word) ?? word}`);
  return last.failure.kind === "assertion" ? `${failureText(last.failure)} ${condition}` : failureText(last.failure);
}

export function errorText(model: Model, check: string, run: Run): string {
  if (check === "assertions") return failedStatement(model, run);
  if (check === "deadlock" || check === EMPTY_CHANNELS_CHECK) return "invalid end state";
  if (check === "progress") return "non-progress cycle";
  const property = model.properties.find((candidate) => candidate.check === check);
  if (!property || run.cycleStart !== undefined) return "acceptance cycle";
  if (property.kind !== "never") return `assertion violated ${property.text}`;
  const canAssert = property.claim.transitions.some(({ action }) => action.kind === "assert");
  return canAssert ? "assertion violated in the claim" : "end state in claim reached";
}
