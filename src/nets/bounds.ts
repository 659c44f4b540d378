import { checkpoint } from "../base/limits";
import type { Net } from "../ir/net";
import { capacitiesOf, type StateEquation } from "./state-equation";

/** About a tenth of a second, for the total and again for the single places. */
const WORK = 40_000_000;
/** A weight that has grown beyond this is taken to grow for ever. */
const MAX_WEIGHT = 2 ** 20;
/** It fits every window, so a closer bound for each place would gain little. */
const SMALL_TOTAL = 2 ** 16;
const MAX_PASSES = 50;

/**
 * Weights under which no transition gains, found without solving anything: where one does, an input of it is made
 * heavier. That can fail where such weights exist, but takes linear time.
 */
function coveringInvariant({ initial, transitions }: Net): number[] | undefined {
  const weights = initial.map(() => 1);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    let isCovering = true;
    for (const arcs of pass % 2 === 0 ? transitions : transitions.toReversed()) {
      checkpoint();
      if (arcs.some(({ change }) => Math.abs(change) > MAX_WEIGHT)) return undefined;
      const gain = arcs.reduce((sum, { place, change }) => sum + weights[place] * change, 0);
      if (gain <= 0) continue;
      const inputs = arcs.filter(({ change }) => change < 0);
      // A marked place is most often a resource, which many transitions give back.
      const input = inputs.find(({ place }) => initial[place] === 0) ?? inputs.at(0);
      if (!input) return undefined;
      weights[input.place] += Math.ceil(gain / -input.change);
      if (weights[input.place] > MAX_WEIGHT) return undefined;
      isCovering = false;
    }
    if (isCovering) return weights;
  }
  return undefined;
}

/**
 * For each place a number of tokens that it never exceeds, or `Infinity`. By duality, a bound from the state equation is
 * the best one that any place invariant gives, including those whose weighted sum may fall.
 */
export function placeBounds(net: Net, equation: StateEquation): number[] {
  const { initial } = net;
  const weighted = coveringInvariant(net)?.reduce((sum, weight, place) => sum + weight * initial[place], 0);
  const total = Number.isSafeInteger(weighted)
    ? weighted
    : equation.maximum(new Map(initial.map((_, place) => [place, 1])), WORK);
  const lastWork = equation.work + ((total ?? Infinity) <= SMALL_TOTAL ? 0 : WORK);
  return capacitiesOf(net).map((capacity, place) => {
    const own =
      equation.work < lastWork ? equation.maximum(new Map([[place, 1]]), lastWork - equation.work) : undefined;
    return Math.min(capacity, total ?? Infinity, own ?? Infinity);
  });
}
