/** Facts about formulas that let a cheaper search decide them. */

import type { LtlFormula } from "../ir/formula";
import { subformulasOf } from "./operands";

/** True only if repeating a letter never changes the formula's value. Judged by syntax, so false proves nothing. */
export function isStutterInvariant(formula: LtlFormula): boolean {
  return subformulasOf(formula).every(({ kind }) => kind !== "next" && kind !== "previously");
}

/** The propositional `p` for which the formula means `[] p`, where simple rewriting shows one. */
export function invariantOf(formula: LtlFormula): LtlFormula | undefined {
  return findInvariant(formula, false, false);
}

const PROPOSITIONAL_KINDS: ReadonlySet<LtlFormula["kind"]> = new Set([
  "true",
  "false",
  "atom",
  "not",
  "and",
  "or",
  "implies",
  "iff",
]);

export function isPropositional(formula: LtlFormula): boolean {
  return subformulasOf(formula).every(({ kind }) => PROPOSITIONAL_KINDS.has(kind));
}

/** `everywhere` says that an enclosing `[]` already asks for the formula at every position. */
function findInvariant(formula: LtlFormula, negated: boolean, everywhere: boolean): LtlFormula | undefined {
  if (everywhere && isPropositional(formula)) {
    return negated ? { kind: "not", operand: formula } : formula;
  }
  const both = (first: LtlFormula, firstNegated: boolean, second: LtlFormula): LtlFormula | undefined => {
    const left = findInvariant(first, firstNegated, everywhere);
    const right = left && findInvariant(second, negated, everywhere);
    return left && right && { kind: "and", left, right };
  };
  const always = (operand: LtlFormula): LtlFormula | undefined => findInvariant(operand, negated, true);
  switch (formula.kind) {
    case "not":
      return findInvariant(formula.operand, !negated, everywhere);
    case "always":
      return negated ? undefined : always(formula.operand);
    case "eventually":
      return negated ? always(formula.operand) : undefined;
    case "historically":
      return everywhere && !negated ? always(formula.operand) : undefined;
    case "once":
      return everywhere && negated ? always(formula.operand) : undefined;
    case "and":
      return negated ? undefined : both(formula.left, false, formula.right);
    case "or":
      return negated ? both(formula.left, true, formula.right) : undefined;
    case "implies":
      return negated ? both(formula.left, false, formula.right) : undefined;
    case "weakUntil":
      return !negated && formula.right.kind === "false" ? always(formula.left) : undefined;
    case "release":
      return !negated && (everywhere || formula.left.kind === "false") ? always(formula.right) : undefined;
    case "until":
      return negated && (everywhere || formula.left.kind === "true") ? always(formula.right) : undefined;
    default:
      return undefined;
  }
}
