import { applyBinary, applyUnary } from "./arithmetic";
import { type BinaryOperator, type IntegerType, truncate, type UnaryOperator } from "./expression";

/** The values from `low` to `high`, cut to a variable's type: for a byte, -1 to 2 means 255, 0, 1 and 2. */
export interface Domain {
  readonly low: number;
  readonly high: number;
  /** For channel numbers and locations: only these, in rising order. */
  readonly only?: readonly number[];
}

export function fullDomain({ bits, signed }: IntegerType): Domain {
  return signed ? { low: -(2 ** (bits - 1)), high: 2 ** (bits - 1) - 1 } : { low: 0, high: 2 ** bits - 1 };
}

export function listedDomain(values: Iterable<number>): Domain {
  const only = [...new Set(values)].sort((a, b) => a - b);
  return { low: only[0], high: only[only.length - 1], only };
}

/** Whether the domain has the value that a variable of the type holds after `value` is stored in it. */
export function admits({ low, high, only }: Domain, type: IntegerType, value: number): boolean {
  if (only) return only.includes(truncate(value, type));
  return truncate(value - low, { bits: type.bits, signed: false }) <= high - low;
}

/** All values that an expression can have when it does not fail: an interval, and sometimes a list within it. */
export interface Values {
  readonly min: number;
  readonly max: number;
  readonly only?: readonly number[];
}

export const ANY: Values = { min: -(2 ** 31), max: 2 ** 31 - 1 };
export const BOOLEAN: Values = { min: 0, max: 1 };

export function exactly(value: number): Values {
  return { min: value, max: value };
}

export function oneOf(only: readonly number[]): Values {
  if (only.length === 0) return exactly(0);
  return { min: only.reduce((a, b) => Math.min(a, b)), max: only.reduce((a, b) => Math.max(a, b)), only };
}

export function spanning(...bounds: number[]): Values {
  const [min, max] = [Math.min(...bounds), Math.max(...bounds)];
  return min < ANY.min || max > ANY.max ? ANY : { min: min | 0, max: max | 0 };
}

export function mayBe({ min, max, only }: Values, value: number): boolean {
  return min <= value && value <= max && (only?.includes(value) ?? true);
}

export function domainValues({ domain, type }: { readonly domain: Domain; readonly type: IntegerType }): Values {
  if (domain.only) return oneOf(domain.only);
  const [min, max] = [truncate(domain.low, type), truncate(domain.high, type)];
  if (max - min === domain.high - domain.low) return { min, max };
  const { low, high } = fullDomain(type);
  return { min: low, max: high };
}

export function binaryValues(operator: BinaryOperator, left: Values, right: Values): Values {
  if (left.min === left.max && right.min === right.max) return exactly(applyBinary(operator, left.min, right.min) ?? 0);
  const natural = left.min >= 0 && right.min >= 0;
  switch (operator) {
    case "+":
      return spanning(left.min + right.min, left.max + right.max);
    case "-":
      return spanning(left.min - right.max, left.max - right.min);
    case "*":
      return spanning(left.min * right.min, left.min * right.max, left.max * right.min, left.max * right.max);
    case "/":
      if (right.min > 0) return spanning(...[left.min, left.max].flatMap((end) => [end / right.min, end / right.max]));
      return natural ? spanning(0, left.max) : ANY;
    case ">>":
      return natural ? spanning(0, left.max) : ANY;
    case "%": {
      // A remainder has the sign of the dividend, and is nearer to 0 than either operand.
      const reach = Math.max(0, right.max - 1, -right.min - 1);
      return spanning(Math.min(0, Math.max(left.min, -reach)), Math.max(0, Math.min(left.max, reach)));
    }
    case "&":
      return natural ? spanning(0, Math.min(left.max, right.max)) : ANY;
    case "|":
    case "^":
      return natural ? spanning(0, 2 ** (32 - Math.clz32(left.max | right.max)) - 1) : ANY;
    case "<<":
      return ANY;
    case "&&":
      return isZero(left) || isZero(right) ? exactly(0) : BOOLEAN;
    case "||":
      return mayBe(left, 0) && mayBe(right, 0) ? BOOLEAN : exactly(1);
    case "==":
    case "!=":
      return mayOverlap(left, right) ? BOOLEAN : exactly(Number(operator === "!="));
    default: {
      // An order holds or fails throughout if it does so at both extremes.
      const [one, other] = [applyBinary(operator, left.min, right.max), applyBinary(operator, left.max, right.min)];
      return one === other ? exactly(one ?? 0) : BOOLEAN;
    }
  }
}

function mayOverlap(left: Values, right: Values): boolean {
  if (left.min === left.max) return mayBe(right, left.min);
  if (right.min === right.max) return mayBe(left, right.min);
  return left.min <= right.max && right.min <= left.max;
}

export function isZero({ min, max }: Values): boolean {
  return min === 0 && max === 0;
}

export function unaryValues(operator: UnaryOperator, { min, max }: Values): Values {
  if (min === max) return exactly(applyUnary(operator, min));
  if (operator === "!") return BOOLEAN;
  return operator === "-" ? spanning(-max, -min) : spanning(~max, ~min);
}
