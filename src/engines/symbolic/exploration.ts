import type { FlatTerm } from "../../system/flat/terms";
import { type Diagram, EMPTY } from "./diagrams/forest";
import { EVERYWHERE } from "./diagrams/images";
import type { Saturation } from "./diagrams/saturation";
import { type Moves, movesOf } from "./product";
import type { StateSpace } from "./state-space";

/** The reachable states in one order of the slots, found a part at a time. */
export class Exploration {
  readonly moves: Moves;
  private readonly saturation: Saturation;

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
    this.saturation.advance(work);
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
