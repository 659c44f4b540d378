import type { CtlFormula } from "../../ir/formula";

/** That a formula has a truth value. */
export interface Fact {
  readonly formula: CtlFormula;
  readonly value: boolean;
}

/** A fact in existential normal form: its only path operators are EX, EU and EG. */
export type Subformula = { readonly fact: Fact } & Operator;

type Operator =
  | { readonly kind: "constant"; readonly value: boolean }
  | { readonly kind: "atom"; readonly index: number; readonly value: boolean }
  | { readonly kind: "and" | "or"; readonly left: Subformula; readonly right: Subformula }
  /** Some successor meets `goal`. */
  | { readonly kind: "EX"; readonly goal: Subformula }
  /** Some path meets `goal`, and until then `along`, if there is one. */
  | { readonly kind: "EU"; readonly goal: Subformula; readonly along?: Subformula }
  /** Some fair path meets `along` for ever. */
  | { readonly kind: "EG"; readonly along: Subformula }
  /** A statement about all paths: the existential `operand` fails. */
  | { readonly kind: "not"; readonly operand: Subformula };

const costs = new WeakMap<Subformula, number>();

/** The number of fixpoints in it, of which a greatest one counts double. */
function costOf(part: Subformula | undefined): number {
  if (!part || part.kind === "constant" || part.kind === "atom") return 0;
  const { left, right, goal, along, operand }: Partial<Record<string, Subformula>> = part as object;
  const own = { EX: 0.25, EU: 1, EG: 2, and: 0, or: 0, not: 0 }[part.kind];
  const cost = costs.get(part) ?? [left, right, goal, along, operand].reduce((sum, one) => sum + costOf(one), own);
  costs.set(part, cost);
  return cost;
}

/** The easier one first, since it may settle the connective. */
export function operandsOf({ left, right }: Subformula & { kind: "and" | "or" }): [Subformula, Subformula] {
  return costOf(right) < costOf(left) ? [right, left] : [left, right];
}

/** Makes each subformula once, so that the normal form stays linear in the size of the formulas. */
export class NormalForm {
  private readonly known = [new Map<CtlFormula, Subformula>(), new Map<CtlFormula, Subformula>()];
  count = 0;

  of(formula: CtlFormula, value: boolean): Subformula {
    const known = this.known[Number(value)];
    const subformula = known.get(formula) ?? this.make({ formula, value });
    known.set(formula, subformula);
    return subformula;
  }

  private make(fact: Fact): Subformula {
    const { formula, value } = fact;
    const subformula = (operator: Operator): Subformula => {
      this.count++;
      return { ...operator, fact };
    };
    if (formula.kind[0] === (value ? "A" : "E")) return subformula({ kind: "not", operand: this.of(formula, !value) });
    switch (formula.kind) {
      case "true":
      case "false":
        return subformula({ kind: "constant", value: (formula.kind === "true") === value });
      case "atom":
        return subformula({ kind: "atom", index: formula.index, value });
      case "not":
        return this.of(formula.operand, !value);
      case "and":
      case "or":
      case "implies":
        return subformula({
          kind: (formula.kind === "and") === value ? "and" : "or",
          left: this.of(formula.left, formula.kind === "implies" ? !value : value),
          right: this.of(formula.right, value),
        });
      case "iff": {
        const when = (left: boolean): Subformula =>
          subformula({ kind: "and", left: this.of(formula.left, left), right: this.of(formula.right, left === value) });
        return subformula({ kind: "or", left: when(true), right: when(false) });
      }
      case "EX":
      case "AX":
        return subformula({ kind: "EX", goal: this.of(formula.operand, value) });
      case "EF":
      case "AG":
        return subformula({ kind: "EU", goal: this.of(formula.operand, value) });
      case "EG":
      case "AF":
        return subformula({ kind: "EG", along: this.of(formula.operand, value) });
      case "EU":
        return subformula({ kind: "EU", goal: this.of(formula.right, true), along: this.of(formula.left, true) });
      case "AU": {
        const along = this.of(formula.right, false);
        const goal = this.of({ kind: "or", left: formula.left, right: formula.right }, false);
        return subformula({
          kind: "or",
          left: subformula({ kind: "EU", goal, along }),
          right: subformula({ kind: "EG", along }),
        });
      }
    }
  }
}
