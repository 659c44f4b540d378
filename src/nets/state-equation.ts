import { checkpoint } from "../base/limits";
import type { Condition, Marking, Net, Sum } from "../ir/net";
import { type Spend, Tableau, TooHard } from "./simplex";

/** How often each transition fires. */
export type Firings = readonly number[];

/** The tableau is dense, and this many entries take 200 MB. */
export const MAX_ENTRIES = 25_000_000;
/** Branching on fractions need not end where firings have no bound. */
const MAX_FRACTION_DEPTH = 40;

/** A place that every producer has a test on stays within what those tests allow. */
export function capacitiesOf({ initial, transitions }: Net): number[] {
  const most = [...initial];
  for (const arcs of transitions) {
    for (const { place, below, change } of arcs)
      if (change > 0) most[place] = Math.max(most[place], below - 1 + change);
  }
  return most;
}

/**
 * Every reachable marking is `initial + incidence * firings` for some whole firings that are at least 0 (Murata, "Petri
 * nets: properties, analysis and applications", 1989). So what no solution has is unreachable; the converse is false.
 * A unit of work is about one operation on a number.
 */
export class StateEquation {
  /** All the work so far. */
  work = 0;
  /** Its variables are the firings, and then each place's gain. */
  private readonly base: Tableau | undefined;
  private readonly capacities: readonly number[];
  private lastWork = Infinity;
  private readonly spend: Spend = (work) => {
    this.work += work;
    checkpoint(work / 256);
    if (this.work > this.lastWork) throw new TooHard();
  };

  constructor(private readonly net: Net) {
    const { initial, transitions } = net;
    this.capacities = capacitiesOf(net);
    if (initial.length * transitions.length > MAX_ENTRIES) return;
    const incidence = initial.map((): [number, number][] => []);
    for (const [id, arcs] of transitions.entries())
      for (const { place, change } of arcs) incidence[place].push([id, change]);
    this.base = new Tableau(transitions.length, this.spend);
    for (const row of incidence) this.base.define(row);
  }

  get isTooLarge(): boolean {
    return !this.base;
  }

  /** "none" proves that no marking with the condition can be reached. Undefined if the work did not suffice. */
  solve(condition: Condition, work: number, from: Marking = this.net.initial): Firings | "none" | undefined {
    return this.within(work, from, (tableau) => this.satisfy(tableau, from, [condition], 0));
  }

  /** A bound on the sum in every reachable marking, which may be infinite. Undefined if the work did not suffice. */
  maximum(sum: Sum, work: number): number | undefined {
    const { initial } = this.net;
    return this.within(work, initial, (tableau) => tableau.maximum(this.gainOf(tableau, sum)) + totalOf(sum, initial));
  }

  /** True only if every run ends in a dead marking, since the number of firings has a bound. */
  terminates(work: number): boolean {
    const all = this.net.transitions.map((_, id) => [id, 1] as const);
    return Number.isFinite(this.within(work, this.net.initial, (tableau) => tableau.maximum(tableau.define(all))));
  }

  private within<Result>(work: number, from: Marking, task: (tableau: Tableau) => Result): Result | undefined {
    this.lastWork = this.work + work;
    try {
      if (!this.base) return undefined;
      const tableau = new Tableau(this.base, this.spend);
      for (const [place, most] of this.capacities.entries())
        tableau.restrict(this.variableOf(place), -from[place], most - from[place]);
      return task(tableau);
    } catch (error) {
      if (error instanceof TooHard) return undefined;
      throw error;
    }
  }

  private variableOf(place: number): number {
    return this.net.transitions.length + place;
  }

  private gainOf(tableau: Tableau, sum: Sum): number {
    return tableau.define(Array.from(sum, ([place, weight]) => [this.variableOf(place), weight] as const));
  }

  /** Splits into cases only on an alternative that the solution so far does not meet. */
  private satisfy(tableau: Tableau, from: Marking, wanted: readonly Condition[], depth: number): Firings | "none" {
    const [pending, choices]: Condition[][] = [[...wanted], []];
    for (const part of pending) {
      if (part.kind === "any") choices.push(part);
      else if (part.kind !== "atLeast") for (const one of part.parts) pending.push(one);
      else if (!this.require(tableau, part.sum, part.least - totalOf(part.sum, from))) return "none";
    }
    if (!tableau.solve()) return "none";
    const isMet = (part: Condition): boolean => {
      this.spend(10);
      if (part.kind !== "atLeast") return part.kind === "all" ? part.parts.every(isMet) : part.parts.some(isMet);
      let total = 0;
      for (const [place, weight] of part.sum) total += weight * (from[place] + tableau.valueOf(this.variableOf(place)));
      return total >= part.least;
    };
    const size = (part: Condition): number => (part.kind === "atLeast" ? 1 : part.parts.length);
    const [unmet] = choices.filter((part) => !isMet(part)).sort((a, b) => size(a) - size(b));
    if (unmet && unmet.kind !== "atLeast") {
      const others = choices.filter((part) => part !== unmet);
      for (const part of unmet.parts) {
        const found = this.satisfy(new Tableau(tableau, this.spend), from, [part, ...others], depth);
        if (found !== "none") return found;
      }
      return "none";
    }
    const values = Array.from({ length: this.variableOf(from.length) }, (_, variable) => tableau.valueOf(variable));
    const split = depth < MAX_FRACTION_DEPTH ? values.findLastIndex((value) => !Number.isInteger(value)) : -1;
    if (split < 0) return values.slice(0, this.variableOf(0)).map(Math.ceil);
    const floor = Math.floor(values[split]);
    for (const [least, most] of [
      [-Infinity, floor],
      [floor + 1, Infinity],
    ]) {
      const side = new Tableau(tableau, this.spend);
      const found = side.restrict(split, least, most) ? this.satisfy(side, from, choices, depth + 1) : "none";
      if (found !== "none") return found;
    }
    return "none";
  }

  private require(tableau: Tableau, sum: Sum, gain: number): boolean {
    const [[place, weight]] = sum;
    if (sum.size > 1) return tableau.restrict(this.gainOf(tableau, sum), gain, Infinity);
    const variable = this.variableOf(place);
    return weight > 0
      ? tableau.restrict(variable, Math.ceil(gain / weight), Infinity)
      : tableau.restrict(variable, -Infinity, Math.floor(gain / weight));
  }
}

function totalOf(sum: Sum, marking: Marking): number {
  let [total, size] = [0, 0];
  for (const [place, weight] of sum)
    [total, size] = [total + weight * marking[place], size + Math.abs(weight * marking[place])];
  // A condition's own number is added to it.
  if (size > Number.MAX_SAFE_INTEGER / 2) throw new TooHard();
  return total;
}
