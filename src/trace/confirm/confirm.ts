/** Checks a counterexample against the definitions, on the unreduced model and without searching it. */

import { simplify } from "../../compile/simplify/simplify";
import { sharedStepper } from "../../compile/stepper/stepper";
import type { Choice, Run, StepState } from "../../compile/stepper/types";
import type { Expression, Variable } from "../../ir/expression";
import type { Obligation } from "../../ir/fair-steps";
import type { Model, Property } from "../../ir/model";
import { NET_CHECKS } from "../../ir/net";
import { REFINEMENT_CHECK, type Refinement } from "../../ir/refinement";
import { processExpressions } from "../../ir/traverse";
import { invariantOf } from "../../ltl2ba/classify";
import type { Fairness } from "../../machine/search";
import { atomsOf } from "../build";
import { isFailure, isValidEnd } from "../choices";
import { ClaimRunner } from "./claim";
import { pathFormulaOf } from "./ctl";
import { Executor } from "./execute";
import { neglectedStep } from "./fair-steps";
import { refutes } from "./formula";
import { violatesNet } from "./net";
import { departs } from "./refinement";
import { cannotExecute, readWord, type Word } from "./word";

export type Confirmation =
  | { readonly kind: "confirmed" }
  /** The run is one of the model's, but it takes more to show the violation: other runs, or the specification. */
  | { readonly kind: "executed" }
  | { readonly kind: "rejected"; readonly reason: string };

const LABEL_PROBES: ReadonlyMap<string, Expression> = new Map([
  ["acceptance", { kind: "anyProcessAt", mark: "accept" }],
  ["progress", { kind: "anyProcessAt", mark: "progress" }],
]);

const EXECUTED: Confirmation = { kind: "executed" };

function rejected(reason: string): Confirmation {
  return { kind: "rejected", reason };
}

function confirmedIf(isViolation: boolean, otherwise: string): Confirmation {
  return isViolation ? { kind: "confirmed" } : rejected(otherwise);
}

function probesOf(model: Model, check: string, refinement: Refinement | undefined): Expression[] {
  const labelProbe = LABEL_PROBES.get(check);
  if (labelProbe) return [labelProbe];
  if (check === REFINEMENT_CHECK) return refinement?.observed.map(({ implementation }) => implementation) ?? [];
  return atomsOf(model, check).map(({ expression }) => expression);
}

export function confirmViolation(
  model: Model,
  check: string,
  fairness: Fairness,
  run: Run,
  refinement?: Refinement,
): Confirmation {
  const property = model.properties.find((candidate) => candidate.check === check);
  const probes = probesOf(model, check, refinement);
  const claim = property?.kind === "never" ? property.claim : undefined;
  const executor = new Executor(sharedStepper(model, { probes, claim }));
  const start = executor.stepper.initial();
  if (isFailure(start)) {
    const needsStart = check === "assertions" || check === REFINEMENT_CHECK || property?.kind === "ctl";
    return confirmedIf(needsStart && run.choices.length === 0, start.message);
  }
  if (check === "assertions" || check === "deadlock") return confirmEnd(executor, start, check, run);
  // On a net that was reduced or narrowed for the engines, such a check is a formula.
  if (model.net && NET_CHECKS.includes(check) && !property) {
    const stretch = executor.execute(start, run.choices);
    if (typeof stretch === "number") return rejected(cannotExecute(stretch));
    const isViolation = violatesNet(model.net, check, run);
    return isViolation === undefined ? EXECUTED : confirmedIf(isViolation, `the run does not refute '${check}'`);
  }
  if (!property && !LABEL_PROBES.has(check) && check !== REFINEMENT_CHECK)
    return rejected(`the model has no check '${check}'`);
  // The states that a count passes over are not seen, and only a violation of an invariant cannot depend on them.
  if (!(property?.kind === "ltl" && invariantOf(property.formula))) {
    for (const { upTo } of run.choices)
      if (upTo !== undefined) return rejected(`'${check}' needs every step of a select`);
  }

  const ignored = (): Set<Variable> =>
    new Set(simplify(model, { observed: claim ? processExpressions(claim) : probes, reduce: true }).unstored?.keys());
  const neglected = (from: StepState, lap: Iterable<Choice>): Obligation | undefined =>
    model.fairSteps && neglectedStep(model, executor.stepper, from, lap);
  const word = readWord(executor, start, run, { fairness, ignored, neglected });
  if (typeof word === "string") return rejected(word);
  if (check === REFINEMENT_CHECK) return confirmDeparture(word, refinement, fairness);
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

function endsAtError({ letters }: Word): boolean {
  return letters[letters.length - 1].includes(undefined);
}

function confirmProperty({ stepper }: Executor, start: StepState, property: Property, word: Word): Confirmation {
  const unrefuted = "the run does not refute the formula";
  switch (property.kind) {
    case "never":
      return confirmedIf(
        new ClaimRunner(stepper, property.claim).accepts(start, word),
        "the claim does not accept the run",
      );
    case "ltl":
      return confirmedIf(endsAtError(word) || refutes(word, property.formula), unrefuted);
    case "ctl": {
      // Whether the answer depends on the state with the error is a fact about all paths.
      if (endsAtError(word)) return EXECUTED;
      const { formula, isExact } = pathFormulaOf(property.formula);
      const isRefuted = refutes(word, formula);
      return isRefuted || isExact ? confirmedIf(isRefuted, unrefuted) : EXECUTED;
    }
  }
}

function confirmDeparture(word: Word, refinement: Refinement | undefined, fairness: Fairness): Confirmation {
  const isViolation = refinement && departs(word, refinement, fairness);
  return isViolation === undefined ? EXECUTED : confirmedIf(isViolation, "the specification allows the run");
}

function confirmLabels(check: string, { kind, letters, cycleStart, passesAccept = false }: Word): Confirmation {
  if (kind === "finite" || (kind === "stopped" && check === "progress")) return rejected("the run has no cycle");
  const passesLabel = letters.findLastIndex(([isAtLabel]) => isAtLabel) >= cycleStart;
  return check === "acceptance"
    ? confirmedIf(passesLabel || passesAccept, "the cycle passes no accept label")
    : confirmedIf(!passesLabel, "the cycle passes a progress label");
}
