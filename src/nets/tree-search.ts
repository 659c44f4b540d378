import type { Run } from "../compile/stepper/types";
import type { Figures } from "../engines/result";
import { type Condition, pumpedPlaces } from "../ir/net";
import type { Markings } from "./markings";
import { runOf } from "./questions";
import { guideTo, type Strategy } from "./strategies";

/** Lists markings, each with the one from which it was first reached. Without a strategy it goes breadth first. */
class Tree {
  readonly parents = [-1];
  readonly arrivals = [-1];
  readonly lastWork: number;
  firings = 0;

  constructor(
    private readonly markings: Markings,
    work: number,
    private readonly strategy?: Strategy,
  ) {
    this.lastWork = markings.work + work;
    markings.clear();
  }

  pathTo(id: number, from = 0): number[] {
    const path: number[] = [];
    for (let at = id; at !== from; at = this.parents[at]) path.push(this.arrivals[at]);
    return path.reverse();
  }

  /** Shows each new marking to `visit`, until that gives a run. "none" says that it has seen them all. */
  grow(visit: (id: number) => Run | undefined): Run | "none" | undefined {
    const { markings, strategy, parents, arrivals } = this;
    const open = [0];
    for (let next = 0; next < open.length; ) {
      const id = strategy ? (open.pop() ?? 0) : open[next++];
      const enabled = markings.enabled(id);
      strategy?.sort(enabled, id, arrivals[id], undefined);
      for (const transition of strategy ? enabled.reverse() : enabled) {
        const successor = markings.successor(id, transition);
        if (successor === undefined || markings.work > this.lastWork) return undefined;
        this.firings++;
        if (successor < parents.length) continue;
        parents.push(id);
        arrivals.push(transition);
        const run = visit(successor);
        if (run) return run;
        open.push(successor);
      }
    }
    return "none";
  }
}

/** Undefined unless the work suffices for all markings, which `markings` then has. */
export function listAll(markings: Markings, work: number): Figures | undefined {
  const tree = new Tree(markings, work);
  if (!tree.grow(() => undefined)) return undefined;
  const { count, bytes } = markings;
  return { states: count, transitions: tree.firings, depth: tree.pathTo(count - 1).length, bytes };
}

/** A shortest run to the goal. A dead marking is far quicker to tell by its transitions than by the condition. */
export function findNearest(markings: Markings, goal: Condition | "dead", work: number): Run | "none" | undefined {
  const [tree, guide] = [new Tree(markings, work), goal === "dead" ? undefined : guideTo(goal)];
  const visit = (id: number): Run | undefined => {
    markings.spend(guide?.work ?? 0);
    const distance = guide ? guide.distance(markings.at(id)) : markings.enabled(id).length;
    return distance === 0 ? runOf(tree.pathTo(id)) : undefined;
  };
  return visit(0) ?? tree.grow(visit);
}

/**
 * Looks for a run whose last part can repeat for ever and gains tokens each time. By Dickson's lemma every infinite
 * branch of the tree has one, unless inhibitor arcs spoil it (Karp and Miller, "Parallel program schemata", 1969).
 */
export function findPump(markings: Markings, work: number, strategy?: Strategy): Run | "none" | undefined {
  const { net } = markings;
  const tree = new Tree(markings, work, strategy);
  const { parents, arrivals, lastWork } = tree;
  const gains = net.transitions.map((arcs) => arcs.reduce((gain, { change }) => gain + change, 0));
  // By marking: the tokens gained in all, and the least of that on the way there.
  const [totals, leastTotals] = [[0], [0]];
  return tree.grow((id) => {
    totals.push(totals[parents[id]] + gains[arrivals[id]]);
    leastTotals.push(Math.min(leastTotals[parents[id]], totals[id]));
    for (let at = parents[id]; at >= 0 && leastTotals[at] < totals[id] && markings.work < lastWork; at = parents[at]) {
      markings.spend(50);
      if (totals[at] >= totals[id] || !markings.covers(id, at)) continue;
      const lap = tree.pathTo(id, at);
      markings.spend(50 * lap.length);
      if (pumpedPlaces(net, lap).length > 0) return runOf(tree.pathTo(id), tree.pathTo(at).length);
    }
    return undefined;
  });
}
