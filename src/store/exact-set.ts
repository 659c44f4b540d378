import type { Budget, Region } from "./memory";
import { StoreKeeper } from "./store-keeper";
import { Visit, type VisitedSet } from "./visited-set";

/** An exact store with a byte of marks for each state. */
export class ExactSet implements VisitedSet {
  count = 0;
  private readonly keeper: StoreKeeper;
  private readonly marks: Region;

  constructor(words: number, budget: Budget) {
    this.keeper = new StoreKeeper(words, budget);
    this.marks = this.keeper.addColumn(8);
  }

  add(states: Int32Array, offset: number, mark: number): Visit {
    const id = this.keeper.intern(states, offset);
    if (id < 0) return Visit.Full;
    if (this.isMarked(id, mark)) return Visit.Seen;
    this.marks.words[id >>> 2] |= markBit(id, mark);
    if (mark === 0) this.count++;
    return Visit.New;
  }

  has(states: Int32Array, offset: number, mark: number): boolean {
    const id = this.keeper.intern(states, offset);
    return id >= 0 && this.isMarked(id, mark);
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
