import { NO_SLOT } from "../../../system/flat/terms";
import { type Action, type Actions, IDENTITY, MAX_ACTIONS, NOTHING } from "./actions";
import { MISSING } from "./cache";
import { type Diagram, EMPTY, FIRST_FREE_OPERATION, type Forest, HEADER, UNIT } from "./forest";

/** As a bound on a forward image, where no diagram could say it: every state. No node has this number. */
export const EVERYWHERE: Diagram = 1;

/** An operation in the cache is a number, times `KINDS`, plus its kind. */
const KINDS = 2 ** 31 / MAX_ACTIONS;
const PROBING = FIRST_FREE_OPERATION;

/** Names in the cache the closures under a relation that have no bound. */
export function closing({ id }: Relation): number {
  return id * KINDS + PROBING + 5;
}

/** Rules, as one action for each level at which some begin. The last is not `NOTHING`. */
export interface Relation {
  /** Names it in the cache. */
  readonly id: number;
  readonly events: Int32Array;
}

/**
 * Successors or predecessors under actions. Each result lies within a bound, which for predecessors must be a diagram:
 * its edges supply the values that a write destroys.
 */
export class Images {
  private readonly imaging: number;
  private readonly stepping: number;

  constructor(
    private readonly forest: Forest,
    private readonly actions: Actions,
    private readonly isBackward: boolean,
  ) {
    this.imaging = PROBING + (isBackward ? 1 : 2);
    this.stepping = PROBING + (isBackward ? 3 : 4);
  }

  image(action: Action, level: number, node: Diagram, bound: Diagram): Diagram {
    if (bound === EMPTY || node === EMPTY || action === NOTHING) return EMPTY;
    const { forest } = this;
    if (action === IDENTITY) return bound === EVERYWHERE ? node : forest.intersection(node, bound);
    const operation = action * KINDS + this.imaging;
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
    return forest.cache.set(operation, node, bound, forest.close(frame));
  }

  /** One step by any event of the relation at or below the level. */
  step(relation: Relation, level: number, node: Diagram, bound: Diagram): Diagram {
    const { id, events } = relation;
    const operation = id * KINDS + this.stepping;
    if (node === EMPTY || bound === EMPTY || level === events.length) return EMPTY;
    if (node === UNIT) return UNIT;
    const { forest } = this;
    const known = forest.cached(operation, node, bound);
    if (known !== MISSING) return known;
    const frame = forest.edgesEnd;
    const { nodes } = forest;
    for (let at = node + HEADER, last = forest.endOf(node); at < last; at += 2) {
      const below = bound === EVERYWHERE ? bound : forest.childOf(bound, nodes[at]);
      const child = this.step(relation, level + 1, nodes[at + 1], below);
      if (child !== EMPTY) forest.push(nodes[at], child);
    }
    const lower = forest.close(frame);
    return forest.cache.set(operation, node, bound, forest.union(lower, this.image(events[level], level, node, bound)));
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
    return forest.cache.set(operation, node, EMPTY, values);
  }
}
