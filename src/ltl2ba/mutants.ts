/**
 * A part makes no difference to a formula that holds if the formula still holds with the part at its worst: false where
 * it counts positively, true where negatively (Kupferman and Vardi, "Vacuity detection in temporal model checking",
 * 2003, after Beer and others, 1997). It is enough to try the atoms.
 */

import { entry } from "../base/memo";
import type { CtlFormula, LtlFormula } from "../ir/formula";

type Formula = LtlFormula | CtlFormula;

/** An atom with its sign, or the whole left side of an implication, which then has a `consequent`. */
export interface Part<Logic> {
  readonly formula: Logic;
  readonly isPositive: boolean;
  readonly consequent?: Logic;
}

const truth = (value: boolean): Formula => ({ kind: value ? "true" : "false" });
const constantOf = ({ kind }: Formula): boolean | undefined =>
  kind === "true" || kind === "false" ? kind === "true" : undefined;

/** These have the value of a constant operand. `EX true` does not, where a run can end. */
const TRANSPARENT: readonly string[] = ["always", "eventually", "next", "once", "historically", "AG", "EF", "AF"];

function folded(formula: Formula): Formula {
  if ("operand" in formula) {
    const value = constantOf(formula.operand);
    if (value !== undefined && formula.kind === "not") return truth(!value);
    return value !== undefined && TRANSPARENT.includes(formula.kind) ? formula.operand : formula;
  }
  if (!("left" in formula)) return formula;
  const [left, right] = [constantOf(formula.left), constantOf(formula.right)];
  if (formula.kind !== "and" && formula.kind !== "or")
    return right === false && ["until", "release", "since", "AU", "EU"].includes(formula.kind)
      ? formula.right
      : formula;
  const decisive = formula.kind === "or";
  if (left === decisive || right === decisive) return truth(decisive);
  return left !== undefined ? formula.right : right !== undefined ? formula.left : formula;
}

/** The formula itself if nothing is replaced. An operand of `<->` has no sign, and is left alone. */
function replaced(formula: Formula, isPositive: boolean, replaces: (part: Part<Formula>) => boolean): Formula {
  if (formula.kind === "atom") return replaces({ formula, isPositive }) ? truth(!isPositive) : formula;
  if ("operand" in formula) {
    const operand = replaced(formula.operand, isPositive !== (formula.kind === "not"), replaces);
    return operand === formula.operand ? formula : folded({ ...formula, operand } as Formula);
  }
  if (!("left" in formula) || formula.kind === "iff") return formula;
  const right = replaced(formula.right, isPositive, replaces);
  const isTrigger = formula.kind === "implies" && isPositive;
  // To say more in a premise than is needed is usual, and harmless.
  if (isTrigger && replaces({ formula: formula.left, isPositive: false, consequent: formula.right })) return right;
  const left = isTrigger ? formula.left : replaced(formula.left, isPositive !== (formula.kind === "implies"), replaces);
  return left === formula.left && right === formula.right ? formula : folded({ ...formula, left, right } as Formula);
}

function firstAtomOf(formula: Formula): number | undefined {
  if (formula.kind === "atom") return formula.index;
  if ("operand" in formula) return firstAtomOf(formula.operand);
  return "left" in formula ? (firstAtomOf(formula.left) ?? firstAtomOf(formula.right)) : undefined;
}

export function conjunctsOf<Logic extends Formula>(formula: Logic): Logic[] {
  return formula.kind === "and" && "left" in formula
    ? [formula.left as Logic, formula.right as Logic].flatMap(conjunctsOf)
    : [formula];
}

export interface Mutant<Logic> {
  /** One of the parts that it replaces, and an atom of that. */
  readonly part: Part<Logic>;
  readonly atom: number;
  readonly formula: Logic;
}

/**
 * For each of the first so many groups of parts, the conjuncts that change. Those that become plainly false are left
 * out. Parts are of one group if their first atoms are.
 */
export function mutantsOf<Logic extends Formula>(
  formula: Logic,
  groupOf: (atom: number) => string,
  most: number,
): Mutant<Logic>[] {
  const groups = new Map<string, Omit<Mutant<Logic>, "formula">>();
  const keyOf = (part: Part<Formula>, atom = firstAtomOf(part.formula)): string =>
    atom === undefined ? "" : `${part.isPositive} ${part.consequent?.kind} ${groupOf(atom)}`;
  replaced(formula, true, (part) => {
    const atom = firstAtomOf(part.formula);
    // `p -> <> !p` is just `<> !p`, whatever the model does.
    const isRepeated = part.consequent && atom === firstAtomOf(part.consequent);
    if (atom !== undefined && !isRepeated && groups.size < most)
      entry(groups, keyOf(part), () => ({ part: part as Part<Logic>, atom }));
    return false;
  });
  return [...groups].flatMap(([key, group]) => {
    const mutant = conjunctsOf(formula)
      .flatMap((conjunct) => {
        const changed = replaced(conjunct, true, (part) => keyOf(part) === key);
        return changed === conjunct ? [] : [changed];
      })
      .reduce((left, right) => folded({ kind: "and", left, right } as Formula));
    return mutant.kind === "false" ? [] : { ...group, formula: mutant as Logic };
  });
}
