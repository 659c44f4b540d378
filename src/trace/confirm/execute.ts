import type { Actor, Choice, Move, Stepper, StepState } from "../../compile/stepper/types";
import { enabledIn, findMove } from "../choices";

/** The value of each probe in a state that properties can see; undefined for a run-time error. */
export type Letter = readonly (number | undefined)[];

/** What happened along some consecutive choices. The state at their end belongs to whatever follows. */
export interface Stretch {
  readonly end: StepState;
  readonly last: Move | undefined;
  /** For each process that begins no step, in how many of the visible states it could, if that was asked for. */
  readonly passedOver: ReadonlyMap<number, number>;
  /** Some process has come to an accept label, if only inside an atomic sequence. */
  readonly passesAccept: boolean;
}

export interface Watch {
  /** The letter of each visible state is added to these. */
  readonly letters?: Letter[];
  readonly countsEnabled?: boolean;
}

/** Observed variables can have a new value at every step, and then there is nothing to share. */
const MAX_SHARED_LETTERS = 4096;

function arrivesAtAccept(actor: Actor | undefined): boolean {
  return actor?.type.locations[actor.transition.target]?.accept === true;
}

export class Executor {
  /** Equal letters are shared, so that a long run costs one pointer for each step. Equal neighbours always are. */
  private readonly letters = new Map<string, Letter>();
  private latest: Letter | undefined;

  constructor(readonly stepper: Stepper) {}

  /** The number of choices that could be executed, if that is not all of them. */
  execute(start: StepState, choices: Iterable<Choice>, { letters, countsEnabled }: Watch = {}): Stretch | number {
    // The rest of an atomic sequence belongs to the step that begins it.
    const movers = new Set<number>();
    const passedOver = new Map<number, number>();
    let end = start;
    let last: Move | undefined;
    let index = 0;
    let passesAccept = false;
    for (const choice of choices) {
      if (last && !last.next) return index;
      const offers = this.stepper.moves(end, choice.pid);
      last = findMove(offers, choice);
      if (!last) return index;
      if (!offers.exclusive) {
        letters?.push(this.letter(end));
        if (countsEnabled) {
          movers.add(last.pid);
          passedOver.delete(last.pid);
          for (const pid of enabledIn(this.stepper, end, movers)) passedOver.set(pid, (passedOver.get(pid) ?? 0) + 1);
        }
      }
      passesAccept ||= arrivesAtAccept(last) || arrivesAtAccept(last.partner);
      end = last.next ?? end;
      index++;
    }
    return { end, last, passedOver, passesAccept };
  }

  letter(state: StepState): Letter {
    const letter = this.stepper.probe(state);
    if (this.latest?.every((value, probe) => value === letter[probe])) return this.latest;
    const key = letter.join();
    this.latest = this.letters.get(key) ?? letter;
    if (this.letters.size < MAX_SHARED_LETTERS) this.letters.set(key, this.latest);
    return this.latest;
  }
}
