import { NOTHING } from "./actions";
import { type Diagram, EMPTY, type Forest, HEADER, MISSING, UNIT } from "./forest";
import { EVERYWHERE, type Images, type Relation } from "./images";

/**
 * Closes a set under a relation from the bottom up: each node under the events of its own level, once its children are
 * closed under those below (Ciardo, Lüttgen and Siminiceanu, "Saturation: an efficient iteration strategy for symbolic
 * state-space generation", 2001; within a bound, Zhao and Ciardo, "Symbolic CTL model checking of asynchronous systems
 * using constrained saturation", 2009).
 *
 * Unlike theirs, it closes no image by itself. An image is added to the closed node that is already there, and events
 * fire only from what that gains. Where processes share variables most images add little, and this is some times faster.
 */
export class Saturation {
  /** It has passed a limit, and gives only a part of the closure. A later one can go on from that. */
  hasStopped = false;
  private readonly events: Int32Array;
  /** With the bound added, it names the results in the cache. */
  private readonly operation: number;

  /** It stops once the forest's `work` passes `lastWork`, or its `end` passes `lastNode`. */
  constructor(
    private readonly forest: Forest,
    private readonly images: Images,
    relation: Relation,
    private readonly lastWork: number,
    private readonly lastNode: number,
  ) {
    this.events = relation.events;
    this.operation = forest.freshOperations(forest.end);
  }

  /** The closure of the union of a closed set and another, both within the bound. */
  absorb(level: number, closed: Diagram, added: Diagram, bound: Diagram): Diagram {
    if (added === EMPTY || added === closed || closed === bound) return closed;
    const { forest, events } = this;
    if (added === bound) return bound;
    if (level >= events.length || this.hasStopped || added === UNIT) return forest.union(closed, added);
    const known = forest.cached(this.operation + bound, closed, added);
    if (known !== MISSING) return known;
    const frame = forest.edgesEnd;
    for (let at = closed + HEADER, last = forest.endOf(closed), { nodes } = forest; at < last; at += 2) {
      forest.push(nodes[at], nodes[at + 1]);
    }
    const event = events[level];
    let hasGrown = false;
    for (let fresh = added; fresh !== EMPTY; ) {
      const { nodes } = forest;
      const last = forest.endOf(fresh);
      for (let at = fresh + HEADER; at < last; at += 2) forest.place(frame, nodes[at]);
      const gains = forest.edgesEnd;
      for (let at = fresh + HEADER, place = frame; at < last; at += 2) {
        place = forest.find(place, gains, nodes[at]);
        const before = forest.edges[place + 1];
        const below = bound === EVERYWHERE ? bound : forest.childOf(bound, nodes[at]);
        const after = this.absorb(level + 1, before, nodes[at + 1], below);
        if (after === before) continue;
        forest.edges[place + 1] = after;
        hasGrown = true;
        if (event !== NOTHING && !this.mustStop()) forest.push(nodes[at], forest.difference(after, before));
      }
      fresh = this.images.image(event, level, forest.close(gains), bound);
    }
    if (!hasGrown) forest.edgesEnd = frame;
    const result = hasGrown ? forest.close(frame) : closed;
    return this.hasStopped ? result : forest.remember(this.operation + bound, closed, added, result);
  }

  private mustStop(): boolean {
    const { forest } = this;
    if (forest.work > this.lastWork || forest.end > this.lastNode) this.hasStopped = true;
    return this.hasStopped;
  }
}
