import type { FlatTerm } from "../../system/flat/terms";
import { type Diagram, EMPTY } from "./diagrams/forest";
import { EVERYWHERE } from "./diagrams/images";
import type { Saturation } from "./diagrams/saturation";
import { countOf, levelsOf } from "./diagrams/tuples";
import { type Moves, movesOf } from "./product";
import type { StateSpace } from "./state-space";

/** How large a set is, and its diagram. */
interface Extent {
  readonly count: bigint;
  readonly edges: number;
}

/** The reachable states in one order of the slots, found a part at a time. */
export class Exploration {
  readonly moves: Moves;
  private readonly saturation: Saturation;
  private measured: Extent | undefined;

  constructor(readonly space: StateSpace) {
    this.moves = movesOf(space, space.system.commands);
    this.saturation = space.saturation("forward", this.moves.relation, space.initial(), EVERYWHERE);
  }

  /** Inner states too. Each is reached by a path within the set. */
  get reached(): Diagram {
    return this.saturation.reached;
  }

  get isComplete(): boolean {
    return this.saturation.isComplete;
  }

  /** Goes on for about this much work. No other diagram of the space survives it. */
  advance(work: number): void {
    this.measured = undefined;
    this.saturation.advance(work);
  }

  /** Of `reached`. */
  get extent(): Extent {
    if (this.measured) return this.measured;
    const { forest } = this.space;
    const levels = levelsOf(forest, this.reached);
    const edges = levels.reduce((sum, level) => level.reduce((more, node) => more + forest.nodes[node], sum), 0);
    this.measured = { count: countOf(forest, this.reached, levels), edges };
    return this.measured;
  }

  storedCount(): bigint {
    const stored = this.stored();
    return stored === this.reached ? this.extent.count : this.space.count(stored);
  }

  /** The reached states that are not inner. */
  stored(): Diagram {
    const { terms, isInner } = this.space.system;
    return this.space.where(terms.not(isInner), this.reached);
  }

  isReached(condition: FlatTerm): boolean {
    return this.space.where(condition, this.reached) !== EMPTY;
  }
}
