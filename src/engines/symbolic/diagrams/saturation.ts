import { NOTHING } from "./actions";
import { MISSING } from "./cache";
import { type Diagram, EMPTY, type Forest, HEADER, UNIT } from "./forest";
import { closing, EVERYWHERE, type Images, type Relation } from "./images";
import { Region } from "./region";
import { firstTuple, singleton } from "./tuples";

/** A call of `absorb` that is suspended is three diagrams: its node, what it has yet to add, and what that has gained. */
const CALL = 3;

/**
 * Closes a set under a relation from the bottom up: each node under the events of its own level, once its children are
 * closed under those below (Ciardo, Lüttgen and Siminiceanu, "Saturation: an efficient iteration strategy for symbolic
 * state-space generation", 2001; within a bound, Zhao and Ciardo, "Symbolic CTL model checking of asynchronous systems
 * using constrained saturation", 2009).
 *
 * Unlike theirs, it closes no image by itself. An image is added to the closed node that is already there, and events
 * fire only from what that gains. Where processes share variables most images add little, and this is some times faster.
 *
 * It can be suspended, for a collection or for other work, and goes on exactly where it was.
 */
export class Saturation {
  /** Each of its tuples is reached by a path within it. */
  reached: Diagram;
  isComplete = false;
  private readonly events: Int32Array;
  /** With the bound added, it names the results in the cache. */
  private readonly operation: number;
  private readonly region: Region;
  /** The suspended calls, the innermost first. */
  private suspended: Diagram[] = [];
  /** Those of them that have not been entered again yet, and those that are being suspended now. */
  private resuming: Diagram[] = [];
  private suspending: Diagram[] = [];
  private lastWork = 0;

  /** The start must lie within the bound. */
  constructor(
    private readonly forest: Forest,
    private readonly images: Images,
    relation: Relation,
    private readonly start: Diagram,
    private readonly bound: Diagram,
  ) {
    this.reached = start;
    this.events = relation.events;
    this.operation = bound === EVERYWHERE ? closing(relation) - bound : forest.cache.freshOperations(bound + 1);
    this.region = new Region(forest);
  }

  /** Goes on for about this much work. Of the diagrams made since it began, only `reached` survives. */
  advance(work: number): void {
    const { forest } = this;
    this.lastWork = forest.work + work;
    while (!this.isComplete && forest.work < this.lastWork) {
      [this.reached, ...this.suspended] = this.region.tidy([this.reached, ...this.suspended]);
      [this.resuming, this.suspending] = [[...this.suspended], []];
      this.reached = forest.union(this.start, this.absorb(0, EMPTY, this.start, this.bound));
      this.suspended = this.suspending;
      this.isComplete = this.suspended.length === 0;
    }
  }

  /**
   * In the place of `advance`: the tuples of a path from the start to one of the goals, if there is any. It saturates as
   * far as the first goal, and retraces each level's rounds backwards. Those below are in the cache, so this costs about
   * as much as the closure, where the layers of a breadth-first search can be far larger.
   */
  pathTo(goals: Diagram, backward: Images): number[][] | undefined {
    const { forest, events } = this;
    this.lastWork = this.region.lastNode = Infinity;
    const path: number[][] = [];
    let tuple: number[] = [];
    const retrace = (level: number, closed: Diagram, added: Diagram, wanted: Diagram, bound: Diagram): void => {
      const met = forest.intersection(added, wanted);
      if (met !== EMPTY) {
        path.push([...tuple.slice(0, level), ...firstTuple(forest, met)]);
        tuple = [...path[path.length - 1]];
        return;
      }
      const event = events[level] ?? NOTHING;
      const rounds: { readonly before: Diagram; readonly fresh: Diagram }[] = [];
      for (let [before, fresh] = [closed, added]; fresh !== EMPTY; ) {
        rounds.push({ before, fresh });
        const after = this.absorbBelow(level, before, fresh, bound, wanted);
        if (forest.intersection(after, wanted) === EMPTY) {
          [before, fresh] = [after, this.images.image(event, level, forest.difference(after, before), bound)];
          continue;
        }
        let targets = forest.intersection(after, wanted);
        for (const round of rounds.reverse()) {
          const value = forest.nodes[targets + HEADER];
          const below = (set: Diagram): Diagram => forest.childOf(set, value);
          tuple[level] = value;
          retrace(level + 1, below(round.before), below(round.fresh), below(targets), below(bound));
          targets = backward.image(event, level, singleton(forest, tuple.slice(level)), round.before);
        }
        return;
      }
    };
    retrace(0, EMPTY, this.start, goals, this.bound);
    return path.length > 0 ? path.reverse() : undefined;
  }

