import type { FlatTerm } from "../../system/flat/terms";
import { type Diagram, EMPTY } from "./diagrams/forest";
import { EVERYWHERE } from "./diagrams/images";
import { Region } from "./diagrams/region";
import { type Moves, movesOf } from "./product";
import type { StateSpace } from "./state-space";

/** The reachable states in one order of the slots, found a part at a time. */
export class Exploration {
  readonly moves: Moves;
  /** Inner states too. Each is reached by a path within the set. */
  reached: Diagram;
  isComplete = false;
  private readonly region: Region;

  constructor(readonly space: StateSpace) {
    this.moves = movesOf(space, space.system.commands);
    this.region = new Region(space.forest);
    this.reached = space.initial();
  }

  /** Goes on for about this much work. No other diagram of the space survives it. */
  advance(work: number): void {
    const { space, region } = this;
    const lastWork = space.work + work;
    while (!this.isComplete && space.work < lastWork) {
      [this.reached] = region.tidy([this.reached]);
      const { relation } = this.moves;
      const { part, isWhole } = space.saturate(
        "forward",
        relation,
        this.reached,
        EVERYWHERE,
        lastWork - space.work,
        region,
      );
      [this.reached, this.isComplete] = [part, isWhole];
    }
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
