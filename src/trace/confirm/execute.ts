import type { Choice, Move, Stepper, StepState } from "../../compile/stepper/types";
import { enabledIn, findMove } from "../choices";

/** The value of each probe in a state that properties can see; undefined for a run-time error. */
export type Letter = readonly (number | undefined)[];

/** What happened along some consecutive choices. The state at their end belongs to whatever follows. */
export interface Stretch {
  readonly end: StepState;
  readonly last: Move | undefined;
  readonly letters: readonly Letter[];
  /** The processes that begin a step. The rest of an atomic sequence belongs to that step. */
  readonly movers: ReadonlySet<number>;
  /** By pid, in how many of the visible states it could move, if that was asked for. */
  readonly enabledCounts: ReadonlyMap<number, number>;
}

export class Executor {
  /** Equal letters are shared, so that a long run costs one pointer for each step. */
  private readonly letters = new Map<string, Letter>();

  constructor(readonly stepper: Stepper) {}

  /** The number of choices that could be executed, if that is not all of them. */
  execute(start: StepState, choices: readonly Choice[], countsEnabled = false): Stretch | number {
    const letters: Letter[] = [];
    const movers = new Set<number>();
    const enabledCounts = new Map<number, number>();
    let end = start;
    let last: Move | undefined;
    for (const [index, choice] of choices.entries()) {
      if (last && !last.next) return index;
      const offers = this.stepper.offers(end, choice.pid);
      last = findMove(offers, choice);
      if (!last) return index;
      if (!offers.exclusive) {
        letters.push(this.letter(end));
        movers.add(last.pid);
        for (const pid of countsEnabled ? enabledIn(this.stepper, end) : []) {
          enabledCounts.set(pid, (enabledCounts.get(pid) ?? 0) + 1);
        }
      }
      end = last.next ?? end;
    }
    return { end, last, letters, movers, enabledCounts };
  }

  letter(state: StepState): Letter {
    const letter = this.stepper.probe(state);
    const key = letter.join();
    const known = this.letters.get(key);
    if (!known) this.letters.set(key, letter);
    return known ?? letter;
  }
}
