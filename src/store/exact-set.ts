import { type Budget, Region } from "./memory";
import { ABSENT, StateList } from "./state-list";
import { Visit, type VisitedSet } from "./visited-set";

/** States in full, with a byte of marks for each. It takes them one at a time, for which a `KeyTable` is slower. */
export class ExactSet implements VisitedSet {
  count = 0;
  private readonly states: StateList;
  private readonly marks: Region;

  constructor(words: number, budget: Budget) {
    this.states = new StateList(words, budget);
    this.marks = new Region(budget);
  }

  add(states: Int32Array, offset: number, mark: number): Visit {
    const id = this.states.add(states, offset);
    if (id === ABSENT || !this.marks.extend((id >>> 2) + 1)) return Visit.Full;
    if (this.isMarked(id, mark)) return Visit.Seen;
    this.marks.words[id >>> 2] |= markBit(id, mark);
    if (mark === 0) this.count++;
    return Visit.New;
  }

  has(states: Int32Array, offset: number, mark: number): boolean {
    const id = this.states.indexOf(states, offset);
    return id !== ABSENT && this.isMarked(id, mark);
  }

  coverage(): undefined {
    return undefined;
  }

  private isMarked(id: number, mark: number): boolean {
    return (this.marks.words[id >>> 2] & markBit(id, mark)) !== 0;
  }
}

function markBit(id: number, mark: number): number {
  return 1 << (8 * (id & 3) + mark);
}
