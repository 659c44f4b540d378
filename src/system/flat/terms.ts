import { applyBinary } from "../../ir/arithmetic";
import type { BinaryOperator } from "../../ir/expression";

/** The least and the greatest value, as 32-bit signed numbers. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

/**
 * A function of the state in 32-bit signed arithmetic, which wraps. It cannot fail: a division by zero gives 0, and
 * the command that contains one has a guard against it. Equal terms of one `Terms` are the same object.
 */
export type FlatTerm = Range & {
  readonly id: number;
  /** The lowest slot that it reads, or `NO_SLOT`. */
  readonly first: number;
} & Shape;

type Shape =
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "slot"; readonly slot: number }
  /** Never `>` or `>=`. The operands of `&&` and `||` are 0 or 1. */
  | { readonly kind: "binary"; readonly operator: BinaryOperator; readonly left: FlatTerm; readonly right: FlatTerm }
  | {
      readonly kind: "conditional";
      readonly condition: FlatTerm;
      readonly whenTrue: FlatTerm;
      readonly whenFalse: FlatTerm;
    };

export const NO_SLOT = 2 ** 30 - 1;
export const ANY_VALUE: Range = { low: -(2 ** 31), high: 2 ** 31 - 1 };
const TRUTH: Range = { low: 0, high: 1 };

/** A term's key begins with one of these, with a lower number for an operator, or with the id of a condition. */
const CONSTANT = -1;
const SLOT = -2;
const OPERATORS: readonly BinaryOperator[] = [
  "&&",
  "==",
  "!=",
  "||",
  "<",
  "<=",
  "+",
  "-",
  "&",
  "*",
  "/",
  "%",
  "|",
  "^",
  "<<",
  ">>",
];

const COMMUTATIVE = new Set<BinaryOperator>(["+", "*", "&", "|", "^", "==", "!="]);

/** Undefined if the operation may wrap. */
function exactRange(operator: BinaryOperator, left: Range, right: Range): Range | undefined {
  const spanning = (...values: number[]): Range | undefined => {
    const [low, high] = [Math.min(...values) + 0, Math.max(...values) + 0];
    return low >= ANY_VALUE.low && high <= ANY_VALUE.high ? { low, high } : undefined;
  };
  const isNatural = left.low >= 0 && right.low >= 0;
  const isShift = right.low === right.high && right.low >= 0 && right.low < 32;
  switch (operator) {
    case "+":
      return spanning(left.low + right.low, left.high + right.high);
    case "-":
      return spanning(left.low - right.high, left.high - right.low);
    case "*":
      return spanning(left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high);
    case "/":
      return isNatural ? spanning(0, Math.floor(left.high / Math.max(1, right.low))) : undefined;
    case "%":
      return isNatural ? spanning(0, Math.min(left.high, Math.max(0, right.high - 1))) : undefined;
    case "&":
      return spanning(0, Math.min(...[left, right].map(({ low, high }) => (low >= 0 ? high : Infinity))));
    case "|":
    case "^":
      return isNatural ? spanning(0, 2 ** (32 - Math.clz32(left.high | right.high)) - 1) : undefined;
    case "<<":
      return isShift ? spanning(left.low * 2 ** right.low, left.high * 2 ** right.low) : undefined;
    case ">>":
      return isShift ? spanning(left.low >> right.low, left.high >> right.low) : undefined;
    case "==":
    case "!=": {
      const value = Number(operator === "!=");
      return left.high < right.low || right.high < left.low ? { low: value, high: value } : TRUTH;
    }
    case "<":
      return { low: Number(left.high < right.low), high: Number(left.low < right.high) };
    case "<=":
      return { low: Number(left.high <= right.low), high: Number(left.low <= right.high) };
    default:
      return TRUTH;
  }
}

