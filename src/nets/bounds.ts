import type { Net } from "../ir/net";
import { capacitiesOf, type StateEquation } from "./state-equation";

/** About a tenth of a second, for the total and again for the single places. */
const WORK = 100_000_000;

/**
 * For each place a number of tokens that it never exceeds, or `Infinity`. By duality, a bound from the state equation is
 * the best one that any place invariant gives, including those whose weighted sum may fall.
 */
export function placeBounds(net: Net, equation: StateEquation): number[] {
  const { initial, transitions } = net;
  const isConservative = transitions.every((arcs) => arcs.reduce((gain, { change }) => gain + change, 0) <= 0);
  const total =
    equation.maximum(new Map(initial.map((_, place) => [place, 1])), isConservative ? 0 : WORK) ??
    (isConservative ? initial.reduce((sum, tokens) => sum + tokens, 0) : Infinity);
  const lastWork = equation.work + WORK;
  return capacitiesOf(net).map((capacity, place) => {
    const own =
      equation.work < lastWork ? equation.maximum(new Map([[place, 1]]), lastWork - equation.work) : undefined;
    return Math.min(capacity, total, own ?? Infinity);
  });
}
