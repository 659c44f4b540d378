import type { Model } from "../ir/model";
import type { Move, Stepper, StepState } from "../stepper/types";
import { printedText } from "../trace/printf";
import type { Random } from "./random";

/** The state after `index` steps. */
export interface Bookmark {
  readonly state: StepState;
  readonly index: number;
}

function copyOf(state: StepState): StepState {
  return { ...state, words: state.words.slice() };
}

/** Takes random steps, overwriting one state. From the same bookmark it always takes the same ones. */
export class Walk {
  index: number;
  hasEnded = false;
  hasFailed = false;
  private state: StepState;

  constructor(
    private readonly model: Model,
    private readonly stepper: Stepper,
    private readonly random: Random,
    { state, index }: Bookmark,
  ) {
    this.state = copyOf(state);
    this.index = index;
  }

  bookmark(): Bookmark {
    return { state: copyOf(this.state), index: this.index };
  }

  /** Goes on until the run is this long or ends, and gives what it printed. */
  advance(length: number, onMove?: (move: Move) => void): string {
    const { model, stepper, random } = this;
    let { state, index } = this;
    let output = "";
    while (index < length && !this.hasFailed) {
      const offers = stepper.offers(state, random.bits(index));
      if (offers.count === 0) break;
      const picked = random.pick(offers, index++);
      onMove?.(offers.move(picked));
      this.hasFailed = offers.failure(picked) !== undefined;
      if (this.hasFailed) break;
      const { action } = offers.actor(picked).transition;
      if (action.kind === "print") output += printedText(model, action, offers.valuesOf(picked));
      state = offers.next(picked, state);
    }
    this.hasEnded = this.hasFailed || index < length;
    this.state = state;
    this.index = index;
    return output;
  }
}
