/** Place/transition nets. Numbers of tokens are exact up to 2^53, and so are not the 32-bit values of expressions. */

import { entry } from "../base/memo";

/** All that one transition has to do with one place. */
export interface Arc {
  readonly place: number;
  /** The transition is enabled only with at least `needs` tokens in the place, and fewer than `below`. */
  readonly needs: number;
  readonly below: number;
  readonly change: number;
}

export interface Net {
  /** By place. */
  readonly initial: readonly number[];
  /** The arcs of each transition, with at most one for a place. */
  readonly transitions: readonly (readonly Arc[])[];
  /** By place, for drawing. The arcs already say what they mean. */
  readonly capacities?: readonly number[];
  /** By place, the most tokens that can be counted. To go above that or below 0 is a run-time error. */
  readonly ceilings?: readonly number[];
}

/** The checks that every net has. The first two are made by default. */
export const NET_CHECKS: readonly string[] = ["deadlock", "bounded", "safe", "quasi-live", "live"];

export type Marking = ArrayLike<number>;

/** The most for a marking, a weight or a number in a formula. It leaves room for sums. */
export const MAX_TOKENS = 2 ** 48;

export function nodesIn({ initial, transitions }: Net): number {
  return initial.length + transitions.length;
}

export function isEnabled(arcs: readonly Arc[], marking: Marking): boolean {
  for (const { place, needs, below } of arcs) if (marking[place] < needs || marking[place] >= below) return false;
  return true;
}

export function fire(arcs: readonly Arc[], marking: Float64Array, times = 1): void {
  for (const { place, change } of arcs) marking[place] += times * change;
}

/** After a firing: a search must not go on, since its numbers would soon be rounded. */
export function isTooFull(arcs: readonly Arc[], marking: Marking): boolean {
  for (const { place } of arcs) if (marking[place] > 16 * MAX_TOKENS) return true;
  return false;
}

export function enabledTransitions({ transitions }: Net, marking: Marking): number[] {
  const enabled: number[] = [];
  for (let id = 0; id < transitions.length; id++) if (isEnabled(transitions[id], marking)) enabled.push(id);
  return enabled;
}

export function markingAfter({ initial, transitions }: Net, steps: readonly number[]): Float64Array {
  const marking = Float64Array.from(initial);
  for (const id of steps) fire(transitions[id], marking);
  return marking;
}

/** The places that gain tokens if the sequence, once it has fired, is sure to be able to fire again and again. */
export function pumpedPlaces({ transitions }: Net, lap: readonly number[]): number[] {
  const gains = new Map<number, number>();
  const arcs = lap.flatMap((id) => transitions[id]);
  for (const { place, change } of arcs) gains.set(place, (gains.get(place) ?? 0) + change);
  const repeats = arcs.every(
    ({ place, below }) => gains.get(place) === 0 || ((gains.get(place) ?? 0) > 0 && below === Infinity),
  );
  return repeats ? [...gains.keys()].filter((place) => gains.get(place) !== 0) : [];
}

/** One transition that does what both do, where both are enabled. Undefined if they never are. */
export function conjoined(one: readonly Arc[], other: readonly Arc[]): Arc[] | undefined {
  const arcs = new Map(one.map((arc) => [arc.place, arc]));
  for (const arc of other) {
    const { place, needs, below, change } = arcs.get(arc.place) ?? { ...arc, change: 0 };
    arcs.set(place, {
      place,
      needs: Math.max(needs, arc.needs),
      below: Math.min(below, arc.below),
      change: change + arc.change,
    });
  }
  const all = [...arcs.values()];
  return all.every(({ needs, below }) => needs < below) ? all : undefined;
}

/** The weight of each place in a sum. */
export type Sum = ReadonlyMap<number, number>;

/** A statement about a marking, without negation. */
export type Condition =
  | { readonly kind: "atLeast"; readonly sum: Sum; readonly least: number }
  | { readonly kind: "all" | "any"; readonly parts: readonly Condition[] };

export function truth(value: boolean): Condition {
  return { kind: value ? "all" : "any", parts: [] };
}

