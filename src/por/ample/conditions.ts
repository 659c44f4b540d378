import { type BinaryOperator, constant, type Expression } from "../../ir/expression";
import { keyOf } from "../../ir/key";
import { operands } from "../../ir/traverse";

export const TRUE = constant(1);
export const FALSE = constant(0);

export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}

export function not(operand: Expression): Expression {
  if (operand.kind === "constant") return operand.value === 0 ? TRUE : FALSE;
  if (operand.kind === "unary" && operand.operator === "!") return operand.operand;
  return { kind: "unary", operator: "!", operand };
}

export function withTruth(expression: Expression, truth: boolean): Expression {
  return truth ? expression : not(expression);
}

/** The operands of a chain of `&&` or of `||`. */
export function chainOf(operator: "&&" | "||", expression: Expression): Expression[] {
  if (expression.kind !== "binary" || expression.operator !== operator) return [expression];
  return [...chainOf(operator, expression.left), ...chainOf(operator, expression.right)];
}

function join(operator: "&&" | "||", parts: readonly Expression[]): Expression {
  const [neutral, decisive] = operator === "&&" ? [TRUE, FALSE] : [FALSE, TRUE];
  const open = parts.filter((part) => part !== neutral);
  if (open.includes(decisive)) return decisive;
  if (open.length <= 1) return open[0] ?? neutral;
  const distinct = new Map(open.flatMap((part) => chainOf(operator, part)).map((part) => [keyOf(part), part]));
  return [...distinct.values()].reduce((left, right) => binary(operator, left, right));
}

/** Like `or` and `not`, it gives the very objects `TRUE` and `FALSE` where it can, and is meant only as a truth value. */
export function and(...parts: readonly Expression[]): Expression {
  return join("&&", parts);
}

export function or(...parts: readonly Expression[]): Expression {
  return join("||", parts);
}

/** The number of elementary tests in a condition: a measure of its cost. */
export function testCount(condition: Expression): number {
  if (condition.kind === "constant") return 0;
  const isConnective = "operator" in condition && ["&&", "||", "!"].includes(condition.operator);
  return isConnective ? operands(condition).reduce((count, part) => count + testCount(part), 0) : 1;
}
