import type { Span } from "../base/span";
import { CENSUS_CHECK, type Check } from "../engines/check";
import { atomExpressions, premisesOf, propositionOf } from "../engines/claims";
import type { Expression } from "../ir/expression";
import type { LtlFormula } from "../ir/formula";
import type { Model } from "../ir/model";
import { NET_CHECKS } from "../ir/net";
import { REFINEMENT_CHECK, type Refinement } from "../ir/refinement";
import { invariantOf } from "../ltl2ba/classify";

const often = (operand: LtlFormula): LtlFormula => ({ kind: "always", operand: { kind: "eventually", operand } });
const AGAIN_AND_AGAIN = often({ kind: "atom", index: 0 });
const PARITY: LtlFormula = { kind: "atom", index: 1 };
const KEEPS_CHANGING: LtlFormula = { kind: "and", left: often(PARITY), right: often({ kind: "not", operand: PARITY }) };

function hasMark({ processTypes, eventMonitor }: Model, mark: "accept" | "progress"): boolean {
  const bodies = eventMonitor ? [...processTypes, eventMonitor.body] : processTypes;
  return bodies.some(({ locations }) => locations.some((location) => location[mark]));
}

function hasHiddenAccept({ processTypes }: Model): boolean {
  return processTypes.some(({ transitions, locations }) =>
    transitions.some(({ target, atomic }) => locations[target].accept && (atomic || locations[target].insideDStep)),
  );
}

/** The checks that are made by default, in order. */
export function checkNames(model: Model): string[] {
  if (model.net) return NET_CHECKS.slice(0, 2);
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
  if (model.net) return [...NET_CHECKS];
  return [...new Set([...checkNames(model), "acceptance", "progress"])];
}

function formulaCheck(check: string, span: Span, formula: LtlFormula, atoms: readonly Expression[]): Check {
  const premises = premisesOf(formula, atoms);
  const body = invariantOf(formula);
  const invariant = body && propositionOf(body, atoms);
  if (invariant) return { kind: "invariant", check, span, invariant, premises };
  return { kind: "ltl", check, span, formula, atoms, premises, stutter: check !== "progress" };
}

/** The check of that name, in the simplest form that decides it. */
export function planCheck(model: Model, check: string, refinement?: Refinement): Check {
  if (check === REFINEMENT_CHECK && refinement) return { kind: "refinement", check, refinement };
  if (check === CENSUS_CHECK) return { kind: "census", check };
  if (check === "assertions" || check === "deadlock") return { kind: check, check };
  if (check === "acceptance" || check === "progress") {
    const span = { file: model.files[0], start: 0, end: 0 };
    if (check === "acceptance" && hasHiddenAccept(model)) {
      const accepting: LtlFormula = { kind: "or", left: AGAIN_AND_AGAIN, right: KEEPS_CHANGING };
      return formulaCheck(check, span, { kind: "not", operand: accepting }, [
        { kind: "anyProcessAt", mark: "accept" },
        { kind: "system", value: "acceptParity" },
      ]);
    }
    const formula: LtlFormula = check === "progress" ? AGAIN_AND_AGAIN : { kind: "not", operand: AGAIN_AND_AGAIN };
    return formulaCheck(check, span, formula, [
      { kind: "anyProcessAt", mark: check === "progress" ? "progress" : "accept" },
    ]);
  }
  const property = model.properties.find((candidate) => candidate.check === check);
  if (!property) throw new Error(`the model has no check '${check}'`);
  if (property.kind !== "ltl") return property;
  return formulaCheck(check, property.span, property.formula, atomExpressions(property.atoms));
}
