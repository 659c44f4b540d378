import { ANY_VALUE, type Range } from "../../system/flat/terms";

/** Integers, as intervals in rising order with gaps between them. */
export type ValueSet = readonly Range[];

export function between(low: number, high: number): ValueSet {
  return low <= high ? [{ low, high }] : [];
}

export function intersection(one: ValueSet, other: ValueSet): ValueSet {
  return one.flatMap((a) => other.flatMap((b) => between(Math.max(a.low, b.low), Math.min(a.high, b.high))));
}

export function meet(one: ValueSet, other: ValueSet): boolean {
  return one.some((a) => other.some((b) => a.low <= b.high && b.low <= a.high));
}

/** Among the 32-bit integers. */
export function complement(set: ValueSet): ValueSet {
  return [...set, { low: ANY_VALUE.high + 1 }].flatMap(({ low }, at) =>
    between(at === 0 ? ANY_VALUE.low : set[at - 1].high + 1, low - 1),
  );
}

export function union(one: ValueSet, other: ValueSet): ValueSet {
  return complement(intersection(complement(one), complement(other)));
}

export function shifted(set: ValueSet, offset: number): ValueSet {
  return set.map(({ low, high }) => ({ low: low + offset, high: high + offset }));
}

export function onlyValue(set: ValueSet): number | undefined {
  return set.length === 1 && set[0].low === set[0].high ? set[0].low : undefined;
}
