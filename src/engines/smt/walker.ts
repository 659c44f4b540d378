import { checkpoint } from "../../base/limits";
import { Xorshift } from "../../base/xorshift";
import type { FlatCommand, FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, valueIn } from "../../system/flat/terms";
import { boundsOf } from "./atoms";
import { type OpenSystem, successor, type Visit } from "./open-system";

/** How often inputs are drawn for a command. Each success counts, so a `select` seldom stays at its first value. */
const DRAWS = 4;
/** A process that has moved tends to move on, since some states are reached only when one gets far ahead. */
const PERSISTENCE = [0, 0.5, 0.9];

/** Takes random steps. Inputs are drawn at, near and between the values that guards compare them with. */
export class Walker {
  /** In the solver's units. */
  work = 0;
  private readonly random = new Xorshift();
  private readonly bounds: ReadonlyMap<FlatCommand, (readonly [number, readonly FlatTerm[]])[]>;

  constructor(readonly system: OpenSystem) {
    this.bounds = new Map(
      system.commands.map((command) => [
        command,
        system.inputs
          .filter((slot) => command.reads.includes(slot))
          .map((slot) => [slot, boundsOf(slot, [command.guard])] as const),
      ]),
    );
  }

  /** The first visit is to `start`, and the last has no command. */
  walk(start: FlatState, length: number): Visit[] {
    const persistence = this.random.pick(PERSISTENCE);
    const path: Visit[] = [];
    let state = start;
    while (path.length < length) {
      const options = this.options(state);
      const process = path.at(-1)?.command?.process;
      const own =
        this.random.fraction() < persistence ? options.filter(({ command }) => command.process === process) : [];
      const visit = this.random.pick(own.length > 0 ? own : options);
      if (!visit) break;
      path.push(visit);
      state = successor(visit.state, visit.command);
    }
    return [...path, { state }];
  }

  private options(state: FlatState): Required<Visit>[] {
    const options: Required<Visit>[] = [];
    const done = new Map<FlatTerm, number>();
    for (const [command, inputs] of this.bounds) {
      if (inputs.length === 0 && valueIn(state, command.guard, done)) options.push({ state, command });
      for (let draw = 0; inputs.length > 0 && draw < DRAWS; draw++) {
        const drawn = state.slice();
        for (const [slot, bounds] of inputs) drawn[slot] = this.near(bounds.map((bound) => valueIn(drawn, bound)));
        if (valueIn(drawn, command.guard)) options.push({ state: drawn, command });
      }
    }
    this.work += 2 * done.size + 20;
    checkpoint(1 + (done.size >> 4));
    return options;
  }

  private near(values: readonly number[]): number {
    const [one = 0, other = 0] = [this.random.pick(values), this.random.pick(values)];
    const fraction = this.random.fraction();
    if (one === other) return one + this.random.pick([-1, 0, 0, 1]);
    // A high power of the fraction gives small distances too.
    return Math.round(one + (other - one) * fraction ** this.random.pick([1, 1, 8]));
  }
}
