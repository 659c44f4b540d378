import { NO_SLOT } from "../../../system/flat/terms";
import { type Action, type Actions, IDENTITY, MAX_ACTIONS, NOTHING } from "./actions";
import { type Diagram, EMPTY, FIRST_FREE_OPERATION, type Forest, HEADER, MISSING, UNIT } from "./forest";

/** As a bound on a forward image, where no diagram could say it: every state. No node has this number. */
export const EVERYWHERE: Diagram = 1;

/** How many kinds of operation the cache can tell apart. */
export const KINDS = 2 ** 31 / MAX_ACTIONS;
const PROBING = FIRST_FREE_OPERATION;
export const FIRST_FREE_KIND = PROBING + 1;

/** What the images of one forest share. */
export interface Workspace {
  readonly forest: Forest;
  readonly actions: Actions;
  /** A saturation stops, with what it has, once the work passes this or the nodes pass `lastNode`. */
  lastWork: number;
  lastNode: number;
  hasStopped: boolean;
}

/**
 * Successors or predecessors under actions. Each result lies within a bound, which for predecessors must be a diagram:
 * its edges supply the values that a write destroys.
 *
 * Given `events`, the actions of a relation by top level, each result is also closed under them, by saturation (Ciardo,
 * Lüttgen and Siminiceanu, "Saturation: an efficient iteration strategy for symbolic state-space generation", 2001;
 * within a bound, Zhao and Ciardo, "Symbolic CTL model checking of asynchronous systems using constrained saturation",
 * 2009). A saturation that is stopped gives a part of its result, from which a later one can go on.
 */
export class Images {
  private readonly forest: Forest;
  private readonly actions: Actions;

  /** @param kind Tells this object's entries in the cache from all others. */
  constructor(
    private readonly space: Workspace,
    private readonly kind: number,
    private readonly isBackward: boolean,
    private readonly events: Int32Array | undefined,
  ) {
    this.forest = space.forest;
    this.actions = space.actions;
  }