  /** As `absorb`, but without the level's own events, and only until it has something that is wanted. */
  private absorbBelow(level: number, closed: Diagram, added: Diagram, bound: Diagram, wanted: Diagram): Diagram {
    const { forest } = this;
    const { nodes } = forest;
    const frame = forest.edgesEnd;
    for (let at = added + HEADER, last = forest.endOf(added); at < last; at += 2) {
      const value = nodes[at];
      const after = this.absorb(level + 1, forest.childOf(closed, value), nodes[at + 1], forest.childOf(bound, value));
      forest.push(value, after);
      if (forest.intersection(after, forest.childOf(wanted, value)) !== EMPTY) break;
    }
    return forest.union(closed, forest.close(frame));
  }

  /** The closure of the union of a closed set and another, both within the bound; a part of it if it is suspended. */
  private absorb(level: number, closed: Diagram, added: Diagram, bound: Diagram): Diagram {
    if (added === EMPTY || added === closed || closed === bound) return closed;
    const { forest, events } = this;
    if (added === bound) return bound;
    if (level >= events.length || added === UNIT) return forest.union(closed, added);
    const frame = forest.edgesEnd;
    let fresh = added;
    let gained = EMPTY;
    let hasGrown = this.resuming.length > 0;
    if (hasGrown) {
      const call = this.resuming.splice(-CALL);
      forest.pushAll(call[0]);
      fresh = call[1];
      gained = call[2];
    } else {
      const known = forest.cached(this.operation + bound, closed, added);
      if (known !== MISSING) return known;
      forest.pushAll(closed);
    }
    const event = events[level];
    while (fresh !== EMPTY) {
      const { nodes } = forest;
      const last = forest.endOf(fresh);
      for (let at = fresh + HEADER; at < last; at += 2) forest.place(frame, nodes[at]);
      const gains = forest.edgesEnd;
      forest.pushAll(gained);
      gained = EMPTY;
      for (let at = fresh + HEADER, place = frame; at < last; at += 2) {
        place = forest.find(place, gains, nodes[at]);
        const before = forest.edges[place + 1];
        const below = bound === EVERYWHERE ? bound : forest.childOf(bound, nodes[at]);
        const after = this.absorb(level + 1, before, nodes[at + 1], below);
        if (this.suspending.length > 0) return this.suspendAt(frame, gains, at, last, after);
        if (after === before) continue;
        forest.edges[place + 1] = after;
        hasGrown = true;
        if (event !== NOTHING) forest.push(nodes[at], forest.difference(after, before));
      }
      fresh = this.images.image(event, level, forest.close(gains), bound);
      if (fresh !== EMPTY && (forest.work > this.lastWork || forest.end > this.region.lastNode)) {
        const node = forest.close(frame);
        this.suspending.push(node, fresh, EMPTY);
        return node;
      }
    }
    if (!hasGrown) forest.edgesEnd = frame;
    return forest.cache.set(this.operation + bound, closed, added, hasGrown ? forest.close(frame) : closed);
  }

  /** Suspends a call whose own call for the edge at `at` has been, with `part` as its result so far. */
  private suspendAt(frame: number, gains: number, at: number, last: number, part: Diagram): Diagram {
    const { forest } = this;
    const { nodes } = forest;
    const gained = forest.close(gains);
    const edges = forest.edges.slice(frame, gains);
    forest.edgesEnd = frame;
    for (let edge = 0; edge < edges.length; edge += 2) forest.merge(frame, edges[edge], edges[edge + 1]);
    const node = forest.close(frame);
    for (let edge = at; edge < last; edge += 2) forest.push(nodes[edge], nodes[edge + 1]);
    this.suspending.push(node, forest.close(frame), gained);
    forest.push(nodes[at], part);
    return forest.union(node, forest.close(frame));
  }
}
