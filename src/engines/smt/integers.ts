import { entry } from "../../base/memo";
import { ANY_VALUE, type FlatTerm, isTruth, partsOf, type Range } from "../../system/flat/terms";
import type { Formula, Solver } from "../solver";
import { type Binary, Formulas } from "./formulas";
import { cutOf, linearOf, rangeOfSum } from "./linear";

/** A sum that can wrap more often than this is reduced by `mod`, and any other by a case for each time. */
const MAX_WRAPS = 6;

function isLinearOperation(term: FlatTerm): boolean {
  if (term.kind !== "binary" || cutOf(term)) return true;
  const { operator, left, right } = term;
  if (operator === "*") return right.kind === "constant" || isTruth(left) || isTruth(right);
  if (["/", "%", "<<", ">>"].includes(operator)) return right.kind === "constant";
  return !["&", "|", "^"].includes(operator) || (isTruth(left) && isTruth(right));
}

/** Whether `Integers` can take the terms. */
export function isLinear(terms: readonly FlatTerm[]): boolean {
  return partsOf(terms).every(isLinearOperation);
}

/**
 * Every number is a mathematical integer, and each wrap is written out, so the meaning is that of `BitVectors`. Simplex
 * decides in a millisecond inequalities among sums that take a SAT solver a second. It only finds proofs: what counts is
 * their check over bit-vectors.
 */
export class Integers extends Formulas {
  private readonly constants = new Map<number, Formula>();

  solver(): Solver {
    return this.z3.solver();
  }

  constant(value: number): Formula {
    const { api, context } = this.z3;
    return entry(this.constants, value, () =>
      this.z3.checked(api.mk_numeral(context, `${value}`, api.mk_int_sort(context))),
    );
  }

  variable(): Formula {
    return this.fresh(this.z3.api.mk_int_sort(this.z3.context));
  }

  /** Z3 rewrites a comparison of this with a constant to one of the flags, so that simplex never sees a location. */
  oneOf(values: readonly number[]): Formula {
    if (values.length === 1) return this.constant(values[0]);
    const half = values.length >> 1;
    return this.conditional(this.flag(), this.oneOf(values.slice(0, half)), this.oneOf(values.slice(half)));
  }

  compare(operator: "<" | "<=", left: Formula, right: Formula): Formula {
    return this.apply(operator === "<" ? "mk_lt" : "mk_le", left, right);
  }

  arithmetic(term: Binary, number: (term: FlatTerm) => Formula): Formula {
    const { operator, left, right } = term;
    const zero = this.constant(0);
    const cut = cutOf(term);
    if (cut) return this.wrapped(cut.operand, cut.bits, operator === ">>" ? -(2 ** (cut.bits - 1)) : 0, number);
    if (operator === ">>") return this.apply("mk_div", number(left), this.constant(2 ** (right.low & 31)));
    if (operator === "/" || operator === "%") return this.division(term, number(left));
    if (right.kind === "constant" || operator === "+" || operator === "-") {
      if (!["&", "|", "^"].includes(operator)) return this.wrapped(term, 32, ANY_VALUE.low, number);
    }
    const [test, other] = isTruth(left) ? [left, right] : [right, left];
    const isOff = this.equal(number(test), zero);
    if (operator === "*" || operator === "&") return this.conditional(isOff, zero, number(other));
    const negation = this.conditional(this.equal(number(other), zero), this.constant(1), zero);
    return this.conditional(isOff, number(other), operator === "|" ? this.constant(1) : negation);
  }

  private division({ operator, left, right }: Binary, dividend: Formula): Formula {
    if (right.low === 0) return this.constant(0);
    const size = Math.abs(right.low);
    const ofNatural = (value: Formula, high: number): Formula =>
      operator === "/"
        ? this.apply("mk_div", value, this.constant(size))
        : this.reduced(value, { low: 0, high }, 0, size);
    let result = ofNatural(dividend, left.high);
    if (left.low < 0) {
      const negative = this.scaled(ofNatural(this.scaled(dividend, -1), -left.low), -1);
      result = this.conditional(this.compare("<", dividend, this.constant(0)), negative, result);
    }
    if (operator === "%") return this.remainder(right, dividend, result);
    if (right.low > 0) return result;
    return this.reduced(this.scaled(result, -1), { low: -(2 ** 31), high: 2 ** 31 }, ANY_VALUE.low, 2 ** 32);
  }

  /** The number from `least` on whose lowest bits are the term's. */
  private wrapped(term: FlatTerm, bits: number, least: number, number: (term: FlatTerm) => Formula): Formula {
    const { api, context } = this.z3;
    const summands = linearOf(term, bits);
    const sum = api.mk_add(
      context,
      summands.map(([part, factor]) => this.scaled(number(part), factor)),
    );
    return this.reduced(this.z3.checked(sum), rangeOfSum(summands), least, 2 ** bits);
  }

  /** The value, which is within the range, plus the multiple of `size` that brings it to `least` or just above. */
  private reduced(value: Formula, range: Range, least: number, size: number): Formula {
    const { api, context } = this.z3;
    const plus = (one: Formula, offset: number): Formula =>
      this.z3.checked(api.mk_add(context, [one, this.constant(offset)]));
    const [first, last] = [range.low, range.high].map((end) => Math.floor((end - least) / size));
    if (last - first > MAX_WRAPS) return plus(this.apply("mk_mod", plus(value, -least), this.constant(size)), least);
    let wraps = this.constant(-first * size);
    for (let times = first + 1; times <= last; times++) {
      wraps = this.conditional(
        this.compare("<=", this.constant(least + times * size), value),
        this.constant(-times * size),
        wraps,
      );
    }
    return this.z3.checked(api.mk_add(context, [value, wraps]));
  }

  private scaled(value: Formula, factor: number): Formula {
    return factor === 1 ? value : this.z3.checked(this.z3.api.mk_mul(this.z3.context, [this.constant(factor), value]));
  }

  private apply(name: `mk_${"lt" | "le" | "div" | "mod"}`, left: Formula, right: Formula): Formula {
    return this.z3.checked(this.z3.api[name](this.z3.context, left, right));
  }
}