  /** With `events` and no bound, the node must be saturated. */
  image(action: Action, level: number, node: Diagram, bound: Diagram): Diagram {
    if (bound === EMPTY || node === EMPTY || action === NOTHING) return EMPTY;
    const { forest } = this;
    if (action === IDENTITY) {
      if (bound === EVERYWHERE) return node;
      const common = forest.intersection(node, bound);
      return this.events === undefined ? common : this.saturate(level, common, bound);
    }
    const operation = action * KINDS + this.kind;
    const known = forest.cached(operation, node, bound);
    if (known !== MISSING) return known;
    const frame = forest.edgesEnd;
    const { nodes } = forest;
    if (this.actions.tops[action] > level) {
      for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
        const below = bound === EVERYWHERE ? bound : forest.childOf(bound, nodes[at]);
        const child = this.image(action, level + 1, nodes[at + 1], below);
        if (child !== EMPTY) forest.push(nodes[at], child);
      }
    } else if (this.isBackward) {
      for (let at = bound + HEADER, last = forest.endOf(bound); at < last; at += 2) {
        const child = this.sourcesOf(action, level, nodes[at], nodes[at + 1], node);
        if (child !== EMPTY) forest.push(nodes[at], child);
      }
    } else {
      for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
        const list = this.actions.movesOf(action, nodes[at]);
        const { moves } = this.actions;
        for (let move = list + 1, end = moves[list]; move < end; move += 2) {
          const next = moves[move + 1];
          if (next < 0) {
            this.lookAhead(frame, level, moves[move], ~next, nodes[at + 1], bound);
            continue;
          }
          const below = bound === EVERYWHERE ? bound : forest.childOf(bound, moves[move]);
          forest.merge(frame, moves[move], this.image(next, level + 1, nodes[at + 1], below));
        }
      }
    }
    const result = this.fire(level, forest.close(frame), bound);
    return this.space.hasStopped ? result : forest.remember(operation, node, bound, result);
  }

  /** All that the events at or below the level lead to from the node, which lies within the bound. */
  saturate(level: number, node: Diagram, bound: Diagram): Diagram {
    if (node <= UNIT || node === bound || this.space.hasStopped) return node;
    const { forest } = this;
    const known = forest.cached(this.kind, node, bound);
    if (known !== MISSING) return known;
    const frame = forest.edgesEnd;
    const { nodes } = forest;
    for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
      const below = bound === EVERYWHERE ? bound : forest.childOf(bound, nodes[at]);
      forest.push(nodes[at], this.saturate(level + 1, nodes[at + 1], below));
    }
    const result = this.fire(level, forest.close(frame), bound);
    return this.space.hasStopped ? result : forest.remember(this.kind, node, bound, result);
  }

  /** One step by any of these events, of which the last is not `NOTHING`. `operation` names them in the cache. */
  step(events: Int32Array, operation: number, level: number, node: Diagram, bound: Diagram): Diagram {
    if (node === EMPTY || bound === EMPTY || level === events.length) return EMPTY;
    if (node === UNIT) return UNIT;
    const { forest } = this;
    const known = forest.cached(operation, node, bound);
    if (known !== MISSING) return known;
    const frame = forest.edgesEnd;
    const { nodes } = forest;
    for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
      const below = bound === EVERYWHERE ? bound : forest.childOf(bound, nodes[at]);
      const child = this.step(events, operation, level + 1, nodes[at + 1], below);
      if (child !== EMPTY) forest.push(nodes[at], child);
    }
    const lower = forest.close(frame);
    return forest.remember(operation, node, bound, forest.union(lower, this.image(events[level], level, node, bound)));
  }

  /** Closes a node whose children are saturated under the event of its level. */
  private fire(level: number, node: Diagram, bound: Diagram): Diagram {
    const { events, forest, space } = this;
    if (events === undefined || events[level] === NOTHING || node === EMPTY || space.hasStopped) return node;
    const known = forest.cached(this.kind, node, bound);
    if (known !== MISSING) return known;
    const event = events[level];
    const result = this.isBackward
      ? this.fireBackward(event, level, node, bound)
      : this.fireForward(event, level, node, bound);
    return space.hasStopped ? result : forest.remember(this.kind, node, bound, result);
  }

  private mustStop(): boolean {
    const { space, forest } = this;
    if (forest.work + this.actions.work > space.lastWork || forest.end > space.lastNode) space.hasStopped = true;
    return space.hasStopped;
  }

  /** In the frame, the child of an edge from which the event has yet to fire is negated. */
  private fireForward(event: Action, level: number, node: Diagram, bound: Diagram): Diagram {
    const { forest, actions } = this;
    const frame = forest.edgesEnd;
    const { nodes } = forest;
    for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) forest.push(nodes[at], -nodes[at + 1]);
    let pending = nodes[node];
    let hasGrown = false;
    for (let at = frame; pending > 0; at = at + 2 < forest.edgesEnd ? at + 2 : frame) {
      const child = -forest.edges[at + 1];
      if (child < 0) continue;
      forest.edges[at + 1] = child;
      pending--;
      if (this.mustStop()) continue;
      const value = forest.edges[at];
      const found = forest.edgesEnd;
      const list = actions.movesOf(event, value);
      const { moves } = actions;
      for (let move = list + 1, end = moves[list]; move < end; move += 2) {
        const next = moves[move + 1];
        if (next < 0) {
          this.lookAhead(found, level, moves[move], ~next, child, bound);
          continue;
        }
        const below = bound === EVERYWHERE ? bound : forest.childOf(bound, moves[move]);
        forest.merge(found, moves[move], this.image(next, level + 1, child, below));
      }
      const targets = forest.close(found);
      const grown = forest.nodes;
      for (let edge = targets + HEADER, last = forest.endOf(targets); edge < last; edge += 2) {
        const place = forest.place(frame, grown[edge]);
        const old = forest.edges[place + 1];
        const united = forest.union(Math.abs(old), grown[edge + 1]);
        if (united === Math.abs(old)) continue;
        forest.edges[place + 1] = -united;
        if (old >= 0) pending++;
        hasGrown = true;
        if (old === EMPTY && place <= at) at = place - 2;
      }
    }
    if (hasGrown) return forest.close(frame);
    forest.edgesEnd = frame;
    return node;
  }

  private fireBackward(event: Action, level: number, node: Diagram, bound: Diagram): Diagram {
    const { forest } = this;
    let [reached, fresh] = [node, node];
    while (fresh !== EMPTY && reached !== bound && !this.mustStop()) {
      const { nodes } = forest;
      const frame = forest.edgesEnd;
      for (let at = bound + HEADER, last = forest.endOf(bound); at < last; at += 2) {
        const old = forest.childOf(reached, nodes[at]);
        if (old === nodes[at + 1]) continue;
        const child = forest.union(old, this.sourcesOf(event, level, nodes[at], nodes[at + 1], fresh));
        if (child !== old) forest.push(nodes[at], child);
      }
      fresh = forest.close(frame);
      reached = forest.union(reached, fresh);
    }
    return reached;
  }

  /** The tails in `sources` from which, after this value, the action leads into `targets`. */
  private sourcesOf(action: Action, level: number, value: number, sources: Diagram, targets: Diagram): Diagram {
    const { forest, actions } = this;
    const list = actions.movesOf(action, value);
    const { moves } = actions;
    let found = EMPTY;
    for (let move = list + 1, end = moves[list]; move < end && found !== sources; move += 2) {
      const next = moves[move + 1];
      if (next >= 0) {
        found = forest.union(found, this.image(next, level + 1, forest.childOf(targets, moves[move]), sources));
        continue;
      }
      const { nodes } = forest;
      for (let at = targets + HEADER, last = forest.endOf(targets); at < last; at += 2) {
        found = forest.union(found, this.image(this.given(~next, nodes[at]), level + 1, nodes[at + 1], sources));
      }
    }
    return found;
  }

  private lookAhead(frame: number, level: number, probe: Action, write: Action, child: Diagram, bound: Diagram): void {
    const { forest } = this;
    const values = this.valuesOf(probe, level + 1, child);
    const { nodes } = forest;
    for (let at = values + HEADER, last = forest.endOf(values); at < last; at += 2) {
      const below = bound === EVERYWHERE ? bound : forest.childOf(bound, nodes[at]);
      forest.merge(frame, nodes[at], this.image(this.given(write, nodes[at]), level + 1, child, below));
    }
  }

  /** What remains of a lookahead if it writes this value. */
  private given(write: Action, value: number): Action {
    const list = this.actions.movesOf(write, value);
    return this.actions.moves[list + 2];
  }

  /** The values of a probe's term in the node's tuples, as tuples of length 1. */
  private valuesOf(probe: Action, level: number, node: Diagram): Diagram {
    const { forest, actions } = this;
    if (actions.tops[probe] === NO_SLOT) {
      forest.push(actions.foundBy(probe), UNIT);
      return forest.close(forest.edgesEnd - 2);
    }
    const operation = probe * KINDS + PROBING;
    let values = forest.cached(operation, node, EMPTY);
    if (values !== MISSING) return values;
    values = EMPTY;
    const { nodes } = forest;
    for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
      const next = actions.tops[probe] > level ? probe : this.given(probe, nodes[at]);
      values = forest.union(values, this.valuesOf(next, level + 1, nodes[at + 1]));
    }
    return forest.remember(operation, node, EMPTY, values);
  }
}
