import type { FlatSystem } from "../../../system/flat/flat-system";
import { force } from "./force";
import { type Group, groupsOf, type Order, sumOver } from "./groups";
import { byProcess } from "./processes";
import { sloan } from "./sloan";
import { looseness, tighten } from "./tighten";

/** The order and its reverse. First is that in which commands begin lower, since saturation works from the bottom up. */
function bothWays(order: Order, groups: readonly Group[]): Order[] {
  const lean = sumOver(groups, order, (top, bottom) => top - (order.length - 1 - bottom));
  return lean >= 0 ? [order, order.toReversed()] : [order.toReversed(), order];
}

/** Different orders of the slots, the most promising first. No one method is best on all models, nor one direction. */
export function candidateOrders(system: FlatSystem): Order[] {
  const { slots } = system;
  const groups = groupsOf(system);
  const blocks = byProcess(system);
  const [best, second, third] = [force(blocks, groups), sloan(slots, groups), blocks]
    .map((start) => tighten(start, groups))
    .map((order) => ({ order, cost: looseness(order, groups) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ order }) => bothWays(order, groups));
  // Without weights, what all processes share gathers in the middle.
  const even = groups.map((group) => ({ ...group, weight: 1 }));
  const [centred, declared] = [force(slots, even), blocks].map((order) => bothWays(order, groups));
  const all = [...best, centred[0], second[0], declared[0], centred[1], second[1], declared[1], third[0]];
  return [...new Map(all.map((order) => [order.join(), order])).values()];
}
