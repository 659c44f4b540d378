import { entry } from "../../../base/memo";
import type { FlatCommand, FlatSystem } from "../../../system/flat/flat-system";

/** Slots, from the root of a diagram down. */
export type Order = readonly number[];

/** Slots that belong near each other. */
export interface Group {
  readonly slots: readonly number[];
  readonly weight: number;
}

export function slotsOf({ reads, writes }: FlatCommand): number[] {
  return [...new Set([...reads, ...writes.map(({ slot }) => slot)])].sort((a, b) => a - b);
}

/** The commands that come from the same statements, as the cases of a computed index do, share a weight of 1. */
export function weightsOf(commands: readonly FlatCommand[]): number[] {
  const counts = new Map<string, { count: number }>();
  const sources = commands.map(({ steps }, index) => {
    const key = steps.map(({ pid, transition }) => `${pid} ${transition}`).join() || `${index}`;
    const source = entry(counts, key, () => ({ count: 0 }));
    source.count++;
    return source;
  });
  return sources.map(({ count }) => 1 / count);
}

/** What each command touches. One that touches many slots says little about any two of them. */
export function groupsOf({ commands }: FlatSystem): Group[] {
  const groups = new Map<string, { slots: number[]; weight: number }>();
  const weights = weightsOf(commands);
  for (const [index, command] of commands.entries()) {
    const slots = slotsOf(command);
    if (slots.length < 2) continue;
    entry(groups, slots.join(), () => ({ slots, weight: 0 })).weight += weights[index] / (slots.length - 1);
  }
  return [...groups.values()];
}

/** By slot. */
export function levelsIn(order: Order): Int32Array {
  const levels = new Int32Array(order.reduce((most, slot) => Math.max(most, slot + 1), 0));
  for (const [level, slot] of order.entries()) levels[slot] = level;
  return levels;
}

/** The weighted sum of a function of each group's first and last level. */
export function sumOver(
  groups: readonly Group[],
  order: Order,
  measure: (top: number, bottom: number) => number,
): number {
  const levels = levelsIn(order);
  let sum = 0;
  for (const { slots, weight } of groups) {
    let top = order.length;
    let bottom = 0;
    for (const slot of slots) {
      top = Math.min(top, levels[slot]);
      bottom = Math.max(bottom, levels[slot]);
    }
    sum += weight * measure(top, bottom);
  }
  return sum;
}

/** For each slot of the order, the groups that have it. */
export function groupsBySlot(groups: readonly Group[], order: Order): number[][] {
  const lists = Array.from(levelsIn(order), (): number[] => []);
  for (const [index, { slots }] of groups.entries()) for (const slot of slots) lists[slot].push(index);
  return lists;
}
