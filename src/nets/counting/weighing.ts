import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { type Diagram, type Forest, HEADER } from "../../engines/symbolic/diagrams/forest";
import { levelsOf } from "../../engines/symbolic/diagrams/tuples";
import type { ExactSum, Residual } from "./equations";
import { type Monomial, ONE, powerOf, product, reserveTerms, times, without } from "./polynomial";

/** One level of a diagram of markings. The edges of node i are those from `starts[i]` to `starts[i + 1]`. */
export interface Layer {
  /** -1 if it is no place's. */
  readonly place: number;
  readonly starts: readonly number[];
  readonly tokens: readonly number[];
  /** Nodes of the next layer. */
  readonly children: readonly number[];
}

export function layersOf(
  forest: Forest,
  set: Diagram,
  places: readonly number[],
  offsetOf: (place: number) => number,
): Layer[] {
  const levels = levelsOf(forest, set);
  const { nodes } = forest;
  return places.map((place, level) => {
    const numbers = new Map(levels[level + 1].map((node, number) => [node, number]));
    const [starts, tokens, children]: number[][] = [[0], [], []];
    const offset = offsetOf(place);
    for (const node of levels[level]) {
      for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
        tokens.push(nodes[at] + offset);
        children.push(numbers.get(nodes[at + 1]) ?? 0);
      }
      starts.push(tokens.length);
      checkpoint();
    }
    return { place, starts, tokens, children };
  });
}

/** The greatest (sign 1) or least (sign -1) value of the sum, as a longest path. */
export function extremeSum(layers: readonly Layer[], { sum, constant }: ExactSum, sign: number): number {
  const top = layers.findIndex(({ place }) => sum.has(place));
  const bottom = layers.findLastIndex(({ place }) => sum.has(place));
  const better = (one: bigint, other: bigint): bigint => ((sign > 0 ? other > one : other < one) ? other : one);
  let below: bigint[] | undefined;
  for (let level = bottom; level >= top && top >= 0; level--) {
    const { place, starts, tokens, children } = layers[level];
    const weight = sum.get(place);
    const best: bigint[] = [];
    for (let node = 0; node < starts.length - 1; node++) {
      for (let edge = starts[node]; edge < starts[node + 1]; edge++) {
        const rest = below?.[children[edge]] ?? 0n;
        const value = weight ? weight * BigInt(tokens[edge]) + rest : rest;
        best[node] = edge === starts[node] ? value : better(best[node], value);
      }
    }
    checkpoint(tokens.length >> 6);
    below = best;
  }
  return Number(constant + (below?.reduce(better) ?? 0n));
}

function waysToSplit(tokens: number, parts: number): bigint {
  const [fewer, more] = [Math.min(tokens, parts - 1), Math.max(tokens, parts - 1)].map(BigInt);
  let ways = 1n;
  for (let factor = 1n; factor <= fewer; factor++, checkpoint()) ways = (ways * (more + factor)) / factor;
  return ways;
}

/**
 * The sum, over all markings, of their weights. From the root down, each node gets the sum over the paths
 * to it, which is a polynomial in the places below: a factor comes in at its first place, and is gone after its last.
 */
export function weightedCount(layers: readonly Layer[], { factors, parts }: Residual): bigint {
  const levelOf = new Map(layers.map(({ place }, level) => [place, level]));
  const entering = [...layers, undefined].map(() => ONE);
  for (const factor of factors) {
    const top = Math.min(layers.length, ...Array.from(factor.variables, (place) => levelOf.get(place) ?? Infinity));
    entering[top] = product(entering[top], factor);
  }
  let monomials: readonly Monomial[] = [[]];
  let sums = [[1n]];
  for (const [level, { place, starts, tokens, children }] of layers.entries()) {
    reserveTerms(monomials.length * entering[level].terms.length);
    const rests = new Map<string, { readonly monomial: Monomial; readonly index: number }>();
    const products = monomials.flatMap((monomial, from) =>
      entering[level].terms.map(([other, coefficient]) => {
        checkpoint();
        const whole = times(monomial, other);
        const rest = without(whole, place);
        const { index } = entry(rests, rest.join(), () => ({ monomial: rest, index: rests.size }));
        return { from, to: index, power: powerOf(whole, place), coefficient };
      }),
    );
    const next: bigint[][] = [];
    const ways = new Map<number, bigint>();
    for (const [node, own] of sums.entries()) {
      const byPower = Array.from(rests, (): bigint[] => []);
      for (const { from, to, power, coefficient } of products)
        byPower[to][power] = (byPower[to][power] ?? 0n) + own[from] * coefficient;
      for (let edge = starts[node]; edge < starts[node + 1]; edge++) {
        checkpoint(1 + (products.length >> 3));
        next[children[edge]] ??= byPower.map(() => 0n);
        const [child, value] = [next[children[edge]], BigInt(tokens[edge])];
        const split = entry(ways, tokens[edge], () => waysToSplit(tokens[edge], parts[place] ?? 1));
        for (let index = 0; index < byPower.length; index++) {
          const coefficients = byPower[index];
          let total = coefficients[coefficients.length - 1];
          for (let power = coefficients.length - 2; power >= 0; power--)
            total = total * value + (coefficients[power] ?? 0n);
          child[index] += total * split;
        }
      }
    }
    [monomials, sums] = [Array.from(rests.values(), ({ monomial }) => monomial), next];
  }
  const [[, constant]] = entering[layers.length].terms;
  return (sums[0][0] * constant) / entering.reduce((all, { denominator }) => all * denominator, 1n);
}
