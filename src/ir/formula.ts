/** Temporal formulas over opaque atoms. An atom is an index into a list that the formula's owner keeps. */

export type LtlFormula =
  | { readonly kind: "true" | "false" }
  | { readonly kind: "atom"; readonly index: number }
  | {
      readonly kind: "not" | "next" | "always" | "eventually" | "previously" | "historically" | "once";
      readonly operand: LtlFormula;
    }
  | {
      readonly kind: "and" | "or" | "implies" | "iff" | "until" | "weakUntil" | "release" | "since";
      readonly left: LtlFormula;
      readonly right: LtlFormula;
    };

export type CtlFormula =
  | { readonly kind: "true" | "false" }
  | { readonly kind: "atom"; readonly index: number }
  | { readonly kind: "not" | "AX" | "EX" | "AF" | "EF" | "AG" | "EG"; readonly operand: CtlFormula }
  | {
      readonly kind: "and" | "or" | "implies" | "iff" | "AU" | "EU";
      readonly left: CtlFormula;
      readonly right: CtlFormula;
    };

/** Whether it can tell a run from one that stutters. */
export function countsSteps(formula: CtlFormula): boolean {
  if ("operand" in formula) return formula.kind === "AX" || formula.kind === "EX" || countsSteps(formula.operand);
  return "left" in formula && (countsSteps(formula.left) || countsSteps(formula.right));
}
