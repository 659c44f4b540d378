import { ClaimClass, type Machine } from "../machine/machine";
import type { LossyTable } from "../store/lossy-table";
import { Budget, Region } from "../store/memory";
import { ABSENT, StateList } from "../store/state-list";
import { Visit } from "../store/visited-set";

/** The mark of every state that the outer search has entered. */
export const BLUE = 0;

/** `Low` is Tarjan's low link. `Below` is the next open state down the stack, and `Depth` the state's own place. */
const Note = { Low: 0, Below: 1, Depth: 2, Red: 3, Size: 4 } as const;
/** The most that a `StateList` spends on a state besides its words, and what regions take to spare. */
const LIST_WORDS = 4;
const SPARE_FACTOR = 1.1;
const SPARE_BYTES = 4096;
/** States this near the root stay open while they are on the stack, so that other threads can pass them to find work. */
const COMMON_DEPTH = 1 << 10;

/**
 * One thread's view of a lossy table that several cycle searches share, after Renault, Duret-Lutz, Kordon and
 * Poitrenaud, "Parallel explicit model checking for generalized Büchi automata", 2015. All threads skip a state in
 * the table, so one that may lie on a cycle is published there only when its component is complete. The first thread
 * to publish any of a component has therefore seen all of it. Until then the states are open, and held exactly.
 * When they outgrow their memory they are published early, and a cycle through them may be missed.
 */
export class SharedVisits {
  /** States, and marks of any kind, that this thread was the first to put in the table. */
  count = 0;
  entries = 0;
  private readonly budget: Budget;
  private readonly open: StateList;
  private readonly notes: Region;
  private readonly maxOpen: number;
  /** The highest open state on the stack. */
  private top = ABSENT;
  /** Open states from this index up are waiting to be published. */
  private closedFrom = Number.POSITIVE_INFINITY;
  private overflowed = false;

  constructor(
    private readonly machine: Machine,
    private readonly table: LossyTable,
    maxBytes: number,
  ) {
    const { words } = machine.code;
    const bytesEach = 4 * (words + LIST_WORDS + Note.Size) * SPARE_FACTOR;
    this.maxOpen = Math.ceil(maxBytes / bytesEach);
    this.budget = new Budget(this.maxOpen * bytesEach + SPARE_BYTES);
    this.open = new StateList(words, this.budget);
    this.notes = new Region(this.budget);
  }

  get bytes(): number {
    return this.budget.used;
  }

  get openCount(): number {
    return this.open.length;
  }

  /** As `VisitedSet.add`, for a state that will have this index on the stack. `leave` must follow a new blue one. */
  add(states: Int32Array, offset: number, mark: number, depth: number): Visit {
    const mayCycle = (this.machine.classify(states, offset) & ClaimClass.MayCycle) !== 0;
    if (mark !== BLUE) return this.addRed(states, offset, mark);
    if (!mayCycle && depth >= COMMON_DEPTH) return this.publish(states, offset, BLUE);
    if (this.table.visit(states, offset, BLUE, false)) return Visit.Seen;
    const fresh = this.open.length;
    const index = this.open.add(states, offset);
    if (index === ABSENT || !this.notes.extend((index + 1) * Note.Size)) return Visit.Full;
    if (index < fresh) {
      if (mayCycle) this.lower(index);
      return Visit.Seen;
    }
    const notes = this.notes.words;
    notes[index * Note.Size + Note.Low] = index;
    notes[index * Note.Size + Note.Below] = this.top;
    notes[index * Note.Size + Note.Depth] = depth;
    notes[index * Note.Size + Note.Red] = 0;
    this.top = index;
    return Visit.New;
  }

  /** The search is done with the state at this index of the stack. */
  leave(depth: number): void {
    const { top } = this;
    const notes = this.notes.words;
    if (top === ABSENT || notes[top * Note.Size + Note.Depth] !== depth) return;
    const low = notes[top * Note.Size + Note.Low];
    this.top = notes[top * Note.Size + Note.Below];
    if (low === top) this.closedFrom = top;
    else this.lower(low);
  }

  /** Publishes one state, if any is due. The search must not go on until this returns false. */
  publishNext(): boolean {
    const { open } = this;
    if (open.length >= this.maxOpen) {
      this.overflowed = true;
      this.closedFrom = 0;
      this.top = ABSENT;
    }
    if (open.length <= this.closedFrom) return false;
    this.publish(open.words, open.offsetOf(open.length - 1), BLUE);
    open.pop();
    if (open.length === this.closedFrom) this.closedFrom = Number.POSITIVE_INFINITY;
    return true;
  }

  /** A cycle through an open state has only open states, unless some were published early. */
  private addRed(states: Int32Array, offset: number, mark: number): Visit {
    const index = this.open.indexOf(states, offset);
    if (index === ABSENT) return this.overflowed ? this.publish(states, offset, mark) : Visit.Seen;
    if (this.notes.words[index * Note.Size + Note.Red] !== 0) return Visit.Seen;
    this.notes.words[index * Note.Size + Note.Red] = 1;
    return Visit.New;
  }

  private lower(low: number): void {
    const at = this.top * Note.Size + Note.Low;
    if (this.top !== ABSENT && low < this.notes.words[at]) this.notes.words[at] = low;
  }

  private publish(states: Int32Array, offset: number, mark: number): Visit {
    if (this.table.visit(states, offset, mark, true)) return Visit.Seen;
    this.entries++;
    if (mark === BLUE) this.count++;
    return Visit.New;
  }
}
