import { checkpoint } from "../../../base/limits";
import { type Group, groupsBySlot, levelsIn, type Order, sumOver } from "./groups";

/** How many levels a slot is tried up and down. */
const REACH = 40;
/** In groups visited: some hundredths of a second. */
const MOST_WORK = 4_000_000;

/** By the logarithm, keeping a small group close matters more than shortening a group that is long anyway. */
export function looseness(order: Order, groups: readonly Group[]): number {
  return sumOver(groups, order, (top, bottom) => Math.log1p(bottom - top));
}

/** A local search: moves one slot after another to where `looseness` is least. */
export function tighten(start: Order, groups: readonly Group[]): Order {
  const order = [...start];
  const levels = levelsIn(order);
  const bySlot = groupsBySlot(groups, order);
  const logarithms = Float64Array.from({ length: order.length + 1 }, (_, span) => Math.log1p(span));
  const weights = Float64Array.from(groups, ({ weight }) => weight);
  const tops = Int32Array.from(groups, ({ slots }) =>
    slots.reduce((top, slot) => Math.min(top, levels[slot]), Infinity),
  );
  const bottoms = Int32Array.from(groups, ({ slots }) => slots.reduce((last, slot) => Math.max(last, levels[slot]), 0));
  /** The swap at which each group last had the slot that went down, or its negative if it had both. */
  const stamps = new Int32Array(groups.length);
  let swaps = 0;
  let work = 0;

  function shift(group: number, from: number, to: number): number {
    const before = logarithms[bottoms[group] - tops[group]];
    if (tops[group] === from) tops[group] = to;
    else if (bottoms[group] === from) bottoms[group] = to;
    return weights[group] * (logarithms[bottoms[group] - tops[group]] - before);
  }

  /** Exchanges a level with the next, and gives the change in looseness. */
  function swap(level: number): number {
    const down = order[level];
    const up = order[level + 1];
    let change = 0;
    swaps++;
    for (const group of bySlot[down]) stamps[group] = swaps;
    for (const group of bySlot[up]) {
      if (stamps[group] === swaps) stamps[group] = -swaps;
      else change += shift(group, level + 1, level);
    }
    for (const group of bySlot[down]) if (stamps[group] === swaps) change += shift(group, level, level + 1);
    order[level] = up;
    order[level + 1] = down;
    levels[up] = level;
    levels[down] = level + 1;
    work += 1 + bySlot[down].length + bySlot[up].length;
    return change;
  }

  for (let hasMoved = true; hasMoved && work < MOST_WORK; ) {
    hasMoved = false;
    for (const slot of [...order]) {
      if (work > MOST_WORK) break;
      checkpoint(REACH);
      const first = levels[slot];
      let [best, least, change] = [first, 0, 0];
      for (const goal of [Math.max(0, first - REACH), Math.min(order.length - 1, first + REACH)]) {
        while (levels[slot] !== goal) {
          change += swap(levels[slot] > goal ? levels[slot] - 1 : levels[slot]);
          // Rounding must not pass for a gain.
          if (change < least - 1e-9) [best, least] = [levels[slot], change];
        }
      }
      while (levels[slot] > best) swap(levels[slot] - 1);
      hasMoved ||= best !== first;
    }
  }
  return order;
}
