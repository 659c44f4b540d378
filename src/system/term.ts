import { applyBinary, applyUnary } from "../ir/arithmetic";
import type { BinaryOperator, UnaryOperator } from "../ir/expression";
import type { Command } from "./command";
import { type Cases, type List, lazyCases } from "./lazy";
import type { StateVariable } from "./variable";

/** Something that can go wrong in a step. A run goes on after any but a run-time error. */
export interface Fault {
  readonly kind: "assertion" | "trace" | "run-time error";
  /** In the model's terms, such as "index 3 is out of bounds for a[3]", given the offending value. */
  readonly describe: (value: number) => string;
}

export const DIVISION_BY_ZERO: Fault = { kind: "run-time error", describe: () => "division by zero" };

/**
 * A 32-bit signed integer, with C's operators and no side effect. Operands are evaluated from left to right, and only
 * as far as `&&`, `||` and the conditional need. A term fails, as a run-time error, if a `checked` part of it does or
 * if it divides by zero; no other can.
 */
export type Term =
  | { readonly kind: "constant"; readonly value: number }
  /** The index is always within the variable. */
  | { readonly kind: "read"; readonly variable: StateVariable; readonly index: Term }
  | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Term }
  | { readonly kind: "binary"; readonly operator: BinaryOperator; readonly left: Term; readonly right: Term }
  | { readonly kind: "conditional"; readonly condition: Term; readonly whenTrue: Term; readonly whenFalse: Term }
  /** The value, if it is at least 0 and below `limit`. */
  | { readonly kind: "checked"; readonly value: Term; readonly limit: number; readonly fault: Fault }
  /** 1 if the operand fails, and otherwise 0. */
  | { readonly kind: "fails"; readonly operand: Term }
  | { readonly kind: "switch"; readonly on: Term; readonly cases: Cases<Term> }
  | { readonly kind: "sum"; readonly terms: List<Term> }
  /** The first of the terms that is not 0; else 0. */
  | { readonly kind: "any"; readonly terms: List<Term> }
  /** The least value of the temporary `index` below `count` that passes the test; `count` if none does. */
  | { readonly kind: "find"; readonly index: StateVariable; readonly count: Term; readonly test: Term }
  /** 1 if the command is executable; 0 if it is not, or while this very term is being evaluated. */
  | { readonly kind: "enabled"; readonly command: Command };

export type TermOf<Kind extends Term["kind"]> = Extract<Term, { kind: Kind }>;

export const ZERO: Term = { kind: "constant", value: 0 };
export const ONE: Term = { kind: "constant", value: 1 };

export function constant(value: number): Term {
  if (value === 0) return ZERO;
  return value === 1 ? ONE : { kind: "constant", value };
}

export function read(variable: StateVariable, index = ZERO): Term {
  return { kind: "read", variable, index };
}

export function unary(operator: UnaryOperator, operand: Term): Term {
  if (operand.kind === "constant") return constant(applyUnary(operator, operand.value));
  return { kind: "unary", operator, operand };
}

export function not(operand: Term): Term {
  return unary("!", operand);
}

export function binary(operator: BinaryOperator, left: Term, right: Term): Term {
  if (left.kind === "constant") {
    const value = right.kind === "constant" ? applyBinary(operator, left.value, right.value) : undefined;
    if (value !== undefined) return constant(value);
    if (operator === "&&") return left.value === 0 ? ZERO : truthOf(right);
    if (operator === "||") return left.value === 0 ? truthOf(right) : ONE;
    if (operator === "+" && left.value === 0) return right;
  }
  if (right.kind === "constant") {
    if (operator === "+" && right.value === 0) return left;
    if (operator === (right.value === 0 ? "||" : "&&")) return truthOf(left);
  }
  return { kind: "binary", operator, left, right };
}

const TESTS: ReadonlySet<string> = new Set(["!", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]);

/** Whether it is a comparison or a connective, and so 0 or 1. */
export function isTest(term: Term): boolean {
  return (term.kind === "binary" || term.kind === "unary") && TESTS.has(term.operator);
}

function truthOf(term: Term): Term {
  return isTest(term) ? term : binary("!=", term, ZERO);
}

export function equals(left: Term, value: number): Term {
  return binary("==", left, constant(value));
}

/** Joins the terms, in order, as a balanced tree: a long chain would be too deep to walk. */
export function joined(operator: "&&" | "||" | "+", terms: readonly Term[]): Term {
  if (terms.length === 0) return operator === "&&" ? ONE : ZERO;
  if (terms.length === 1) return operator === "+" ? terms[0] : truthOf(terms[0]);
  const half = terms.length >> 1;
  return binary(operator, joined(operator, terms.slice(0, half)), joined(operator, terms.slice(half)));
}

export function conditional(condition: Term, whenTrue: Term, whenFalse: Term): Term {
  if (condition.kind === "constant") return condition.value === 0 ? whenFalse : whenTrue;
  return { kind: "conditional", condition, whenTrue, whenFalse };
}

export function checked(value: Term, limit: number, fault: Fault): Term {
  const passes = value.kind === "constant" && value.value >= 0 && value.value < limit;
  return passes ? value : { kind: "checked", value, limit, fault };
}

/** Always fails, with the value as the offending one. */
export function failing(fault: Fault, value = ZERO): Term {
  return checked(value, 0, fault);
}

export function fails(operand: Term): Term {
  return operand.kind === "constant" ? ZERO : { kind: "fails", operand };
}

/** The condition, counted as false where it fails. */
export function unfailing(condition: Term): Term {
  return binary("&&", not(fails(condition)), condition);
}

/** The value of `second`, unless `first` fails. */
export function after(first: Term, second: Term): Term {
  return first.kind === "constant" ? second : binary("+", binary("&", first, ZERO), second);
}

export function switchTerm(on: Term, cases: (value: number) => Term): Term {
  return on.kind === "constant" ? cases(on.value) : { kind: "switch", on, cases: lazyCases(cases) };
}

/** The terms directly inside this one, but for the cases of a switch. */
export function partsOf(term: Term): readonly Term[] {
  switch (term.kind) {
    case "constant":
    case "enabled":
      return [];
    case "read":
      return [term.index];
    case "unary":
    case "fails":
      return [term.operand];
    case "binary":
      return [term.left, term.right];
    case "conditional":
      return [term.condition, term.whenTrue, term.whenFalse];
    case "checked":
      return [term.value];
    case "switch":
      return [term.on];
    case "sum":
    case "any":
      return term.terms();
    case "find":
      return [term.count, term.test];
  }
}
