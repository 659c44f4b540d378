import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { ANY_VALUE, type FlatTerm, isTruth, partsOf, slotsRead, valueIn } from "../../system/flat/terms";
import { between, complement, intersection, shifted, union, type ValueSet } from "./value-sets";

/** A slot has one of these values, all of which are within its range. */
export interface SlotTest {
  readonly slot: number;
  readonly values: ValueSet;
}

/** A conjunct of a guard. Equal ones are the same object. */
export type Condition = { readonly id: number; readonly slots: readonly number[] } & (
  | ({ readonly kind: "slot" } & SlotTest)
  | {
      readonly kind: "term";
      readonly term: FlatTerm;
      readonly truth: boolean;
      /** For a disjunction, its parts. */
      readonly alternatives?: readonly Guard[];
    }
);

/** All must be true. No two are of the kind "slot" for the same slot. */
export type Guard = readonly Condition[];

type Literal = readonly [term: FlatTerm, truth: boolean];

/** Any term of a single slot is tabulated if the slot has no more values than this. */
const MAX_TABULATED = 256;

/** The term that this one negates, if it does. */
export function negatedBy(term: FlatTerm): FlatTerm | undefined {
  if (term.kind !== "binary" || term.operator !== "==" || !isTruth(term.left)) return undefined;
  return term.right.kind === "constant" && term.right.value === 0 ? term.left : undefined;
}

/** Whether the range of a sum or a product shows that it does not wrap. */
export function isExact({ low, high }: FlatTerm): boolean {
  return low > ANY_VALUE.low || high < ANY_VALUE.high;
}

/** The literals that the given one joins with this operator, once negations are pushed inwards. */
function literalsOf(operator: "&&" | "||", whole: Literal): Literal[] {
  const found = new Map<number, Literal>();
  const visited = new Set<number>();
  for (const pending = [whole]; pending.length > 0; ) {
    const [term, truth] = pending.pop() as Literal;
    const key = 2 * term.id + Number(truth);
    if (visited.size === visited.add(key).size) continue;
    const negated = negatedBy(term);
    const joiner = truth === (operator === "&&") ? "&&" : "||";
    if (negated) pending.push([negated, !truth]);
    else if (term.kind === "binary" && term.operator === joiner) pending.push([term.right, truth], [term.left, truth]);
    else found.set(key, [term, truth]);
  }
  checkpoint(visited.size);
  return [...found.values()];
}

/** Where a comparison with a constant is true, and what is compared. */
function compared(term: FlatTerm): [FlatTerm, ValueSet] {
  if (term.kind === "binary") {
    const { operator, left, right } = term;
    const gap = Number(operator === "<");
    const isOrder = operator === "<" || operator === "<=";
    if (isOrder && left.kind === "constant") return [right, between(left.value + gap, ANY_VALUE.high)];
    if (isOrder && right.kind === "constant") return [left, between(ANY_VALUE.low, right.value - gap)];
    if (operator === "==" && right.kind === "constant") return [left, [right]];
    if (operator === "!=" && right.kind === "constant") return [left, complement([right])];
  }
  return [term, complement(between(0, 0))];
}

/** Splits guards into conditions. */
export class Conditions {
  readonly all: Condition[] = [];
  private readonly known = new Map<string, Condition>();
  private readonly tests = new Map<FlatTerm, SlotTest | undefined>();
  private readonly sources = new Map<FlatTerm, FlatTerm | "none" | "several">();
  private readonly ranges = new Map<number, ValueSet>();

  guardOf(term: FlatTerm, truth = true): Guard {
    const bySlot = new Map<number, ValueSet>();
    const others: Condition[] = [];
    for (const [part, wanted] of literalsOf("&&", [term, truth])) {
      if (part.kind === "constant" && (part.value !== 0) === wanted) continue;
      const test = this.testOf(part);
      if (!test) others.push(this.onTerm(part, wanted));
      else {
        const values = wanted ? test.values : complement(test.values);
        bySlot.set(test.slot, intersection(bySlot.get(test.slot) ?? this.rangeOf(test.slot), values));
      }
    }
    return [...[...bySlot].map(([slot, values]) => this.onSlot(slot, values)), ...others];
  }

  onSlot(slot: number, values: ValueSet): Condition {
    const key = `${slot} in ${values.map(({ low, high }) => `${low}:${high}`)}`;
    return entry(this.known, key, () => this.add({ id: this.all.length, kind: "slot", slots: [slot], slot, values }));
  }

  /** Where the term is not 0, if one slot decides that in a way that is quickly found. */
  testOf(term: FlatTerm): SlotTest | undefined {
    if (!this.tests.has(term)) {
      const source = this.sourceOf(term);
      const values = typeof source === "object" && this.valuesFor(term, source);
      this.tests.set(term, values ? { slot: term.first, values: intersection(values, [source]) } : undefined);
    }
    return this.tests.get(term);
  }

  rangeOf(slot: number): ValueSet {
    return this.ranges.get(slot) ?? [ANY_VALUE];
  }

  /** The one slot that the term reads. */
  private sourceOf(term: FlatTerm): FlatTerm | "none" | "several" {
    if (term.kind === "constant") return "none";
    if (term.kind === "slot") this.ranges.set(term.slot, between(term.low, term.high));
    return entry(this.sources, term, () => {
      if (term.kind === "slot") return term;
      const parts = term.kind === "binary" ? [term.left, term.right] : [term.condition, term.whenTrue, term.whenFalse];
      const [one, other] = new Set(parts.map((part) => this.sourceOf(part)).filter((source) => source !== "none"));
      return other ? "several" : one;
    });
  }

  private valuesFor(term: FlatTerm, slot: FlatTerm): ValueSet | undefined {
    const [subject, values] = compared(term);
    if (subject === slot) return values;
    if (subject.kind === "binary" && subject.operator === "+" && subject.left === slot && isExact(subject)) {
      if (subject.right.kind === "constant") return shifted(values, -subject.right.value);
    }
    const negated = negatedBy(term);
    if (negated || (term.kind === "binary" && (term.operator === "&&" || term.operator === "||"))) {
      const { operator, left, right } = term as FlatTerm & { kind: "binary" };
      const [one, other] = [left, right].map((part) => this.testOf(part)?.values);
      if (negated) return one && complement(one);
      return one && other && (operator === "&&" ? intersection : union)(one, other);
    }
    if (slot.high - slot.low >= MAX_TABULATED) return undefined;
    checkpoint((slot.high - slot.low) * partsOf([term]).length);
    const found: { low: number; high: number }[] = [];
    for (let value = slot.low; value <= slot.high; value++) {
      if (valueIn({ [slot.first]: value, length: slot.first + 1 }, term) === 0) continue;
      const last = found.at(-1);
      if (last?.high === value - 1) last.high = value;
      else found.push({ low: value, high: value });
    }
    return found;
  }

  private onTerm(term: FlatTerm, truth: boolean): Condition {
    return entry(this.known, `${term.id} is ${truth}`, () => {
      const parts = literalsOf("||", [term, truth]);
      const alternatives = parts.length > 1 ? parts.map((part) => this.guardOf(...part)) : undefined;
      const slots = slotsRead([term]);
      checkpoint(slots.length);
      return this.add({ id: this.all.length, kind: "term", slots, term, truth, alternatives });
    });
  }

  private add(condition: Condition): Condition {
    this.all.push(condition);
    return condition;
  }
}
