import type { BinaryOperator, UnaryOperator } from "./expression";

export function applyUnary(operator: UnaryOperator, value: number): number {
  switch (operator) {
    case "!":
      return Number(value === 0);
    case "-":
      return -value | 0;
    case "~":
      return ~value;
  }
}

const OPERATIONS: Record<BinaryOperator, (left: number, right: number) => number | boolean> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": Math.imul,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "&&": (left, right) => left !== 0 && right !== 0,
  "||": (left, right) => left !== 0 || right !== 0,
};

/** The 32-bit result, or undefined for a division by zero. */
export function applyBinary(operator: BinaryOperator, left: number, right: number): number | undefined {
  if (right === 0 && (operator === "/" || operator === "%")) return undefined;
  return Number(OPERATIONS[operator](left, right)) | 0;
}
