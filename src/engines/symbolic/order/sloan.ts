import { checkpoint } from "../../../base/limits";
import { type Group, groupsBySlot, type Order } from "./groups";

/** A larger group would make all its slots neighbours, and hide the shape of the rest. */
const LARGEST_GROUP = 60;
/** Of keeping the front small, against going from one end of the graph to the other. Sloan's own value. */
const FRONT_WEIGHT = 2;

/**
 * Numbers a graph from one end to the other, with as few vertices half done as it can (Sloan, "An algorithm for profile
 * and wavefront reduction of sparse matrices", 1986; for saturation, Meijer and van de Pol, 2016). It finds the way
 * along a chain or round a ring, however that was declared.
 */
export function sloan(slots: Order, groups: readonly Group[]): Order {
  const small = groups.filter((group) => group.slots.length <= LARGEST_GROUP);
  const neighbours = groupsBySlot(small, slots).map((own) => {
    checkpoint(own.length);
    return [...new Set(own.flatMap((index) => small[index].slots))];
  });
  const distancesFrom = (start: number): Map<number, number> => {
    const distances = new Map([[start, 0]]);
    for (const [slot, distance] of distances) {
      for (const next of neighbours[slot]) if (!distances.has(next)) distances.set(next, distance + 1);
    }
    return distances;
  };
  const furthestFrom = (start: number): number =>
    [...distancesFrom(start)].reduce((best, other) =>
      other[1] > best[1] || neighbours[other[0]].length < neighbours[best[0]].length ? other : best,
    )[0];

  const order = new Set<number>();
  const active = new Set<number>();
  const priorities = new Float64Array(neighbours.length);
  for (const root of slots) {
    if (order.has(root)) continue;
    const start = furthestFrom(furthestFrom(root));
    for (const [slot, distance] of distancesFrom(furthestFrom(start))) {
      priorities[slot] = distance - FRONT_WEIGHT * neighbours[slot].length;
    }
    for (const front = new Set([start]); front.size > 0; ) {
      checkpoint(1 + (front.size >> 4));
      const best = [...front].reduce((one, other) => (priorities[other] > priorities[one] ? other : one));
      front.delete(best);
      order.add(best);
      for (const slot of neighbours[best]) {
        if (active.has(slot)) continue;
        active.add(slot);
        for (const next of neighbours[slot]) {
          priorities[next] += FRONT_WEIGHT;
          if (!order.has(next)) front.add(next);
        }
      }
    }
  }
  return [...order];
}
