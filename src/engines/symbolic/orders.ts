import { checkpoint } from "../../base/limits";
import type { FlatSystem } from "../../system/flat/flat-system";

/** Slots that belong near each other. */
export interface Group {
  readonly slots: readonly number[];
  readonly weight: number;
}

export function groupsOf({ commands }: FlatSystem): Group[] {
  const groups = new Map<string, Group>();
  for (const { reads, writes } of commands) {
    const slots = [...new Set([...reads, ...writes.map(({ slot }) => slot)])].sort((a, b) => a - b);
    if (slots.length > 1) groups.set(slots.join(), { slots, weight: 1 });
  }
  return [...groups.values()];
}

/** Aloul, Markov and Sakallah, "FORCE: a fast and easy-to-implement variable-ordering heuristic", 2003. */
export function force(start: readonly number[], groups: readonly Group[]): number[] {
  const size = start.reduce((most, slot) => Math.max(most, slot + 1), 0);
  const [position, pull, weights] = [new Float64Array(size), new Float64Array(size), new Float64Array(size)];
  const order = [...start];
  let [best, leastSpan] = [[...start], Infinity];
  for (let idle = 0; idle < 10; idle++) {
    for (const [level, slot] of order.entries()) position[slot] = level;
    pull.fill(0);
    weights.fill(0);
    let span = 0;
    for (const { slots, weight } of groups) {
      let [sum, low, high] = [0, Infinity, 0];
      for (const slot of slots) {
        sum += position[slot];
        low = Math.min(low, position[slot]);
        high = Math.max(high, position[slot]);
      }
      span += weight * (high - low);
      for (const slot of slots) {
        pull[slot] += (weight * sum) / slots.length;
        weights[slot] += weight;
      }
    }
    checkpoint(groups.length);
    if (span < leastSpan) [best, leastSpan, idle] = [[...order], span, 0];
    const target = (slot: number): number => (weights[slot] > 0 ? pull[slot] / weights[slot] : position[slot]);
    order.sort((a, b) => target(a) - target(b));
  }
  return best;
}
