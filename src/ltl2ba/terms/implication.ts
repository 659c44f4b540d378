import { FALSE, TRUE } from "../symbolic/bdd";
import type { Labels } from "../symbolic/labels";
import type { Term } from "./term";

/** True only if the first term implies the second at every position of every word. */
export type Implies = (premise: Term, conclusion: Term) => boolean;

const MORE_THAN_ANY_ID = 2 ** 24;

/** Implication by syntax alone (Somenzi and Bloem, "Efficient Büchi automata from LTL formulae", 2000). */
export function syntacticImplication(labels: Labels): Implies {
  const known = new Map<number, boolean>();

  function implies(f: Term, g: Term): boolean {
    labels.budget.spend(2);
    if (f === g || g.condition === TRUE || f.negation.condition === TRUE) return true;
    if (f.condition !== FALSE && g.condition !== FALSE) return labels.implies(f.condition, g.condition);
    const key = f.id * MORE_THAN_ANY_ID + g.id;
    let result = known.get(key);
    if (result === undefined) {
      labels.budget.spend(16);
      // The rules for the other operators are these, read in the contrapositive.
      result = followsByRule(f, g) || followsByRule(g.negation, f.negation);
      known.set(key, result);
    }
    return result;
  }

  function followsByRule(f: Term, g: Term): boolean {
    if (f.kind === "or") return f.operands.every((operand) => implies(operand, g));
    const left = g.operands[0];
    const right = g.operands[1];
    const isUntil = f.kind === "until" || f.kind === "weakUntil";
    if (isUntil && implies(f.operands[0], g) && implies(f.operands[1], g)) return true;
    if (g.eventual && (f.kind === "until" || f.kind === "next") && implies(f.operands[f.operands.length - 1], g)) {
      return true;
    }
    switch (g.kind) {
      case "or":
        return g.operands.some((operand) => implies(f, operand));
      case "next":
      case "previously":
        return f.kind === g.kind && implies(f.operands[0], left);
      case "until":
      case "weakUntil":
      case "since":
        if (implies(f, right)) return true;
        if (g.kind === "weakUntil" && f.negation.eventual && implies(f, left)) return true;
        if (f.kind !== g.kind && !(f.kind === "until" && g.kind === "weakUntil")) return false;
        return implies(f.operands[0], left) && implies(f.operands[1], g.kind === "since" ? right : g);
      default:
        return false;
    }
  }

  return implies;
}
