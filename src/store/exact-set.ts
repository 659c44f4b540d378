import type { SearchEnd } from "../machine/search";
import { type Budget, Region } from "./memory";
import { ABSENT, StateList } from "./state-list";
import type { VisitedSet, VisitedTable } from "./visited-set";

/** For one thread. Every state that is looked up is stored, and a key is its index + 1 and the mark's bit. */
export class ExactSet implements VisitedSet, VisitedTable {
  readonly table = this;
  private readonly states: StateList;
  private readonly marks: Region;
  /** Some state was passed over for lack of room. */
  private isFull = false;

  constructor(words: number, budget: Budget) {
    this.states = new StateList(words, budget);
    this.marks = new Region(budget);
  }

  lookUp(states: Int32Array, count: number, mark: number, keys: Int32Array): void {
    for (let at = 0; at < count; at++) {
      const index = this.marks.extend(this.states.length + 1)
        ? this.states.add(states, at * this.states.width)
        : ABSENT;
      this.isFull ||= index === ABSENT;
      keys[2 * at] = index === ABSENT || this.marks.words[index] & (1 << mark) ? 0 : index + 1;
      keys[2 * at + 1] = 1 << mark;
    }
  }

  add(number: number, bit: number): boolean {
    const isNew = (this.marks.words[number - 1] & bit) === 0;
    this.marks.words[number - 1] |= bit;
    return isNew;
  }

  roomFor(_entries: number, wanted: number): number {
    return this.isFull ? 0 : wanted;
  }

  conclude(): SearchEnd {
    return { kind: this.isFull ? "out-of-memory" : "complete" };
  }
}
