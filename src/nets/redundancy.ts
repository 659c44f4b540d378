import { checkpoint } from "../base/limits";
import { atLeast, type Condition, mapComparisons, type Net, type Sum } from "../ir/net";
import { type Reduction, restricted } from "./reduce";
import { Tableau, TooHard } from "./simplex";
import { MAX_ENTRIES } from "./state-equation";

/** For all linear programs of one net: about a fifth of a second. */
export const REDUNDANCY_WORK = 30_000_000;

/** In every reachable marking, a place has `sum + constant` tokens. */
export interface Redundancy {
  readonly sum: Sum;
  readonly constant: number;
}

/**
 * Finds places that a place invariant determines from others, and that never keep a transition from firing: wherever
 * the others have what it needs, the invariant gives the place what it needs too (Berthelot, 1987).
 */
export class Redundancies {
  /** Its variables are the places' weights. */
  private readonly base: Tableau | undefined;
  private readonly rows: { readonly change: number; readonly needs: number }[] = [];
  private readonly spend = (work: number): void => {
    checkpoint(work / 256);
    this.budget.work -= work;
    if (this.budget.work < 0) throw new TooHard();
  };

  constructor(
    private readonly net: Net,
    private readonly budget: { work: number },
  ) {
    const { initial, transitions } = net;
    // A place with one token at most costs a diagram less than the linear programs take.
    if (initial.every((tokens) => tokens <= 1)) return;
    if (2 * initial.length * transitions.length > Math.min(MAX_ENTRIES, budget.work / 2)) return;
    const base = new Tableau(initial.length, this.spend);
    budget.work -= 2 * initial.length * transitions.length;
    for (const arcs of transitions) {
      const sumOf = (key: "change" | "needs"): number => base.define(arcs.map((arc) => [arc.place, arc[key]]));
      this.rows.push({ change: sumOf("change"), needs: sumOf("needs") });
    }
    this.base = base;
  }

  /** In terms of the places that are not `gone`. Only whole weights will do. */
  of(place: number, gone: ReadonlySet<number>): Redundancy | undefined {
    const { initial, transitions } = this.net;
    try {
      if (!this.base) return undefined;
      const tableau = new Tableau(this.base, this.spend);
      for (const other of [place, ...gone]) tableau.restrict(other, 0, 0);
      for (const [id, { change, needs }] of this.rows.entries()) {
        const arc = transitions[id].find((one) => one.place === place);
        if (arc && arc.below < Infinity) return undefined;
        tableau.restrict(change, arc?.change ?? 0, arc?.change ?? 0);
        if (!arc?.needs) continue;
        const surplus = tableau.define([
          [needs, 1],
          ...initial.flatMap((tokens, other) => (tokens > 0 ? [[other, -tokens] as const] : [])),
        ]);
        tableau.restrict(surplus, arc.needs - initial[place], Infinity);
      }
      if (!tableau.solve()) return undefined;
      const weights = initial.map((_, other) => tableau.valueOf(other));
      const rest = weights.reduce((all, weight, other) => all + weight * initial[other], 0);
      if (![rest, ...weights].every(Number.isSafeInteger)) return undefined;
      return {
        sum: new Map([...weights.entries()].filter(([, weight]) => weight > 0)),
        constant: initial[place] - rest,
      };
    } catch (error) {
      if (error instanceof TooHard) return undefined;
      throw error;
    }
  }
}

/** The same reachability graph in fewer places. A diagram need not then carry each invariant from level to level. */
export function withoutRedundantPlaces(plainer: Reduction): Reduction {
  const { net } = plainer;
  const redundancies = new Redundancies(net, { work: REDUNDANCY_WORK });
  const gone = new Set<number>();
  const equations = net.initial.flatMap((_, place) => {
    const found = redundancies.of(place, gone);
    if (found) gone.add(place);
    return found ? { place, ...found } : [];
  });
  if (gone.size === 0) return plainer;
  const rewritten = (sum: Sum, least: number): Condition => {
    const weights = new Map(Array.from(sum, ([place, weight]) => [place, BigInt(weight)]));
    let rest = BigInt(least);
    for (const equation of equations) {
      const weight = weights.get(equation.place);
      if (weight === undefined) continue;
      weights.delete(equation.place);
      rest -= weight * BigInt(equation.constant);
      for (const [place, factor] of equation.sum)
        weights.set(place, (weights.get(place) ?? 0n) + weight * BigInt(factor));
    }
    return atLeast(
      Array.from(weights, ([place, weight]) => [place, Number(weight)] as const),
      Number(rest),
    );
  };
  const macros = net.transitions.map((arcs, id) => ({
    arcs: arcs.filter(({ place }) => !gone.has(place)),
    sequence: plainer.sequences[id],
  }));
  const reduction = restricted(
    net,
    [...net.initial.keys()].filter((place) => !gone.has(place)),
    macros,
  );
  return {
    ...{ ...reduction, plainer, places: reduction.places.map((place) => plainer.places[place]) },
    condition: (original) => reduction.condition(mapComparisons(plainer.condition(original), rewritten)),
  };
}
