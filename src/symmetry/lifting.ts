import { checkpoint } from "../base/limits";
import { concatenation, type Sequence } from "../base/sequence";
import { sameWords } from "../base/words";
import { Explainer } from "../compile/explainer";
import type { StateCodec } from "../compile/layout/codec";
import type { Choice, Run } from "../compile/stepper/types";
import type { Machine } from "../machine/machine";
import type { Path } from "../machine/search";
import { StateSequence } from "../machine/state-sequence";
import type { TransitionSystem } from "../system/system";
import { Valuation } from "../system/valuation";
import type { Canonicaliser } from "./canonical/machine";
import type { Representation } from "./fairness";
import type { Hold } from "./termination";

/** Turns paths among representatives into real runs, with the pids that the processes really have. */
export class LiftingExplainer extends Explainer implements Representation {
  private readonly state: Valuation;

  /** @param machine The one without symmetry, over the same layout. */
  constructor(
    system: TransitionSystem,
    codec: StateCodec,
    machine: Machine,
    readonly canonicaliser: Canonicaliser,
    readonly pids: Representation["pids"],
    private readonly hold: Hold | undefined,
  ) {
    super(system, codec, machine);
    this.state = new Valuation(system.variables);
  }

  /**
   * Undoes the permutations that the search has applied along the path. A cycle among representatives may end in a
   * permutation of the state that it began in. Every permutation has a finite order, so going round again closes it.
   */
  override concrete({ states, cycleStart }: Path): Path {
    if (states.length === 0) return { states };
    const { Q } = this.canonicaliser;
    const steps = Array.from({ length: states.length - 1 }, (_, index) =>
      this.permutationOf(states.at(index), states.at(index + 1)),
    );
    const real = [states.at(0)];
    // For each position in the representative, the real one.
    let positions: Int32Array = Q.map((_, at) => at);
    const follow = (from: number): void => {
      for (let index = from; index < steps.length; index++) {
        checkpoint(states.width);
        const earlier = positions;
        positions = steps[index]?.map((old) => earlier[old]) ?? earlier;
        for (const [at, position] of positions.entries()) Q[position] = at;
        const state = states.at(index + 1).slice();
        if (positions.some((position, at) => position !== at)) this.canonicaliser.permute(state, 0);
        real.push(state);
      }
    };
    follow(0);
    while (cycleStart !== undefined && !sameWords(real[cycleStart], 0, real[real.length - 1], 0, states.width))
      follow(cycleStart);
    return { states: StateSequence.from(states.width, real.length, (index) => real[index]), cycleStart };
  }

  /** Held processes are removed as soon as they really can be. That never happens on a cycle. */
  override run(path: Path, toFailure: boolean | number = false): Run {
    const { states, cycleStart } = this.concrete(path);
    const parts: Sequence<Choice>[] = [];
    let from = 0;
    for (let index = 0, removed = 0; this.hold && index < states.length; index++) {
      this.state.load(this.codec.decode(states.at(index)));
      const exits = this.hold.exitsIn((slot) => this.state.get(slot)).slice(removed);
      if (exits.length === 0) continue;
      parts.push(super.run({ states: states.slice(from, index + 1) }).choices, exits);
      from = index;
      removed += exits.length;
    }
    const rest = super.run(
      { states: states.slice(from), cycleStart: cycleStart === undefined ? undefined : cycleStart - from },
      toFailure,
    );
    const before = concatenation(parts).length;
    return {
      choices: concatenation([...parts, rest.choices]),
      cycleStart: rest.cycleStart === undefined ? undefined : before + rest.cycleStart,
    };
  }

  /** The `Q` that made `to` of a successor of `from`. Undefined if it is one as it stands, or if the run has stopped. */
  private permutationOf(from: Int32Array, to: Int32Array): Int32Array | undefined {
    const { machine, canonicaliser } = this;
    const { successors } = machine;
    const isFound = (index: number): boolean => sameWords(successors, index * to.length, to, 0, to.length);
    for (const expand of [machine.expand, machine.expandFully]) {
      const count = expand(from, 0, 0);
      checkpoint(1 + count);
      for (let index = 0; index < count; index++) if (isFound(index)) return undefined;
      for (let index = 0; index < count; index++) {
        if (canonicaliser.canonicalise(successors, index * to.length) && isFound(index)) return canonicaliser.Q.slice();
      }
    }
    return undefined;
  }
}
