import type { Choice, Move, Stepper, StepState } from "../../stepper/types";
import { findMove } from "../choices";

/** The truth of each probe in a state that properties can see. */
export type Letter = readonly boolean[];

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
      const offers = this.stepper.offers(end);
      last = findMove(offers, choice);
      if (!last) return index;
      if (!offers.exclusive) {
        letters.push(this.letter(end));
        movers.add(last.pid);
        for (const pid of countsEnabled ? this.enabledPids(end) : []) {
          enabledCounts.set(pid, (enabledCounts.get(pid) ?? 0) + 1);
        }
      }
      end = last.next ?? end;
    }
    return { end, last, letters, movers, enabledCounts };
  }

  /** The processes that can move. One whose every step ends in a run-time error cannot. */
  enabledPids(state: StepState): Set<number> {
    const pids = new Set<number>();
    for (const move of this.stepper.moves(state).moves) {
      if (!pids.has(move.pid) && this.survives(move)) pids.add(move.pid);
    }
    return pids;
  }

  /** Whether the atomic sequence or d_step that this move begins has a way on without a run-time error. */
  private survives(first: Move): boolean {
    const keyOf = ({ words, control }: StepState): string => `${control} ${words}`;
    const entered = new Set<string>();
    const doomed = new Set<string>();
    const pending: (StepState | string | undefined)[] = [first.next];
    while (pending.length > 0) {
      const next = pending.pop();
      if (typeof next === "string") doomed.add(next);
      if (typeof next !== "object" || doomed.has(keyOf(next))) continue;
      const { moves, exclusive } = this.stepper.moves(next);
      // Entered before and not yet doomed: the sequence can loop for ever.
      if (!exclusive || entered.has(keyOf(next))) return true;
      entered.add(keyOf(next));
      pending.push(keyOf(next), ...moves.map((move) => move.next));
    }
    return false;
  }

  letter(state: StepState): Letter {
    const letter = this.stepper.probe(state).map(Boolean);
    const key = letter.join();
    const known = this.letters.get(key);
    if (!known) this.letters.set(key, letter);
    return known ?? letter;
  }
}
