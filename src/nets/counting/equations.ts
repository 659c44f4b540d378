/**
 * Reductions that keep all markings, as linear equations between the places before and after (Berthomieu, Le Botlan and
 * Dal Zilio, "Petri net reductions for counting markings", 2018). The original's reachable markings are exactly the
 * solutions of the equations for the residual net's, so each of those counts with a weight that is a polynomial in it.
 */

import { findComponents } from "../../base/components";
import { checkpoint } from "../../base/limits";
import type { Arc, Net } from "../../ir/net";
import { possibleTransitions, withoutRepeats } from "../reduce";
import { REDUNDANCY_WORK, Redundancies, type Redundancy } from "../redundancy";
import { doubleMoves, type Move, singleMoves } from "./moves";
import { degreeOf, type Polynomial, product, splits, substituted, summedOverSplits, type Term } from "./polynomial";

export type Equation =
  | ({ readonly kind: "redundant"; readonly place: number } & Redundancy)
  /** From here on `into` stands for the sum of both, and every way to split that between them is reachable. */
  | { readonly kind: "merged"; readonly place: number; readonly into: number };

export interface Residual {
  /** It keeps the original's numbers of places, but no arc touches those that are `gone`. */
  readonly net: Net;
  readonly gone: ReadonlySet<number>;
  readonly equations: readonly Equation[];
  /** The weight is their product, times the ways to split each place's tokens among its `parts`. */
  readonly factors: readonly Polynomial[];
  /** By place. Most merges only add these up, which needs no polynomial. */
  readonly parts: readonly number[];
}

/** Larger polynomials cost more than the places that they save. Those that share levels of the diagram multiply. */
const MAX_TERMS = 20_000;
const MAX_DEGREE = 48;
const MAX_VARIABLES = 7;

function involves({ variables }: Polynomial, places: readonly number[]): boolean {
  return places.some((place) => variables.has(place));
}

class Reducer implements Residual {
  readonly net: { initial: number[]; transitions: (readonly Arc[])[] };
  /** By place, its transitions as of the last `tidy`. No place is merged twice between two of those. */
  private uses: number[][] = [];
  readonly gone = new Set<number>();
  readonly equations: Equation[] = [];
  factors: Polynomial[] = [];
  readonly parts: number[];
  private readonly budget = { work: REDUNDANCY_WORK };

  constructor(net: Net) {
    const possible = possibleTransitions(net);
    this.parts = net.initial.map(() => 1);
    this.net = { initial: [...net.initial], transitions: net.transitions.filter((_, id) => possible.has(id)) };
  }

  /**
   * Two places merge if tokens move freely from each to the other. They do too if one starts empty and gets its tokens
   * only by free moves from the other: each can be put off until the token is wanted, or the run ends.
   */
  mergePlaces(): void {
    for (let hasMerged = true; hasMerged; ) {
      this.tidy();
      const { initial, transitions } = this.net;
      const [successors, producers] = [initial.map((): number[] => []), initial.map(() => 0)];
      const inhibiting = new Set(
        transitions.flatMap((arcs) => arcs.flatMap(({ place, below }) => (below < Infinity ? place : []))),
      );
      for (const arcs of transitions)
        for (const { place, needs, change } of arcs) if (needs + change > 0) producers[place]++;
      const singles = singleMoves(this.net);
      const moves = [...singles, ...doubleMoves(this.net)];
      const isFree = (move: Move): boolean => !move.some((place) => inhibiting.has(place));
      for (const [from, to] of moves.filter(isFree)) successors[from].push(to);
      const { componentOf } = findComponents(successors);
      const touched = new Set<number>();
      for (const [index, [from, to]] of moves.entries()) {
        if (!isFree([from, to]) || touched.has(from) || touched.has(to)) continue;
        const canWait = index < singles.length && initial[to] === 0 && producers[to] === 1;
        if ((canWait || componentOf[from] === componentOf[to]) && this.merge(to, from)) touched.add(from).add(to);
      }
      hasMerged = touched.size > 0;
    }
  }

  /** Tells whether it removed any. */
  removePlaces(): boolean {
    const { length } = this.equations;
    const { net } = this;
    const redundancies = new Redundancies(net, this.budget);
    for (const place of net.initial.keys()) {
      const found = this.gone.has(place) ? undefined : redundancies.of(place, this.gone);
      if (found) this.remove(place, found);
    }
    return this.equations.length > length;
  }

  private remove(place: number, { sum, constant }: Redundancy): void {
    const weight = this.weightOf([place]);
    if (!weight) return;
    if (weight.variables.size > 0) {
      const value = Array.from(sum, ([other, factor]): Term => [[other], BigInt(factor)]);
      const isSmall = new Set([...weight.variables, ...sum.keys()]).size <= MAX_VARIABLES;
      const factor = isSmall && substituted(weight, place, [...value, [[], BigInt(constant)]], MAX_TERMS);
      if (!factor) return;
      this.reweigh([place], factor);
    }
    this.note({ kind: "redundant", place, sum, constant }, (arcs) => arcs.filter((arc) => arc.place !== place));
  }