/** Makes terms, each once and simplified. */
export class Terms {
  private readonly made: FlatTerm[] = [];
  /** Open addressing; an entry is three numbers that tell a term from all others, and one more than its id. */
  private table = new Int32Array(1024);
  readonly false = this.constant(0);
  readonly true = this.constant(1);

  get count(): number {
    return this.made.length;
  }

  constant(number: number): FlatTerm {
    const value = number | 0;
    const place = this.placeOf(CONSTANT, value, 0);
    const id = this.made.length;
    return this.at(place) ?? this.add(place, { kind: "constant", id, first: NO_SLOT, low: value, high: value, value });
  }

  /** The range must be the same each time. */
  slot(slot: number, range: Range): FlatTerm {
    if (range.low === range.high) return this.constant(range.low);
    const place = this.placeOf(SLOT, slot, 0);
    const id = this.made.length;
    return this.at(place) ?? this.add(place, { kind: "slot", id, first: slot, low: range.low, high: range.high, slot });
  }

  binary(operator: BinaryOperator, left: FlatTerm, right: FlatTerm): FlatTerm {
    if (left.kind === "constant" && right.kind === "constant") {
      return this.constant(applyBinary(operator, left.value, right.value) ?? 0);
    }
    if (operator === ">" || operator === ">=") return this.binary(operator === ">" ? "<" : "<=", right, left);
    if (operator === "&&") return this.and(left, right);
    if (operator === "||") return this.or(left, right);
    if (left.kind === "constant" && COMMUTATIVE.has(operator)) return this.binary(operator, right, left);
    return this.simplified(operator, left, right) ?? this.compound(operator, left, right);
  }

  conditional(test: FlatTerm, whenTrue: FlatTerm, whenFalse: FlatTerm): FlatTerm {
    const condition = this.truth(test);
    if (condition === this.true || whenTrue === whenFalse) return whenTrue;
    if (condition === this.false) return whenFalse;
    const place = this.placeOf(condition.id, whenTrue.id, whenFalse.id);
    const known = this.at(place);
    if (known) return known;
    const id = this.made.length;
    const first = Math.min(condition.first, whenTrue.first, whenFalse.first);
    const low = Math.min(whenTrue.low, whenFalse.low);
    const high = Math.max(whenTrue.high, whenFalse.high);
    return this.add(place, { kind: "conditional", id, first, low, high, condition, whenTrue, whenFalse });
  }

  equals(term: FlatTerm, value: number): FlatTerm {
    return this.binary("==", term, this.constant(value));
  }

  /** 1 if the term is not 0. */
  truth(term: FlatTerm): FlatTerm {
    return isTruth(term) ? term : this.binary("!=", term, this.false);
  }

  not(term: FlatTerm): FlatTerm {
    if (term.kind === "binary") {
      const { operator, left, right } = term;
      if (operator === "==" || operator === "!=") return this.binary(operator === "==" ? "!=" : "==", left, right);
      if (operator === "<" || operator === "<=") return this.binary(operator === "<" ? "<=" : "<", right, left);
    }
    return term.kind === "constant" ? this.constant(Number(term.value === 0)) : this.compound("==", term, this.false);
  }

  and(left: FlatTerm, right: FlatTerm): FlatTerm {
    return this.connective("&&", this.false, this.truth(left), this.truth(right));
  }

  or(left: FlatTerm, right: FlatTerm): FlatTerm {
    return this.connective("||", this.true, this.truth(left), this.truth(right));
  }

  /** Balanced, so that a long list does not make a deep term. */
  all(parts: readonly FlatTerm[], operator: "&&" | "||" = "&&"): FlatTerm {
    if (parts.length <= 1) return this.truth(parts[0] ?? this.constant(Number(operator === "&&")));
    const half = parts.length >> 1;
    return this.binary(operator, this.all(parts.slice(0, half), operator), this.all(parts.slice(half), operator));
  }

  any(parts: readonly FlatTerm[]): FlatTerm {
    return this.all(parts, "||");
  }

