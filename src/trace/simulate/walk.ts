import { choiceBy } from "../../compile/stepper/choice";
import type { Choice, Stepper, StepState, Walker } from "../../compile/stepper/types";
import type { Random } from "./random";

/** The state after `index` steps. */
export interface Bookmark {
  readonly state: StepState;
  readonly index: number;
}

/** A stretch of a run, and where it ends. */
export interface Leg<Note> extends Bookmark {
  readonly notes: readonly Note[];
  readonly hasFailed: boolean;
  /** It failed, or stopped short for want of a move. */
  readonly hasEnded: boolean;
}

/** Output is handed over after this many steps. */
export const LEG_STEPS = 4096;

/** Where a run stands before its first step. */
export function emptyLeg(start: StepState): Leg<never> {
  return { state: start, index: 0, notes: [], hasFailed: false, hasEnded: false };
}

export function noteChoice({ actor, partner }: Walker): Choice {
  return choiceBy(actor, partner);
}

/** Takes random steps. From the same bookmark it always takes the same ones. */
export class Walk {
  constructor(
    private readonly stepper: Stepper,
    private readonly random: Random,
  ) {}

  /** Goes on until the run is this long or ends. `note` may see a step twice, and so must change nothing. */
  leg<Note>(from: Bookmark, length: number, note: (walker: Walker) => Note | undefined): Leg<Note> {
    const { random } = this;
    return this.stepper.walk(from.state, (walker) => {
      const notes: Note[] = [];
      let { index } = from;
      let hasFailed = false;
      while (index < length && !hasFailed && walker.step(random.bits(index), random.fraction(index))) {
        index++;
        hasFailed = walker.hasFailed;
        const noted = note(walker);
        if (noted !== undefined) notes.push(noted);
      }
      return { state: walker.state(), index, notes, hasFailed, hasEnded: hasFailed || index < length };
    });
  }
}
