import type { BinaryOperator, Expression } from "../../../ir/expression";
import type { CtlFormula } from "../../../ir/formula";
import type { Atom } from "../../../ir/model";
import { not } from "../../claims";

type Condition = Pick<Atom, "expression" | "text">;

/** On the negations of two conditions, each gives the negation of the whole. None spares its second operand. */
const CONNECTIVES: Partial<Record<CtlFormula["kind"], readonly [text: string, operator: BinaryOperator]>> = {
  and: ["&&", "|"],
  or: ["||", "&"],
  implies: ["->", "<"],
  iff: ["<->", "!="],
};

/**
 * The formulas with each largest part that speaks of one state as a single atom. `a[0] || a[1]` is symmetric though
 * neither side is. New atoms are added to the list, and `used` has the indices of those that remain.
 */
export function withWholeAtoms(
  formulas: readonly CtlFormula[],
  given: readonly Condition[],
): { formulas: CtlFormula[]; atoms: Condition[]; used: Set<number> } {
  const atoms = [...given];
  const used = new Set<number>();
  function conditionOf(formula: CtlFormula): Condition | undefined {
    if (formula.kind === "atom") return given[formula.index];
    const operand = formula.kind === "not" && conditionOf(formula.operand);
    if (operand) return { expression: not(operand.expression), text: `!(${operand.text})` };
    const connective = CONNECTIVES[formula.kind];
    const left = connective && "left" in formula && conditionOf(formula.left);
    const right = left && conditionOf(formula.right);
    if (!left || !right) return undefined;
    const [text, operator] = connective;
    const denial: Expression = { kind: "binary", operator, left: not(left.expression), right: not(right.expression) };
    return { expression: not(denial), text: `(${left.text} ${text} ${right.text})` };
  }
  function rewrite(formula: CtlFormula): CtlFormula {
    const isLiteral = formula.kind === "atom" || (formula.kind === "not" && formula.operand.kind === "atom");
    const condition = isLiteral ? undefined : conditionOf(formula);
    if (condition) return rewrite({ kind: "atom", index: atoms.push(condition) - 1 });
    if (formula.kind === "atom") used.add(formula.index);
    if ("operand" in formula) return { ...formula, operand: rewrite(formula.operand) };
    return "left" in formula ? { ...formula, left: rewrite(formula.left), right: rewrite(formula.right) } : formula;
  }
  return { formulas: formulas.map(rewrite), atoms, used };
}