  /**
   * The term, which may come from another `Terms`, with each part replaced for which `replacement` gives something.
   * Calls with the same replacement can share `done`.
   */
  rewrite(
    term: FlatTerm,
    replacement: (part: FlatTerm) => FlatTerm | undefined,
    done: Map<FlatTerm, FlatTerm> = new Map(),
  ): FlatTerm {
    let result = replacement(term) ?? done.get(term);
    if (result) return result;
    if (term.kind === "constant") return this.constant(term.value);
    if (term.kind === "slot") return this.slot(term.slot, term);
    if (term.kind === "binary") {
      const left = this.rewrite(term.left, replacement, done);
      const isDecided = term.operator === "&&" && left === this.false;
      result = isDecided ? left : this.binary(term.operator, left, this.rewrite(term.right, replacement, done));
    } else {
      const condition = this.rewrite(term.condition, replacement, done);
      const part = (operand: FlatTerm): FlatTerm => this.rewrite(operand, replacement, done);
      if (condition.kind === "constant") result = part(condition.value ? term.whenTrue : term.whenFalse);
      else result = this.conditional(condition, part(term.whenTrue), part(term.whenFalse));
    }
    done.set(term, result);
    return result;
  }

  private connective(operator: "&&" | "||", decisive: FlatTerm, left: FlatTerm, right: FlatTerm): FlatTerm {
    if (left === decisive || right === decisive) return decisive;
    if (left.kind === "constant" || left === right) return right;
    return right.kind === "constant" ? left : this.compound(operator, left, right);
  }

  /** Constants move out of sums and across comparisons, so that a sum leaves one remainder for each partial total. */
  private simplified(operator: BinaryOperator, left: FlatTerm, right: FlatTerm): FlatTerm | undefined {
    const x = this.withoutOffset(left);
    const y = this.withoutOffset(right);
    const a = offsetOf(left);
    const b = offsetOf(right);
    switch (operator) {
      case "+":
      case "-": {
        const offset = this.constant((operator === "+" ? a + b : a - b) | 0);
        if (y === this.false) return offset === this.false ? x : this.compound("+", x, offset);
        return a === 0 && b === 0 ? undefined : this.binary("+", this.binary(operator, x, y), offset);
      }
      case "==":
      case "!=":
        if (x === y) return this.constant(Number((a === b) === (operator === "==")));
        if (y !== this.false) return undefined;
        if (a !== 0) return this.binary(operator, x, this.constant((b - a) | 0));
        if (!isTruth(left) || (b !== 0 && b !== 1)) return undefined;
        return (b === 1) === (operator === "==") ? left : this.not(left);
      case "<":
      case "<=":
        return left === right ? this.constant(Number(operator === "<=")) : undefined;
      case "*":
      case "/":
        return right === this.true ? left : undefined;
      case "%":
        return right.kind === "constant" && left.low >= 0 && left.high < b ? left : undefined;
      case "&":
        return right.kind === "constant" && (b & (b + 1)) === 0 && left.low >= 0 && left.high <= b ? left : undefined;
      default:
        return right === this.false ? left : undefined;
    }
  }

  private withoutOffset(term: FlatTerm): FlatTerm {
    if (term.kind === "constant") return this.false;
    return term.kind === "binary" && offsetOf(term) !== 0 ? term.left : term;
  }

  private compound(operator: BinaryOperator, left: FlatTerm, right: FlatTerm): FlatTerm {
    const code = SLOT - 1 - OPERATORS.indexOf(operator);
    const known = this.at(this.placeOf(code, left.id, right.id));
    if (known) return known;
    const { low, high } = exactRange(operator, left, right) ?? ANY_VALUE;
    if (low === high) return this.constant(low);
    const first = Math.min(left.first, right.first);
    const term = { kind: "binary", id: this.made.length, first, low, high, operator, left, right } as const;
    return this.add(this.placeOf(code, left.id, right.id), term);
  }

