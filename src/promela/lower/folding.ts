import { applyBinary, applyUnary } from "../../ir/arithmetic";
import { type BinaryOperator, constant, type Expression, type UnaryOperator } from "../../ir/expression";

function folded(value: number, ...parts: readonly Expression[]): Expression {
  const names = parts.flatMap((part) => (part.kind === "constant" ? (part.computedFrom ?? part.name ?? []) : []));
  return names.length > 0 ? { kind: "constant", value, computedFrom: [...new Set(names)] } : constant(value);
}

export function unary(operator: UnaryOperator, operand: Expression): Expression {
  return operand.kind === "constant"
    ? folded(applyUnary(operator, operand.value), operand)
    : { kind: "unary", operator, operand };
}

/** A division by zero is left in place: it is an error only on a run that reaches it. */
export function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  if (left.kind === "constant") {
    if (operator === "&&" && left.value === 0) return constant(0);
    if (operator === "||" && left.value !== 0) return constant(1);
    // A C compiler shifts a constant's bits out, where the processor would take the count modulo 32.
    if ((operator === "<<" || operator === ">>") && right.kind === "constant" && right.value > 31)
      return constant(operator === ">>" ? left.value >> 31 : 0);
    const value = right.kind === "constant" ? applyBinary(operator, left.value, right.value) : undefined;
    if (value !== undefined)
      return operator === "==" || operator === "!=" ? constant(value) : folded(value, left, right);
  }
  return { kind: "binary", operator, left, right };
}

export function conditional(condition: Expression, whenTrue: Expression, whenFalse: Expression): Expression {
  if (condition.kind === "constant") return condition.value === 0 ? whenFalse : whenTrue;
  return { kind: "conditional", condition, whenTrue, whenFalse };
}
