import { asComparison, type Comparison, EQUAL, GREATER, LESS } from "../../ir/comparison";
import type { Expression } from "../../ir/expression";
import { mayBe, type Values } from "../../ir/intervals";
import { keyOf } from "../../ir/key";
import type { Location, Transition } from "../../ir/model";
import { chainOf } from "./conditions";

/** Beyond this many options, a choice is taken to be a real one without comparing all pairs. */
const MAX_COMPARED_OPTIONS = 16;

export function overlap(one: Values, other: Values): boolean {
  if (one.max < other.min || other.max < one.min) return false;
  if (one.only) return one.only.some((value) => mayBe(other, value));
  return other.only?.some((value) => mayBe(one, value)) ?? true;
}

/** The comparison's truth, if it is the same for all these values. */
export function compare(orders: number, left: Values, right: Values): boolean | undefined {
  const possible =
    (left.min < right.max ? LESS : 0) | (overlap(left, right) ? EQUAL : 0) | (left.max > right.min ? GREATER : 0);
  if ((possible & orders) === 0) return false;
  return (possible & ~orders) === 0 ? true : undefined;
}

export type Valuation = (expression: Expression) => Values;

/** The expression's truth, if it is the same whenever evaluating it does not fail. */
export function decide(expression: Expression, valuesOf: Valuation): boolean | undefined {
  if (expression.kind === "unary" && expression.operator === "!") {
    const truth = decide(expression.operand, valuesOf);
    return truth === undefined ? undefined : !truth;
  }
  if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
    const decisive = expression.operator === "||";
    const [left, right] = [decide(expression.left, valuesOf), decide(expression.right, valuesOf)];
    if (left === decisive || right === decisive) return decisive;
    return left === undefined || right === undefined ? undefined : !decisive;
  }
  const { left, right, orders } = asComparison(expression);
  return compare(orders, valuesOf(left), valuesOf(right));
}

function contradict(one: Comparison, other: Comparison): boolean {
  if (keyOf(one.left) !== keyOf(other.left)) return false;
  if (keyOf(one.right) === keyOf(other.right)) return (one.orders & other.orders) === 0;
  if (one.right.kind !== "constant" || other.right.kind !== "constant") return false;
  const bounds = [one.right.value, other.right.value];
  const holds = (orders: number, value: number, bound: number): boolean =>
    (orders & (1 << (Math.sign(value - bound) + 1))) !== 0;
  return !bounds
    .flatMap((bound) => [bound - 1, bound, bound + 1])
    .some((value) => holds(one.orders, value, bounds[0]) && holds(other.orders, value, bounds[1]));
}

function excludeEachOther(one: Transition, other: Transition): boolean {
  if (one.isElse || other.isElse || (one.dStepEntry !== undefined && one.dStepEntry === other.dStepEntry)) return true;
  const [a, b] = [one.action, other.action];
  if (a.kind === "receive" && b.kind === "receive" && keyOf(a.channel) === keyOf(b.channel)) {
    return a.fields.some((field, at) => {
      const rival = b.fields.at(at);
      return field.kind === "match" && rival?.kind === "match" && keyOf(field.value) !== keyOf(rival.value);
    });
  }
  if (a.kind !== "guard" || b.kind !== "guard") return false;
  const [first, second] = [a, b].map(({ condition }) => [condition, ...chainOf("&&", condition)].map(asComparison));
  return first.some((test) => second.some((rival) => contradict(test, rival)));
}

/** Whether two of these options seem executable together. An estimate: only the amount of merging rests on it. */
export function isRealChoice(location: Location, options: readonly Transition[]): boolean {
  if (location.insideDStep || options.length < 2) return false;
  if (options.length > MAX_COMPARED_OPTIONS) return true;
  return location.levels.some((level) => {
    const rivals = options.filter((option) => level.includes(option));
    return rivals.some((one, at) => rivals.slice(0, at).some((other) => !excludeEachOther(one, other)));
  });
}
