import type { FlatCommand, FlatState } from "../../system/flat/flat-system";
import { valueIn } from "../../system/flat/terms";
import { type Diagram, EMPTY } from "./diagrams/forest";
import { EVERYWHERE, type Relation } from "./diagrams/images";
import { Region } from "./diagrams/region";
import { firstTuple, singleton } from "./diagrams/tuples";
import type { Direction, StateSpace } from "./state-space";

/** An automaton goes along an edge when the system comes to a state of the set, which may be `EVERYWHERE`. */
export interface Edge {
  readonly from: number;
  readonly to: number;
  readonly set: Diagram;
}

/** Some of the system's steps. */
export interface Moves {
  readonly commands: readonly FlatCommand[];
  readonly relation: Relation;
  /** The states that are their own successors, because the run has stopped. */
  readonly repeated: Diagram;
}

/** A state of the product, and the command that led to it: none at the start, or where a stopped run repeats. */
export interface Visit {
  readonly location: number;
  readonly state: FlatState;
  readonly command?: FlatCommand;
}

export function movesOf(space: StateSpace, commands: readonly FlatCommand[], repeated: Diagram = EMPTY): Moves {
  return { commands, relation: space.relation(commands), repeated };
}

/**
 * A system and an automaton that reads its states. A set of the product is a diagram with one more level on top, for
 * the automaton's location. The automaton is not written into the commands, which would make each of them depend on
 * all that it reads: a location's loop is a saturation within the states that allow it.
 */
export class Product {
  private readonly edges: Record<Direction, Edge[][]>;

  /** By default the automaton has one location, and allows everything. */
  constructor(
    readonly space: StateSpace,
    readonly size = 1,
    edges: readonly Edge[] = [{ from: 0, to: 0, set: EVERYWHERE }],
  ) {
    const lists = (): Edge[][] => Array.from({ length: size }, () => []);
    this.edges = { forward: lists(), backward: lists() };
    for (const edge of edges) {
      this.edges.forward[edge.from].push(edge);
      this.edges.backward[edge.to].push(edge);
    }
  }

  /** The set with these states of the system at each location. */
  join(parts: readonly Diagram[]): Diagram {
    const { forest } = this.space;
    const frame = forest.edgesEnd;
    for (const [location, part] of parts.entries()) if (part !== EMPTY) forest.push(location, part);
    return forest.close(frame);
  }

  partsOf(set: Diagram): Diagram[] {
    return this.edges.forward.map((_, location) =>
      set === EVERYWHERE ? set : this.space.forest.childOf(set, location),
    );
  }

  map(set: Diagram, change: (part: Diagram, location: number) => Diagram): Diagram {
    return this.join(this.partsOf(set).map(change));
  }

  setOf({ location, state }: Visit): Diagram {
    return singleton(this.space.forest, [location], this.space.setOf(state));
  }

  pick(set: Diagram): Visit {
    const { forest } = this.space;
    const [location] = firstTuple(forest, set);
    return { location, state: this.space.pick(forest.childOf(set, location)) };
  }

  has(set: Diagram, { location, state }: Visit): boolean {
    return this.space.has(this.space.forest.childOf(set, location), state);
  }

  /** As `StateSpace.step`. */
  step(direction: Direction, moves: Moves, set: Diagram, bound: Diagram): Diagram {
    const bounds = this.partsOf(bound);
    const found = bounds.map(() => EMPTY);
    for (const [location, part] of this.partsOf(set).entries()) {
      for (const edge of part === EMPTY ? [] : this.edges[direction][location]) {
        const other = direction === "forward" ? edge.to : edge.from;
        found[other] = this.space.forest.union(found[other], this.along(direction, moves, edge, part, bounds[other]));
      }
    }
    return this.join(found);
  }

  /** As `StateSpace.closure`. It ends early once the location `goal` is reached. */
  closure(
    direction: Direction,
    moves: Moves,
    set: Diagram,
    bound: Diagram,
    goal?: (location: number) => boolean,
  ): Diagram {
    const { space } = this;
    const { forest } = space;
    const bounds = this.partsOf(bound);
    const region = new Region(forest);
    const parts = this.partsOf(set);
    const pending = new Set([...parts.keys()].filter((location) => parts[location] !== EMPTY));
    for (const location of pending) {
      if (goal?.(location)) break;
      pending.delete(location);
      const edges = this.edges[direction][location];
      const loop = edges.find(({ from, to }) => from === to);
      if (loop) parts[location] = this.round(direction, moves, loop, parts[location], bounds[location]);
      for (const edge of edges) {
        if (edge === loop) continue;
        const other = direction === "forward" ? edge.to : edge.from;
        const united = forest.union(parts[other], this.along(direction, moves, edge, parts[location], bounds[other]));
        if (united !== parts[other]) pending.add(other);
        parts[other] = united;
      }
      region.tidy(parts);
    }
    return this.join(parts);
  }

  /** The states within the bound in which the automaton can stay where it is. */
  staying(bound: Diagram): Diagram {
    return this.map(bound, (part, location) =>
      this.within(part, this.edges.forward[location].find(({ to }) => to === location)?.set ?? EMPTY),
    );
  }

  /** The later visit, with a command that leads to it. */
  link({ commands }: Moves, { state: before }: Visit, { location, state }: Visit): Visit {
    const changed = this.space.order.filter((slot) => before[slot] !== state[slot]).length;
    const done = new Map();
    const command = commands.find(
      ({ guard, writes }) =>
        valueIn(before, guard, done) !== 0 &&
        writes.every(({ slot, value }) => valueIn(before, value, done) === state[slot]) &&
        writes.filter(({ slot }) => before[slot] !== state[slot]).length === changed,
    );
    return { location, state, command };
  }

  private within(set: Diagram, bound: Diagram): Diagram {
    if (set === EVERYWHERE) return bound;
    return bound === EVERYWHERE ? set : this.space.forest.intersection(set, bound);
  }

  private along(direction: Direction, moves: Moves, edge: Edge, set: Diagram, bound: Diagram): Diagram {
    const { space } = this;
    if (bound === EMPTY) return EMPTY;
    const from = direction === "forward" ? set : this.within(set, edge.set);
    const to = direction === "forward" ? this.within(bound, edge.set) : bound;
    const repeated = this.within(space.forest.intersection(from, moves.repeated), to);
    return space.forest.union(repeated, space.step(direction, moves.relation, from, to));
  }

  /** Any number of times round a loop. Its set holds the targets of steps, so a path's first state may lie outside. */
  private round(direction: Direction, moves: Moves, loop: Edge, set: Diagram, bound: Diagram): Diagram {
    const { space } = this;
    const inside = this.within(bound, loop.set);
    if (inside === bound) return space.closure(direction, moves.relation, set, bound);
    const start = direction === "forward" ? this.along(direction, moves, loop, set, bound) : this.within(set, inside);
    const reached = space.closure(direction, moves.relation, start, inside);
    return space.forest.union(
      set,
      direction === "forward" ? reached : this.along(direction, moves, loop, reached, bound),
    );
  }
}
