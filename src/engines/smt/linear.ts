/**
 * Sums in a normal form. A SAT solver takes seconds to see that `(a - m) + (b + m) + c` is `a + b + c`, so terms that
 * are equal by the laws of a ring must be the same object before it meets them.
 */

import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { Rule } from "../../system/flat/flat-system";
import { pinsOf } from "../../system/flat/split";
import { type FlatTerm, isTruth, operandsOf, type Range, type Terms } from "../../system/flat/terms";

/** The sum of each term times its factor, none of them 0, modulo 2^32. The constant is the factor of the term 1. */
export type Linear = Map<FlatTerm, number>;

export function addTo(sum: Linear, part: FlatTerm, factor: number): void {
  const total = ((sum.get(part) ?? 0) + factor) | 0;
  if (total === 0) sum.delete(part);
  else sum.set(part, total);
}

/** If the term only cuts a value to its lowest bits, as storing it in a short type does. */
export function cutOf(term: FlatTerm): { readonly operand: FlatTerm; readonly bits: number } | undefined {
  if (term.kind !== "binary" || term.right.kind !== "constant") return undefined;
  const { operator, left, right } = term;
  const { value } = right;
  if (operator === "&")
    return value > 0 && (value & (value + 1)) === 0 ? { operand: left, bits: 32 - Math.clz32(value) } : undefined;
  const isExtension = operator === ">>" && left.kind === "binary" && left.operator === "<<" && left.right === right;
  return isExtension ? { operand: left.left, bits: 32 - (value & 31) } : undefined;
}

/** Terms and their factors, whose sum has the same lowest bits as the given term. */
export function linearOf(
  term: FlatTerm,
  bits = 32,
  factor = 1,
  summands: [FlatTerm, number][] = [],
): [FlatTerm, number][] {
  const cut = cutOf(term);
  if (cut && cut.bits >= bits) return linearOf(cut.operand, bits, factor, summands);
  if (term.kind === "binary") {
    const { operator, left, right } = term;
    if (operator === "+" || operator === "-") {
      return linearOf(right, bits, operator === "+" ? factor : -factor | 0, linearOf(left, bits, factor, summands));
    }
    if (right.kind === "constant" && (operator === "*" || operator === "<<")) {
      return linearOf(left, bits, Math.imul(factor, operator === "*" ? right.value : 1 << right.value), summands);
    }
    const isMultiple = right.kind === "constant" && right.value !== 0 && right.value % 2 ** bits === 0;
    if (operator === "%" && isMultiple) return linearOf(left, bits, factor, summands);
  }
  checkpoint();
  summands.push([term, factor]);
  return summands;
}

/** Before it wraps. */
export function rangeOfSum(summands: readonly (readonly [Range, number])[]): Range {
  const total = (end: (a: number, b: number) => number): number =>
    summands.reduce((sum, [{ low, high }, factor]) => sum + end(factor * low, factor * high), 0);
  return { low: total(Math.min), high: total(Math.max) };
}

export class Algebra {
  private readonly normals = new Map<FlatTerm, FlatTerm>();

  constructor(readonly terms: Terms) {}

  /** A term with the same value in every state. */
  normal(term: FlatTerm): FlatTerm {
    if (term.kind === "constant" || term.kind === "slot") return term;
    return entry(this.normals, term, () => {
      const { terms } = this;
      const [first, second, third] = operandsOf(term).map((operand) => this.normal(operand));
      if (term.kind === "conditional") return terms.conditional(first, second, third);
      const rebuilt = terms.binary(term.operator, first, second);
      if (rebuilt.kind !== "binary") return rebuilt;
      const { operator, left, right } = rebuilt;
      if (operator === "==" || operator === "!=") {
        if (isTruth(left) && isTruth(right)) return rebuilt;
        const equation = this.equation(this.difference(left, right));
        return operator === "==" ? equation : terms.not(equation);
      }
      const bits = operator === "&" && cutOf(rebuilt)?.bits;
      return bits ? terms.binary("&", this.sum(this.linear(left, bits), bits), right) : this.sum(this.linear(rebuilt));
    });
  }

