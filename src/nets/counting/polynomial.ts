import { checkpoint, Interrupted } from "../../base/limits";
import { entry } from "../../base/memo";

/** Its variables in rising order, each as often as its power. */
export type Monomial = readonly number[];
export type Term = readonly [Monomial, bigint];

/** In any number of variables, with rational coefficients. */
export interface Polynomial {
  readonly terms: readonly Term[];
  readonly denominator: bigint;
  readonly variables: ReadonlySet<number>;
}

const MAX_PRODUCT_TERMS = 500_000;

export const ONE: Polynomial = { terms: [[[], 1n]], denominator: 1n, variables: new Set() };

function normalised(terms: Iterable<Term>, denominator: bigint): Polynomial {
  const sums = new Map<string, [Monomial, bigint]>();
  for (const [monomial, coefficient] of terms) {
    checkpoint();
    entry(sums, monomial.join(), (): [Monomial, bigint] => [monomial, 0n])[1] += coefficient;
  }
  let divisor = denominator;
  for (let [, rest] of sums.values()) while (rest !== 0n) [divisor, rest] = [rest < 0n ? -rest : rest, divisor % rest];
  const kept = [...sums.values()].filter(([, coefficient]) => coefficient !== 0n);
  return {
    terms: kept.map(([monomial, coefficient]) => [monomial, coefficient / divisor]),
    denominator: denominator / divisor,
    variables: new Set(kept.flatMap(([monomial]) => monomial)),
  };
}

export function times(one: Monomial, other: Monomial): Monomial {
  return [...one, ...other].sort((a, b) => a - b);
}

export function without(monomial: Monomial, variable: number): Monomial {
  return monomial.filter((one) => one !== variable);
}

export function powerOf(monomial: Monomial, variable: number): number {
  return monomial.length - without(monomial, variable).length;
}

/** Terms lie on the JavaScript heap, which no budget watches. */
export function reserveTerms(count: number): void {
  checkpoint(count);
  if (count > MAX_PRODUCT_TERMS) throw new Interrupted("memory-limit");
}

function productTerms(one: readonly Term[], other: readonly Term[]): Term[] {
  reserveTerms(one.length * other.length);
  return one.flatMap(([left, a]) => other.map(([right, b]): Term => [times(left, right), a * b]));
}

export function product(one: Polynomial, other: Polynomial): Polynomial {
  return normalised(productTerms(one.terms, other.terms), one.denominator * other.denominator);
}

/** The ways to split a number into so many parts, which is C(n + parts - 1, parts - 1). */
export function splits(variable: number, parts: number): Polynomial {
  let result = ONE;
  for (let part = 1n; part < parts; part++) {
    const [own, constant]: Term[] = [
      [[variable], 1n],
      [[], part],
    ];
    result = product(result, normalised([own, constant], part));
  }
  return result;
}

export function degreeOf({ terms }: Polynomial): number {
  return terms.reduce((most, [{ length }]) => Math.max(most, length), 0);
}

/** Puts a polynomial with whole coefficients in the place of a variable. Undefined if that takes more terms than `most`. */
export function substituted(
  { terms, denominator }: Polynomial,
  variable: number,
  value: readonly Term[],
  most: number,
): Polynomial | undefined {
  const powers = [ONE.terms];
  let count = 0;
  for (const [monomial] of terms) {
    const power = powerOf(monomial, variable);
    while (powers.length <= power && powers[powers.length - 1].length * value.length <= most)
      powers.push(normalised(productTerms(powers[powers.length - 1], value), 1n).terms);
    count += powers[power]?.length ?? Infinity;
  }
  if (count > most) return undefined;
  const replaced = terms.flatMap(([monomial, coefficient]) =>
    productTerms([[without(monomial, variable), coefficient]], powers[powerOf(monomial, variable)]),
  );
  return normalised(replaced, denominator);
}

/**
 * The sum over all ways to split a number between two variables, as a polynomial in that number, which takes the first
 * one's place. Powers are written as sums of binomials, and the sum of C(x, k) C(y, l) over x + y = n is C(n + 1, k + l + 1).
 */
export function summedOverSplits(polynomial: Polynomial, first: number, second: number): Polynomial {
  const degree = degreeOf(polynomial);
  // x^i is the sum of surjections[i][k] * C(x, k).
  const surjections = [[1n]];
  for (let i = 1; i <= degree; i++) {
    const row = surjections[i - 1];
    surjections.push([...row, 0n].map((count, k) => BigInt(k) * (count + (row[k - 1] ?? 0n))));
  }
  // binomials[m][e] is the coefficient of n^e in C(n + 1, m + 1), times `scale`.
  let scale = 1n;
  for (let factor = 2; factor <= degree + 1; factor++) scale *= BigInt(factor);
  const binomials = [[scale, scale]];
  for (let m = 1; m <= degree; m++) {
    const row = binomials[m - 1];
    binomials.push(
      [...row, 0n].map((coefficient, e) => ((row[e - 1] ?? 0n) - BigInt(m - 1) * coefficient) / BigInt(m + 1)),
    );
  }
  const sums = new Map<string, Term[]>();
  const sumOf = (i: number, j: number): Term[] => {
    const weights = new Array<bigint>(i + j + 1).fill(0n);
    for (const [k, a] of surjections[i].entries())
      for (const [l, b] of surjections[j].entries()) weights[k + l] += a * b;
    return binomials[i + j].map((_, e) => [
      new Array(e).fill(first),
      weights.reduce((sum, weight, m) => sum + weight * (binomials[m][e] ?? 0n), 0n),
    ]);
  };
  const terms = polynomial.terms.flatMap(([monomial, coefficient]) => {
    const [i, j] = [powerOf(monomial, first), powerOf(monomial, second)];
    return productTerms(
      [[without(without(monomial, first), second), coefficient]],
      entry(sums, `${i} ${j}`, () => sumOf(i, j)),
    );
  });
  return normalised(terms, polynomial.denominator * scale);
}
