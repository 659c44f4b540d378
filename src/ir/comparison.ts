import { type BinaryOperator, constant, type Expression } from "./expression";

/** A comparison is the set of orders that make it true. */
export const [LESS, EQUAL, GREATER] = [1, 2, 4];
export const ALL_ORDERS = LESS | EQUAL | GREATER;
const ORDERS: Partial<Record<BinaryOperator, number>> = {
  "<": LESS,
  "==": EQUAL,
  ">": GREATER,
  "<=": LESS | EQUAL,
  ">=": GREATER | EQUAL,
  "!=": LESS | GREATER,
};
const COMPARISON_OPERATORS = Object.keys(ORDERS) as BinaryOperator[];

export interface Comparison {
  readonly left: Expression;
  readonly right: Expression;
  readonly orders: number;
}

export function negated(orders: number): number {
  return ALL_ORDERS & ~orders;
}

/** Any expression as a truth value: `x` is `x != 0`. A constant goes to the right. */
export function asComparison(expression: Expression): Comparison {
  if (expression.kind === "unary" && expression.operator === "!") {
    const inner = asComparison(expression.operand);
    return { ...inner, orders: negated(inner.orders) };
  }
  const orders = expression.kind === "binary" ? ORDERS[expression.operator] : undefined;
  if (expression.kind !== "binary" || !orders) return { left: expression, right: constant(0), orders: LESS | GREATER };
  const { left, right } = expression;
  if (left.kind !== "constant") return { left, right, orders };
  return { left: right, right: left, orders: (orders & EQUAL) | ((orders & LESS) << 2) | ((orders & GREATER) >> 2) };
}

export function withOrders(orders: number, left: Expression, right: Expression): Expression {
  const operator = COMPARISON_OPERATORS.find((candidate) => ORDERS[candidate] === orders);
  if (!operator) throw new Error(`no operator has the orders ${orders}`);
  return { kind: "binary", operator, left, right };
}
