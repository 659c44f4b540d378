import type { LtlFormula } from "../../src/ir/formula";
import type { BinaryKind, UnaryKind } from "./support";

const unary =
  (kind: UnaryKind) =>
  (operand: LtlFormula): LtlFormula => ({ kind, operand });
const binary =
  (kind: BinaryKind) =>
  (...operands: LtlFormula[]): LtlFormula =>
    operands.reduce((left, right) => ({ kind, left, right }));

export const atom = (index: number): LtlFormula => ({ kind: "atom", index });
export const [p, q, r] = [0, 1, 2].map(atom);
export const [not, next, always, eventually, previously, historically, once] = (
  ["not", "next", "always", "eventually", "previously", "historically", "once"] as const
).map(unary);
export const [and, or, implies, iff, until, weakUntil, release, since] = (
  ["and", "or", "implies", "iff", "until", "weakUntil", "release", "since"] as const
).map(binary);

export function times(count: number, make: (index: number) => LtlFormula): LtlFormula[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
