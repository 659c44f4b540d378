import type { CtlFormula } from "../../../ir/formula";

/** That a formula has a truth value. */
export interface Fact {
  readonly formula: CtlFormula;
  readonly value: boolean;
}

/** What it takes for a fact to be so in a state, in terms of existential path operators alone. */
export type Claim = { readonly fact: Fact } & Shape;

type Shape =
  | { readonly kind: "constant"; readonly value: boolean }
  | { readonly kind: "atom"; readonly index: number; readonly value: boolean }
  | { readonly kind: "both" | "either"; readonly left: Claim; readonly right: Claim }
  /** Some successor meets `goal`. */
  | { readonly kind: "next"; readonly goal: Claim }
  /** Some path meets `goal`, and until then `along`, if there is one. */
  | { readonly kind: "reach"; readonly goal: Claim; readonly along?: Claim }
  /** Some fair path meets `along` for ever. */
  | { readonly kind: "stay"; readonly along: Claim }
  /** A statement about all paths: the existential claim `denied` fails. */
  | { readonly kind: "deny"; readonly denied: Claim };

/** Makes each claim once, so that claims stay linear in the size of their formulas. */
export class Claims {
  private readonly known = [new Map<CtlFormula, Claim>(), new Map<CtlFormula, Claim>()];
  count = 0;

  of(formula: CtlFormula, value: boolean): Claim {
    const known = this.known[Number(value)];
    const claim = known.get(formula) ?? this.make({ formula, value });
    known.set(formula, claim);
    return claim;
  }

  private make(fact: Fact): Claim {
    const { formula, value } = fact;
    const claim = (shape: Shape): Claim => {
      this.count++;
      return { ...shape, fact };
    };
    if (formula.kind[0] === (value ? "A" : "E")) return claim({ kind: "deny", denied: this.of(formula, !value) });
    switch (formula.kind) {
      case "true":
      case "false":
        return claim({ kind: "constant", value: (formula.kind === "true") === value });
      case "atom":
        return claim({ kind: "atom", index: formula.index, value });
      case "not":
        return this.of(formula.operand, !value);
      case "and":
      case "or":
      case "implies":
        return claim({
          kind: (formula.kind === "and") === value ? "both" : "either",
          left: this.of(formula.left, formula.kind === "implies" ? !value : value),
          right: this.of(formula.right, value),
        });
      case "iff": {
        const when = (left: boolean): Claim =>
          claim({ kind: "both", left: this.of(formula.left, left), right: this.of(formula.right, left === value) });
        return claim({ kind: "either", left: when(true), right: when(false) });
      }
      case "EX":
      case "AX":
        return claim({ kind: "next", goal: this.of(formula.operand, value) });
      case "EF":
      case "AG":
        return claim({ kind: "reach", goal: this.of(formula.operand, value) });
      case "EG":
      case "AF":
        return claim({ kind: "stay", along: this.of(formula.operand, value) });
      case "EU":
        return claim({ kind: "reach", goal: this.of(formula.right, true), along: this.of(formula.left, true) });
      case "AU": {
        const along = this.of(formula.right, false);
        const goal = this.of({ kind: "or", left: formula.left, right: formula.right }, false);
        return claim({
          kind: "either",
          left: claim({ kind: "reach", goal, along }),
          right: claim({ kind: "stay", along }),
        });
      }
    }
  }
}
