import type { Run } from "../compile/stepper/types";
import { pumpedPlaces } from "../ir/net";
import type { Markings } from "./markings";
import { runOf } from "./questions";
import type { Strategy } from "./strategies";

/**
 * Looks for a run whose last part can repeat for ever and gains tokens each time. By Dickson's lemma every infinite
 * branch of the search tree has one, unless inhibitor arcs spoil it (Karp and Miller, "Parallel program schemata", 1969).
 * Without a strategy it goes breadth first, which finds a short one.
 */
export function findPump(markings: Markings, work: number, strategy?: Strategy): Run | "bounded" | undefined {
  const { net } = markings;
  const lastWork = markings.work + work;
  markings.clear();
  const [parents, arrivals, totals, leastTotals] = [[-1], [-1], [0], [0]];
  const gains = net.transitions.map((arcs) => arcs.reduce((gain, { change }) => gain + change, 0));

  function pathTo(id: number, from: number): number[] {
    const path: number[] = [];
    for (let at = id; at !== from; at = parents[at]) path.push(arrivals[at]);
    return path.reverse();
  }

  function pumpTo(id: number): Run | undefined {
    const marking = markings.at(id);
    for (let at = parents[id]; at >= 0 && leastTotals[at] < totals[id] && markings.work < lastWork; at = parents[at]) {
      markings.spend(50);
      if (totals[at] >= totals[id] || markings.at(at).some((tokens, place) => tokens > marking[place])) continue;
      const lap = pathTo(id, at);
      markings.spend(50 * lap.length);
      if (pumpedPlaces(net, lap).length > 0) return runOf(pathTo(id, 0), pathTo(at, 0).length);
    }
    return undefined;
  }

  const open = [0];
  for (let next = 0; next < open.length; ) {
    const id = strategy ? (open.pop() ?? 0) : open[next++];
    const enabled = markings.enabled(id);
    strategy?.sort(enabled, id, arrivals[id], undefined);
    for (const transition of strategy ? enabled.reverse() : enabled) {
      const successor = markings.successor(id, transition);
      if (successor === undefined || markings.work > lastWork) return undefined;
      if (successor < parents.length) continue;
      parents.push(id);
      arrivals.push(transition);
      totals.push(totals[id] + gains[transition]);
      leastTotals.push(Math.min(leastTotals[id], totals[successor]));
      const run = pumpTo(successor);
      if (run) return run;
      open.push(successor);
    }
  }
  return "bounded";
}
