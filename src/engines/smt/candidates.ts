import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { FlatState } from "../../system/flat/flat-system";
import { ANY_VALUE, type FlatTerm, isTruth, type Range, type Terms, valueIn } from "../../system/flat/terms";
import { AffineHull } from "./affine-hull";
import { type Algebra, type Linear, linearOf, rangeOfSum } from "./linear";
import type { OpenSystem } from "./open-system";
import type { Templates } from "./templates";

/** What the ranges of its slots say of a sum, if it cannot wrap. */
function impliedRange(term: FlatTerm, ranges: ReadonlyMap<FlatTerm, Range>): Range {
  const range = rangeOfSum(linearOf(term).map(([part, factor]) => [ranges.get(part) ?? part, factor]));
  return range.low >= ANY_VALUE.low && range.high <= ANY_VALUE.high ? range : term;
}

/** What is true of all states so far in which one slot has one value, or of all states. */
class Summary {
  isEmpty = true;
  private readonly hull: AffineHull;
  private readonly lows: Float64Array;
  private readonly highs: Float64Array;
  private equations: FlatTerm[] | undefined;

  constructor(
    private readonly algebra: Algebra,
    private readonly templates: Templates,
    features: readonly FlatTerm[],
    private readonly isTelling: (sum: Linear) => boolean,
  ) {
    checkpoint(features.length);
    this.hull = new AffineHull(algebra.terms.true, features);
    this.lows = new Float64Array(templates.measures.length).fill(Infinity);
    this.highs = new Float64Array(templates.measures.length).fill(-Infinity);
  }

  add(measured: readonly number[], coordinate: (feature: FlatTerm) => number): void {
    this.isEmpty = false;
    if (this.hull.add(coordinate)) this.equations = undefined;
    for (let at = 0; at < measured.length; at++) {
      if (measured[at] < this.lows[at]) this.lows[at] = measured[at];
      if (measured[at] > this.highs[at]) this.highs[at] = measured[at];
    }
  }

  facts(): FlatTerm[] {
    const { algebra, lows, highs } = this;
    const { terms } = algebra;
    const { measures, thresholds } = this.templates;
    this.equations ??= this.hull
      .equations()
      .flatMap(({ sum, bits }) => (this.isTelling(sum) ? algebra.equation(sum, bits) : []));
    const ranges = new Map<FlatTerm, Range>();
    const bounds = measures.flatMap(({ term, where }, at) => {
      if (lows[at] > highs[at] || (isTruth(term) && lows[at] < highs[at])) return [];
      const isFixed = lows[at] === highs[at];
      const low = isFixed ? lows[at] : (thresholds.findLast((one) => one <= lows[at]) ?? term.low);
      const high = isFixed ? low : (thresholds.find((one) => one >= highs[at]) ?? term.high);
      const implied = impliedRange(term, ranges);
      if (term.kind === "slot") ranges.set(term, { low, high });
      const limits = [
        ...(implied.low < low ? [terms.binary("<=", terms.constant(low), term)] : []),
        ...(implied.high > high ? [terms.binary("<=", term, terms.constant(high))] : []),
      ];
      return (isFixed && limits.length > 0 ? [terms.equals(term, low)] : limits).map((limit) =>
        terms.or(terms.not(where), limit),
      );
    });
    checkpoint(measures.length);
    return [...this.equations, ...bounds].filter((fact) => fact !== terms.true);
  }
}

function isAmong(terms: Terms, reader: FlatTerm, values: readonly number[]): FlatTerm {
  return terms.any(values.map((value) => terms.equals(reader, value)));
}

/**
 * Guesses at invariants, which are true of every state that has been added (Ernst and others, "Dynamically discovering
 * likely program invariants to support program evolution", 2001): linear equations, bounds and comparisons, for all
 * states and for each value of a location, flag or length. A state can only weaken them, and only so often.
 */
export class Candidates {
  private readonly overall: Summary;
  /** By slot and value. */
  private readonly scoped = new Map<number, Map<number, Summary>>();

  constructor(
    private readonly system: OpenSystem,
    private readonly algebra: Algebra,
    private readonly templates: Templates,
  ) {
    const { data, amounts, indicators } = templates;
    const plain = new Set([...indicators, algebra.terms.true]);
    // Sums of locations and flags alone are many, and the comparisons say the same more cheaply.
    const isTelling = (sum: Linear): boolean => [...sum.keys()].some((part) => !plain.has(part));
    this.overall = new Summary(algebra, templates, [...amounts, ...indicators], isTelling);
    for (const [slot, values] of system.listed) {
      const features = [...data, ...indicators.filter(({ first }) => first !== slot)];
      const summaries = values.map((value) => [value, new Summary(algebra, templates, features, isTelling)] as const);
      this.scoped.set(slot, new Map(summaries));
    }
  }

  add(state: FlatState): void {
    const done = new Map<FlatTerm, number>();
    const coordinate = (term: FlatTerm): number => valueIn(state, term, done);
    const measured = this.templates.measures.map(({ term, where }) =>
      coordinate(where) ? coordinate(term) : Number.NaN,
    );
    this.overall.add(measured, coordinate);
    for (const [slot, summaries] of this.scoped) summaries.get(state[slot])?.add(measured, coordinate);
    checkpoint(this.scoped.size);
  }

  /** In normal form. */
  facts(): FlatTerm[] {
    const { terms, readers } = this.system;
    const facts = new Set(this.overall.facts());
    const conditional: FlatTerm[] = [];
    for (const [slot, summaries] of this.scoped) {
      const reader = readers.get(slot) as FlatTerm;
      const holdsAt = new Map<FlatTerm, number[]>();
      for (const [value, summary] of summaries) {
        if (summary.isEmpty) facts.add(terms.not(terms.equals(reader, value)));
        else
          for (const fact of new Set(summary.facts())) if (!facts.has(fact)) entry(holdsAt, fact, () => []).push(value);
      }
      for (const [fact, values] of holdsAt) {
        const isAboutItself = fact.first === slot && this.templates.isIndicator(fact);
        if (!isAboutItself) conditional.push(terms.or(terms.not(isAmong(terms, reader, values)), fact));
      }
    }
    return [...new Set([...facts, ...conditional].map((fact) => this.algebra.normal(fact)))];
  }
}
