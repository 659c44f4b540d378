/** Checks a counterexample against the definitions, on the unreduced model and without any search. */

import type { Expression, Variable } from "../../ir/expression";
import type { Model, Property } from "../../ir/model";
import { processExpressions } from "../../ir/traverse";
import type { Fairness } from "../../machine/search";
import { REFINEMENT_CHECK } from "../../refine/refinement";
import { simplify } from "../../simplify/simplify";
import { createStepper } from "../../stepper/stepper";
import type { Run, StepState } from "../../stepper/types";
import { atomsOf } from "../build";
import { isFailure, isValidEnd } from "../choices";
import { ClaimRunner } from "./claim";
import { Executor } from "./execute";
import { refutes } from "./formula";
import { cannotExecute, readWord, type Word } from "./word";

export type Confirmation =
  | { readonly kind: "confirmed" }
  /** The run is one of the model's, but no single run can decide a CTL formula or refinement or refinement. */
  | { readonly kind: "executed" }
  | { readonly kind: "rejected"; readonly reason: string };

const LABEL_PROBES: ReadonlyMap<string, Expression> = new Map([
  ["acceptance", { kind: "anyProcessAt", mark: "accept" }],
  ["progress", { kind: "anyProcessAt", mark: "progress" }],
]);

function rejected(reason: string): Confirmation {
  return { kind: "rejected", reason };
}

function confirmedIf(isViolation: boolean, otherwise: string): Confirmation {
  return isViolation ? { kind: "confirmed" } : rejected(otherwise);
}

export function confirmViolation(model: Model, check: string, fairness: Fairness, run: Run): Confirmation {
  const property = model.properties.find((candidate) => candidate.check === check);
  const labelProbe = LABEL_PROBES.get(check);
  const probes = labelProbe ? [labelProbe] : atomsOf(model, check).map(({ expression }) => expression);
  const claim = property?.kind === "never" ? property.claim : undefined;
  const executor = new Executor(createStepper(model, { probes, claim }));
  const start = executor.stepper.initial();
  if (isFailure(start)) return confirmedIf(check === "assertions" && run.choices.length === 0, start.message);
  if (check === "assertions" || check === "deadlock") return confirmEnd(executor, start, check, run);
  if (property?.kind === "ctl" || check === REFINEMENT_CHECK) {
    const stretch = executor.execute(start, run.choices);
    return typeof stretch === "number" ? rejected(cannotExecute(stretch)) : { kind: "executed" };
  }
  if (!property && !labelProbe) return rejected(`the model has no check '${check}'`);

  const ignored = (): Set<Variable> =>
    new Set(simplify(model, { observed: claim ? processExpressions(claim) : probes, reduce: true }).unstored?.keys());
  const word = readWord(executor, start, run, { fairness, ignored });
  if (typeof word === "string") return rejected(word);
  return property ? confirmProperty(executor, start, property, word) : confirmLabels(check, word);
}

function confirmEnd(executor: Executor, start: StepState, check: "assertions" | "deadlock", run: Run): Confirmation {
  if (run.cycleStart !== undefined) return rejected(`a violation of '${check}' has no cycle`);
  const stretch = executor.execute(start, run.choices);
  if (typeof stretch === "number") return rejected(cannotExecute(stretch));
  if (check === "assertions") return confirmedIf(stretch.last?.failure !== undefined, "the last step does not fail");
  if (executor.stepper.moves(stretch.end).moves.length > 0) return rejected("a process can still move at the end");
  return confirmedIf(!isValidEnd(executor.stepper.snapshot(stretch.end)), "every process is at a valid end");
}

function confirmProperty(
  { stepper }: Executor,
  start: StepState,
  property: Exclude<Property, { kind: "ctl" }>,
  word: Word,
): Confirmation {
  return property.kind === "ltl"
    ? confirmedIf(refutes(word, property.formula), "the run does not refute the formula")
    : confirmedIf(new ClaimRunner(stepper, property.claim).accepts(start, word), "the claim does not accept the run");
}

function confirmLabels(check: string, { kind, letters, cycleStart }: Word): Confirmation {
  if (kind === "finite" || (kind === "stopped" && check === "progress")) return rejected("the run has no cycle");
  const passesLabel = letters.slice(cycleStart).some(([isAtLabel]) => isAtLabel);
  return check === "acceptance"
    ? confirmedIf(passesLabel, "the cycle passes no accept label")
    : confirmedIf(!passesLabel, "the cycle passes a progress label");
}