  /** All of the weight that depends on the places. Undefined if that is too large. */
  private weightOf(places: readonly number[]): Polynomial | undefined {
    if (places.some((place) => this.parts[place] > MAX_DEGREE)) return undefined;
    let weight = places.map((place) => splits(place, this.parts[place])).reduce(product);
    for (const factor of this.factors.filter((one) => involves(one, places))) {
      if (weight.terms.length * factor.terms.length > MAX_TERMS) return undefined;
      weight = product(weight, factor);
    }
    return weight;
  }

  private reweigh(places: readonly number[], weight: Polynomial): void {
    this.factors = [...this.factors.filter((one) => !involves(one, places)), weight];
    for (const place of places) this.parts[place] = 1;
  }

  private merge(place: number, into: number): boolean {
    const { parts } = this;
    if (this.factors.some((one) => involves(one, [place, into]))) {
      const weight = this.weightOf([place, into]);
      if (!weight || degreeOf(weight) >= MAX_DEGREE || weight.variables.size > MAX_VARIABLES) return false;
      this.reweigh([place, into], summedOverSplits(weight, into, place));
    } else [parts[into], parts[place]] = [parts[into] + parts[place], 1];
    this.net.initial[into] += this.net.initial[place];
    this.note({ kind: "merged", place, into }, (arcs) => {
      const both = arcs.filter((arc) => arc.place === place || arc.place === into);
      const total = (key: "needs" | "change"): number => both.reduce((sum, arc) => sum + arc[key], 0);
      const merged = { place: into, needs: total("needs"), below: Infinity, change: total("change") };
      return [...arcs.filter((arc) => !both.includes(arc)), merged];
    });
    return true;
  }

  private note(equation: Equation, rewrite: (arcs: readonly Arc[]) => readonly Arc[]): void {
    const { transitions } = this.net;
    checkpoint(1 + this.factors.length + this.uses[equation.place].length);
    this.equations.push(equation);
    this.gone.add(equation.place);
    for (const id of this.uses[equation.place]) transitions[id] = rewrite(transitions[id]);
  }

  /** Drops the transitions that change nothing or repeat another. */
  private tidy(): void {
    const useful = this.net.transitions.filter((arcs) => arcs.some(({ change }) => change !== 0));
    this.net.transitions = withoutRepeats(useful, (arcs) => arcs);
    this.uses = this.net.initial.map(() => []);
    for (const [id, arcs] of this.net.transitions.entries()) for (const { place } of arcs) this.uses[place].push(id);
    checkpoint(useful.length);
  }
}

export function residualOf(net: Net): Residual {
  const reducer = new Reducer(net);
  // A merged place could hold more than can be added exactly.
  if (net.initial.reduce((sum, tokens) => sum + tokens, 0) > Number.MAX_SAFE_INTEGER) return reducer;
  do reducer.mergePlaces();
  while (reducer.removePlaces());
  return reducer;
}

/** Along a chain of equations the weights multiply, so the terms can pass 2^53 though their total is small. */
export interface ExactSum {
  readonly sum: ReadonlyMap<number, bigint>;
  readonly constant: bigint;
}

/** Gives the least (sign -1) or greatest (sign 1) tokens of an original place, as that extreme of a sum of residual ones. */
export function extremesBy({ net, equations }: Residual): (place: number, sign: number) => ExactSum {
  const concerning = net.initial.map((): number[] => []);
  for (const [index, equation] of equations.entries()) {
    concerning[equation.place].push(index);
    if (equation.kind === "merged") concerning[equation.into].push(index);
  }
  return (place, sign) => {
    const sum = new Map([[place, 1n]]);
    const after = (last: number): number =>
      [...sum.keys()].reduce(
        (least, one) => Math.min(least, concerning[one].find((at) => at > last) ?? least),
        Infinity,
      );
    let constant = 0n;
    for (let index = after(-1); index < Infinity; index = after(index)) {
      checkpoint(sum.size);
      const equation = equations[index];
      const weight = sum.get(equation.place) ?? 0n;
      sum.delete(equation.place);
      if (equation.kind === "merged") {
        const rival = sum.get(equation.into) ?? 0n;
        const best = (sign > 0 ? rival > weight : rival < weight) ? rival : weight;
        if (best > 0n) sum.set(equation.into, best);
        else sum.delete(equation.into);
      } else {
        for (const [other, factor] of equation.sum) sum.set(other, (sum.get(other) ?? 0n) + weight * BigInt(factor));
        constant += weight * BigInt(equation.constant);
      }
    }
    return { sum, constant };
  };
}
