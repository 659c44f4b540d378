import { ClaimClass, type Machine } from "../machine/machine";
import { type Budget, Region } from "../store/memory";
import { ABSENT, StateList } from "../store/state-list";

/** The words of a frame. `First` and `Count` place its successors in the machine's buffer. */
const Frame = { First: 0, Count: 1, Rotation: 2, Tried: 3, LastAccepting: 4, Size: 5 } as const;

/**
 * The distinct states of a depth-first path, exactly, whatever the store. Successors are not copied: those of the
 * top frames stay in the machine's buffer, and a frame that has lost its own is expanded again.
 */
export class DepthFirstStack {
  readonly states: StateList;
  private readonly frames: Region;
  /** The offset of the top frame. */
  private top = -Frame.Size;
  /** Frames from this offset up have their successors in the buffer. */
  private bufferedFrom = 0;

  constructor(
    private readonly machine: Machine,
    budget: Budget,
  ) {
    this.states = new StateList(machine.code.words, budget);
    this.frames = new Region(budget);
  }

  get depth(): number {
    return this.states.length;
  }

  /** The top state's successors are from here to `end`, after `push` or `expandTop`. */
  get first(): number {
    return this.frames.words[this.top + Frame.First];
  }

  get end(): number {
    return this.first + this.frames.words[this.top + Frame.Count];
  }

  /** The index of the highest accepting state, or `ABSENT`. */
  get lastAccepting(): number {
    return this.frames.words[this.top + Frame.LastAccepting];
  }

  /** Pushes a state that is not on the stack and expands it, or returns false for lack of room. */
  push(states: Int32Array, offset: number): boolean {
    const index = this.depth;
    if (!this.frames.extend(this.top + 2 * Frame.Size) || this.states.add(states, offset) === ABSENT) return false;
    const inherited = index === 0 ? ABSENT : this.lastAccepting;
    const free = index === 0 ? 0 : this.end;
    const accepting = (this.machine.classify(states, offset) & ClaimClass.Accepting) !== 0;
    this.top += Frame.Size;
    this.frames.words[this.top + Frame.LastAccepting] = accepting ? index : inherited;
    this.expandTop(free <= this.machine.batchLimit ? free : 0);
    this.beginWith(0);
    return true;
  }

  /** Tries the top state's successors afresh, in a circle that starts this far past `first`. */
  beginWith(rotation: number): void {
    this.frames.words[this.top + Frame.Rotation] = rotation;
    this.frames.words[this.top + Frame.Tried] = 0;
  }

  /** The index in the machine's buffer of the top state's next successor, or `ABSENT`. */
  next(): number {
    const frames = this.frames.words;
    const count = frames[this.top + Frame.Count];
    if (frames[this.top + Frame.Tried] === count) return ABSENT;
    if (this.top < this.bufferedFrom) this.expandTop(0);
    const place = frames[this.top + Frame.Rotation] + frames[this.top + Frame.Tried]++;
    return this.first + (place < count ? place : place - count);
  }

  pop(): void {
    this.states.pop();
    this.top -= Frame.Size;
  }

  expandTop(first: number): void {
    const end = this.machine.expand(this.states.words, this.states.offsetOf(this.depth - 1), first);
    this.frames.words[this.top + Frame.First] = first;
    this.frames.words[this.top + Frame.Count] = end - first;
    if (first === 0) this.bufferedFrom = this.top;
  }

  /** To be called when something else may have used the machine. */
  forgetSuccessors(): void {
    this.bufferedFrom = this.top + Frame.Size;
  }

  /** Copies of the lowest states. */
  path(length: number = this.depth): Int32Array[] {
    return Array.from({ length }, (_, index) => this.states.copyOf(index));
  }
}