/** Undefined unless the condition is a constant. */
export function truthOf(condition: Condition): boolean | undefined {
  return condition.kind !== "atLeast" && condition.parts.length === 0 ? condition.kind === "all" : undefined;
}

export function combined(kind: "all" | "any", conditions: readonly Condition[]): Condition {
  const parts = conditions.flatMap((part) => (part.kind === kind ? part.parts : part));
  if (parts.some((part) => truthOf(part) !== undefined)) return truth(kind === "any");
  return parts.length === 1 ? parts[0] : { kind, parts };
}

export function atLeast(weights: Iterable<readonly [number, number]>, least: number): Condition {
  const sum = new Map<number, number>();
  for (const [place, weight] of weights) sum.set(place, (sum.get(place) ?? 0) + weight);
  for (const [place, weight] of sum) if (weight === 0) sum.delete(place);
  return sum.size === 0 ? truth(least <= 0) : { kind: "atLeast", sum, least };
}

export function scaled(sum: Iterable<readonly [number, number]>, factor: number): [number, number][] {
  return Array.from(sum, ([place, weight]) => [place, factor * weight]);
}

/** A deadlock's condition is as large as the net, and many formulas share it. */
const negations = new WeakMap<Condition, Condition>();

export function negation(condition: Condition): Condition {
  if (condition.kind === "atLeast") return atLeast(scaled(condition.sum, -1), 1 - condition.least);
  const { kind, parts } = condition;
  return entry(negations, condition, () => ({ kind: kind === "all" ? "any" : "all", parts: parts.map(negation) }));
}

/** Puts another condition in the place of each comparison. */
export function mapComparisons(condition: Condition, change: (sum: Sum, least: number) => Condition): Condition {
  if (condition.kind === "atLeast") return change(condition.sum, condition.least);
  return combined(
    condition.kind,
    condition.parts.map((part) => mapComparisons(part, change)),
  );
}

/** Conditions with the same key are the same. */
export function conditionKey(condition: Condition): string {
  if (condition.kind === "atLeast") return `${[...condition.sum]}>=${condition.least}`;
  return `${condition.kind}(${condition.parts.map(conditionKey).join(" ")})`;
}

export function sumsIn(condition: Condition, sums: Sum[] = []): Sum[] {
  if (condition.kind === "atLeast") sums.push(condition.sum);
  else for (const part of condition.parts) sumsIn(part, sums);
  return sums;
}

export function fireable(arcs: readonly Arc[]): Condition {
  return combined(
    "all",
    arcs.flatMap(({ place, needs, below }) => [
      ...(needs > 0 ? [atLeast([[place, 1]], needs)] : []),
      ...(below < Infinity ? [atLeast([[place, -1]], 1 - below)] : []),
    ]),
  );
}

export function deadness({ transitions }: Net): Condition {
  return negation(combined("any", transitions.map(fireable)));
}

/** Gives a function of a marking: 0 if it meets the condition, and else about how many tokens are amiss. */
export function distanceTo(condition: Condition): (marking: Marking) => number {
  if (condition.kind === "atLeast") {
    const { sum, least } = condition;
    const [places, weights] = [[...sum.keys()], [...sum.values()]];
    return (marking) => {
      let total = 0;
      let size = 0;
      for (let at = 0; at < places.length; at++) {
        const part = weights[at] * marking[places[at]];
        total += part;
        size += Math.abs(part);
      }
      if (size <= Number.MAX_SAFE_INTEGER) return Math.max(0, least - total);
      const exact = places.reduce((all, place, at) => all + BigInt(weights[at]) * BigInt(marking[place]), 0n);
      return Math.max(0, Number(BigInt(least) - exact));
    };
  }
  const parts = condition.parts.map(distanceTo);
  if (condition.kind === "all") {
    return (marking) => {
      let total = 0;
      for (const part of parts) total += part(marking);
      return total;
    };
  }
  return (marking) => {
    let least = Infinity;
    for (let at = 0; at < parts.length && least > 0; at++) least = Math.min(least, parts[at](marking));
    return least;
  };
}
