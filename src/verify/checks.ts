import type { Span } from "../base/span";
import { claimOf, not, premisesOf, propositionOf } from "../engines/claims";
import type { ClaimCheck } from "../engines/explicit/claim-checks";
import type { CtlCheck } from "../engines/explicit/ctl-checks";
import { atomExpressions } from "../engines/explicit/results";
import type { SafetyCheck } from "../engines/explicit/safety-checks";
import type { Expression } from "../ir/expression";
import type { LtlFormula } from "../ir/formula";
import type { Model } from "../ir/model";
import { REFINEMENT_CHECK, type Refinement } from "../ir/refinement";
import { processExpressions } from "../ir/traverse";
import { invariantOf, isStutterInvariant } from "../ltl2ba/classify";
import { translate } from "../ltl2ba/translate";
import { MAX_INVARIANTS } from "../machine/machine";
import { mayFailIn } from "../por/failures";
import { isStutterInvariantClaim } from "../por/stutter";

/** A check with the cheapest sound way to decide it. */
export type Check =
  | SafetyCheck
  | ClaimCheck
  | CtlCheck
  | { readonly kind: "refinement"; readonly check: string; readonly refinement: Refinement }
  | { readonly kind: "too-large"; readonly check: string; readonly reason: string };

const MARK: LtlFormula = { kind: "atom", index: 0 };
const AGAIN_AND_AGAIN: LtlFormula = { kind: "always", operand: { kind: "eventually", operand: MARK } };

function hasMark({ processTypes, eventMonitor }: Model, mark: "accept" | "progress"): boolean {
  const bodies = eventMonitor ? [...processTypes, eventMonitor.body] : processTypes;
  return bodies.some(({ locations }) => locations.some((location) => location[mark]));
}

/** The checks that are made by default, in order. */
export function checkNames(model: Model): string[] {
  return [
    "assertions",
    "deadlock",
    ...model.properties.map(({ check }) => check),
    ...(hasMark(model, "accept") ? ["acceptance"] : []),
    ...(hasMark(model, "progress") ? ["progress"] : []),
  ];
}

/** Every check that can be asked for: `acceptance` and `progress` have a meaning without labels too. */
export function possibleCheckNames(model: Model): string[] {
  return [...new Set([...checkNames(model), "acceptance", "progress"])];
}

function formulaCheck(
  model: Model,
  check: string,
  span: Span,
  formula: LtlFormula,
  atoms: readonly Expression[],
): Check {
  const premises = premisesOf(formula, atoms);
  const body = invariantOf(formula);
  const invariant = body && propositionOf(body, atoms);
  if (invariant) return { kind: "invariant", check, span, invariant, premises };
  const translation = translate({ kind: "not", operand: formula });
  if (translation.kind === "too-large") return { kind: "too-large", check, reason: translation.reason };
  const claim = claimOf(translation.automaton, atoms, span);
  const obstacle = (): string | undefined => {
    if (!isStutterInvariant(formula))
      return "Partial-order reduction is off: the formula counts steps, with X or previously.";
    // A run-time error ends the claim, but only at the steps that evaluate the faulty condition.
    return atoms.some((atom) => mayFailIn(model, atom)) && !isStutterInvariantClaim(model, claim)
      ? "Partial-order reduction is off: it could hide a run-time error in a condition of the formula."
      : undefined;
  };
  const invariants = premises.slice(0, MAX_INVARIANTS).map(not);
  return {
    kind: "claim",
    check,
    span,
    body: claim,
    stutter: check !== "progress",
    obstacle,
    observed: atoms,
    invariants,
  };
}

export function planCheck(model: Model, check: string, refinement?: Refinement): Check {
  if (check === REFINEMENT_CHECK && refinement) return { kind: "refinement", check, refinement };
  if (check === "assertions" || check === "deadlock") return { kind: check, check };
  if (check === "acceptance" || check === "progress") {
    const span = { file: model.files[0], start: 0, end: 0 };
    const formula: LtlFormula = check === "progress" ? AGAIN_AND_AGAIN : { kind: "not", operand: AGAIN_AND_AGAIN };
    return formulaCheck(model, check, span, formula, [
      { kind: "anyProcessAt", mark: check === "progress" ? "progress" : "accept" },
    ]);
  }
  const property = model.properties.find((candidate) => candidate.check === check);
  if (!property) throw new Error(`the model has no check '${check}'`);
  switch (property.kind) {
    case "ltl":
      return formulaCheck(model, check, property.span, property.formula, atomExpressions(property.atoms));
    case "ctl":
      return property;
    case "never": {
      const { claim, span } = property;
      const obstacle = (): string | undefined =>
        isStutterInvariantClaim(model, claim)
          ? undefined
          : "Partial-order reduction is off: the claim is not known to be stutter-invariant.";
      return { kind: "claim", check, span, body: claim, stutter: true, obstacle, observed: processExpressions(claim) };
    }
  }
}