  /** The normal form of the term, with other terms in the place of some slots. Calls can share `done`. */
  substituted(term: FlatTerm, values: ReadonlyMap<number, FlatTerm>, done = new Map<FlatTerm, FlatTerm>()): FlatTerm {
    return this.normal(
      this.terms.rewrite(term, (part) => (part.kind === "slot" ? values.get(part.slot) : undefined), done),
    );
  }

  /** The constants that the guard gives to slots. */
  pins(guard: FlatTerm): Map<number, FlatTerm> {
    return new Map([...pinsOf(guard)].map(([slot, value]) => [slot, this.terms.constant(value)]));
  }

  /** Where the rule's guard is true, the function gives what a term will be after it: its weakest precondition. */
  before({ guard, writes }: Rule): (term: FlatTerm) => FlatTerm {
    const pins = this.pins(guard);
    const values = new Map(pins);
    for (const { slot, value } of writes) values.set(slot, this.substituted(value, pins));
    const done = new Map<FlatTerm, FlatTerm>();
    return (term) => this.substituted(term, values, done);
  }

  difference(left: FlatTerm, right: FlatTerm): Linear {
    return this.linear(right, 32, -1, this.linear(left));
  }

  /** That the lowest bits of the sum are 0. */
  equation(sum: Linear, bits = 32): FlatTerm {
    const { terms } = this;
    const parts = this.partsOf(sum, bits);
    const sign = parts.length > 0 && parts[0][1] < 0 ? -1 : 1;
    const signed = parts.map(([part, factor]): [FlatTerm, number] => [part, (sign * factor) | 0]);
    const constant = Math.imul(-sign, sum.get(terms.true) ?? 0);
    if (bits < 32) {
      const mask = 2 ** bits - 1;
      return terms.equals(terms.binary("&", this.sum(new Map(signed), bits), terms.constant(mask)), constant & mask);
    }
    const right: Linear = new Map(signed.flatMap(([part, factor]) => (factor < 0 ? [[part, -factor | 0]] : [])));
    addTo(right, terms.true, constant);
    return terms.binary("==", this.sum(new Map(signed.filter(([, factor]) => factor > 0))), this.sum(right));
  }

  /** A term whose lowest bits are those of the sum. */
  sum(sum: Linear, bits = 32): FlatTerm {
    const { terms } = this;
    const parts = this.partsOf(sum, bits).sort((a, b) => Number(a[1] < 0) - Number(b[1] < 0));
    const total = parts.reduce((left, [part, factor]) => {
      const scaled = terms.binary("*", part, terms.constant(Math.abs(factor) | 0));
      return left === terms.false && factor > 0 ? scaled : terms.binary(factor > 0 ? "+" : "-", left, scaled);
    }, terms.false);
    return terms.binary("+", total, terms.constant(((sum.get(terms.true) ?? 0) << (32 - bits)) >> (32 - bits)));
  }

  private partsOf(sum: Linear, bits: number): [FlatTerm, number][] {
    return [...sum]
      .map(([part, factor]): [FlatTerm, number] => [part, -((-factor << (32 - bits)) >> (32 - bits)) | 0])
      .filter(([part, factor]) => part !== this.terms.true && factor !== 0)
      .sort((a, b) => a[0].id - b[0].id);
  }

  /** Adds a multiple of the term to the sum, which is right in its lowest bits. */
  private linear(term: FlatTerm, bits = 32, factor = 1, sum: Linear = new Map()): Linear {
    for (const [part, own] of linearOf(term, bits, factor)) {
      if (part.kind === "constant") addTo(sum, this.terms.true, Math.imul(own, part.value));
      else addTo(sum, part, own);
    }
    return sum;
  }
}