  /** Where the term with this key is, or else is to go. Then the key is already there, for `add`. */
  private placeOf(kind: number, a: number, b: number): number {
    const { table } = this;
    const mask = table.length - 4;
    const hash = Math.imul(Math.imul(Math.imul(kind, 0x9e3779b1) + a, 0x85ebca77) + b, 0xc2b2ae3d);
    let place = (hash ^ (hash >>> 15)) & mask;
    for (; table[place + 3] !== 0; place = (place + 4) & mask) {
      if (table[place] === kind && table[place + 1] === a && table[place + 2] === b) return place;
    }
    table[place] = kind;
    table[place + 1] = a;
    table[place + 2] = b;
    return place;
  }

  private at(place: number): FlatTerm | undefined {
    const number = this.table[place + 3];
    return number === 0 ? undefined : this.made[number - 1];
  }

  private add(place: number, term: FlatTerm): FlatTerm {
    const old = this.table;
    old[place + 3] = this.made.push(term);
    if (8 * this.made.length < old.length) return term;
    this.table = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 4) {
      if (old[at + 3] !== 0) this.table[this.placeOf(old[at], old[at + 1], old[at + 2]) + 3] = old[at + 3];
    }
    return term;
  }
}

/** The constant that a sum ends in. */
function offsetOf(term: FlatTerm): number {
  const last = term.kind === "binary" && term.operator === "+" ? term.right : term;
  return last.kind === "constant" ? last.value : 0;
}

export function isTruth({ low, high }: Range): boolean {
  return low >= 0 && high <= 1;
}

export function operandsOf(term: FlatTerm): FlatTerm[] {
  if (term.kind === "binary") return [term.left, term.right];
  return term.kind === "conditional" ? [term.condition, term.whenTrue, term.whenFalse] : [];
}

/** The terms and all that they are made of, each once. */
export function partsOf(terms: readonly FlatTerm[]): FlatTerm[] {
  const parts = new Set(terms);
  for (const part of parts) for (const operand of operandsOf(part)) parts.add(operand);
  return [...parts];
}

/** In rising order. */
export function slotsRead(terms: readonly FlatTerm[]): number[] {
  const slots: number[] = [];
  for (const part of partsOf(terms)) if (part.kind === "slot") slots.push(part.slot);
  return slots.sort((a, b) => a - b);
}

/** The conditions that the term joins with this operator. */
export function joinedBy(operator: "&&" | "||", term: FlatTerm, parts: FlatTerm[] = []): FlatTerm[] {
  if (term.kind !== "binary" || term.operator !== operator) parts.push(term);
  else joinedBy(operator, term.right, joinedBy(operator, term.left, parts));
  return parts;
}

/** The two sides of a condition that says that a term equals a constant. */
export function equationOf(condition: FlatTerm): { readonly term: FlatTerm; readonly value: number } | undefined {
  if (condition.kind === "slot" && isTruth(condition)) return { term: condition, value: 1 };
  if (condition.kind !== "binary" || condition.operator !== "==" || condition.right.kind !== "constant") {
    return undefined;
  }
  return { term: condition.left, value: condition.right.value };
}

/** The value in a state. Calls for the same state can share `done`. */
export function valueIn(state: ArrayLike<number>, term: FlatTerm, done: Map<FlatTerm, number> = new Map()): number {
  if (term.kind === "constant") return term.value;
  if (term.kind === "slot") return state[term.slot];
  let value = done.get(term);
  if (value !== undefined) return value;
  if (term.kind === "conditional") {
    value = valueIn(state, valueIn(state, term.condition, done) ? term.whenTrue : term.whenFalse, done);
  } else {
    const left = valueIn(state, term.left, done);
    const isDecided = term.operator === "&&" && left === 0;
    value = isDecided ? 0 : (applyBinary(term.operator, left, valueIn(state, term.right, done)) ?? 0);
  }
  done.set(term, value);
  return value;
}
