import { checkpoint } from "../../../base/limits";
import { type Group, levelsIn, type Order, sumOver } from "./groups";

/** It ends after so many rounds without a gain, or so many in all. */
const ROUNDS = { idle: 5, most: 100 };

/**
 * Moves each slot towards the centres of its groups (Aloul, Markov and Sakallah, "FORCE: a fast and easy-to-implement
 * variable-ordering heuristic", 2003).
 */
export function force(start: Order, groups: readonly Group[]): Order {
  let [order, best, leastSpan] = [start, start, Infinity];
  for (let round = 0, idle = 0; idle < ROUNDS.idle && round < ROUNDS.most; round++, idle++) {
    const span = sumOver(groups, order, (top, bottom) => bottom - top);
    if (span < leastSpan) [best, leastSpan, idle] = [order, span, 0];
    const levels = levelsIn(order);
    const [pull, weights] = [new Float64Array(levels.length), new Float64Array(levels.length)];
    for (const { slots, weight } of groups) {
      let sum = 0;
      for (const slot of slots) sum += levels[slot];
      for (const slot of slots) {
        pull[slot] += (weight * sum) / slots.length;
        weights[slot] += weight;
      }
    }
    checkpoint(groups.length);
    const targets = pull.map((sum, slot) => (weights[slot] > 0 ? sum / weights[slot] : levels[slot]));
    order = order.toSorted((a, b) => targets[a] - targets[b]);
  }
  return best;
}
