import { checkpoint } from "../../base/limits";
import { type Machine, Status } from "../../machine/machine";
import type { Path } from "../../machine/search";
import { StateSequence } from "../../machine/state-sequence";
import { avalanche } from "../../store/hash";
import { type Rows, rowsOf } from "../../store/rows";
import type { VisitedTable } from "../../store/visited-set";
import { Block, Frame, MAX_FRAMES, Register, type Stack, triedIn } from "./stack";
import { Entry, SuccessorLists } from "./successor-lists";

/** What makes a depth-first search one for cycles. Initial states have depth 1. */
export interface Visitor {
  /** Which mark the search now gives to states. Only those with mark 0 are counted. */
  readonly mark: number;
  /** The search ends once there is one. */
  readonly lasso: Path | undefined;
  /** Some state was not searched for lack of memory. */
  readonly isTruncated: boolean;
  /** The state is on top, and its `count` successors are in the machine. False if they are not to be tried. */
  enter(depth: number, states: Int32Array, offset: number, count: number): boolean;
  /** All successors of the top state have been tried. True to enter it again. It may use the machine. */
  leave(depth: number): boolean;
  /** In place of the variant's choice. It must stay the same while the state is on the stack. */
  firstMove?(depth: number): number;
}

/** The variant that tries the last successor first, and so runs the oldest process ahead where SPIN runs the youngest. */
export const LAST_FIRST = -1;

/** Which of `count` successors a variant tries first; it goes on from there, cyclically. */
export function firstMoveOf(variant: number, depth: number, count: number): number {
  if (variant === 0 || count < 2) return 0;
  if (variant === LAST_FIRST) return count - 1;
  return (avalanche((avalanche(variant) + depth) | 0) >>> 1) % count;
}

/** What `Machine.start` gave. Calling it again would overwrite the successors of other lanes. */
export interface Start {
  readonly states: Int32Array;
  readonly status: number;
}

/**
 * Depth-first search on one stack at a time. It stops whenever successors are to be looked up, so that a thread can
 * look up those of several lanes at once.
 *
 * The cycle proviso (C3) is that of `Expander`, with the order of discovery in place of ids: a state keeps its ample
 * set only if it is the first to find some successor. Such successors lead on to a fully expanded state.
 */
export class Lane {
  private readonly words: number;
  private readonly rows: Rows;
  /** The states from depth `heldFrom` to the top. Two blocks, so that hovering at a boundary replays nothing. */
  private readonly window: Int32Array;
  private heldFrom = MAX_FRAMES;
  private readonly lists: SuccessorLists;
  /** The stack of this turn, and the registers that every step reads. */
  private registers: Float64Array = new Float64Array(Register.Length);
  private frames: Int32Array = new Int32Array(0);
  private depth = 0;
  private floor = 0;
  private steps = 0;
  /** The top state has been expanded, with this status, and these successors in the machine await `listUnseen`. */
  isWaiting = false;
  private status = 0;
  private first = 0;
  private count = 0;

  constructor(
    private readonly machine: Machine,
    private readonly start: Start,
    private readonly table: VisitedTable,
    private readonly variant: number,
    private readonly visitor?: Visitor,
  ) {
    this.words = machine.code.words;
    this.rows = rowsOf(this.words);
    this.window = new Int32Array(Block.Window * this.words);
    this.lists = new SuccessorLists(this.words);
  }

  /** Begins a turn. */
  mount({ registers, frames }: Stack): void {
    this.registers = registers;
    this.frames = frames;
    this.depth = registers[Register.Depth] | 0;
    this.floor = registers[Register.Floor] | 0;
    this.steps = registers[Register.Steps] | 0;
  }

  /** For when the stack may not be as this lane left it. */
  forget(): void {
    this.lists.clear();
    this.heldFrom = MAX_FRAMES;
  }

  /** The states from an initial one to the stack's top. */
  pathOf(stack: Stack): StateSequence {
    this.forget();
    this.mount(stack);
    return StateSequence.from(this.words, this.depth, (depth) => {
      this.replay(depth, 0);
      return this.window.subarray(this.placeOf(depth + 1));
    });
  }

  /**
   * Goes on until it `isWaiting` or its turn is over, and returns the index after the successors that it has appended
   * from `first`. A step stores at most one state. It stops early with a goal state on top, which the next turn
   * expands again.
   */
  advance(first: number): number {
    const { frames, lists, visitor } = this;
    for (let isListed = this.isWaiting; ; isListed = false) {
      const { depth } = this;
      if (!isListed && (this.steps-- <= 0 || depth < this.floor || visitor?.lasso)) break;
      const at = this.frameAt(depth);
      const frame = frames[at];
      let isOpen = (frame & Frame.Exhausted) === 0;
      if (!isListed && isOpen && (frame < Frame.Tried || !lists.has(depth))) {
        if (depth < this.heldFrom) this.restore(depth, first);
        this.first = first;
        this.count = this.expand(depth, frame, first);
        if (frame < Frame.Tried && !this.enter()) isOpen = false;
        if (this.steps < 0) break;
        this.isWaiting = isOpen;
        if (isOpen) return first + this.count;
      }
      if (isOpen && this.descend(at)) this.depth++;
      else if (isOpen && frame === 0 && (this.status & Status.NeedsProviso) !== 0) frames[at] = Frame.Fully;
      else if (depth > 0 && visitor?.leave(depth)) frames[at] &= Frame.Fully;
      else this.depth--;
    }
    this.isWaiting = false;
    this.registers[Register.Depth] = this.depth;
    return first;
  }

  /** Keeps the successors that may be new, given the keys of all that are in the machine. */
  listUnseen(keys: Int32Array): void {
    const { words, lists, depth, first, count } = this;
    const { successors } = this.machine;
    const tried = triedIn(this.frames[this.frameAt(depth)]);
    const firstMove = this.firstMove(depth, count);
    lists.begin(depth, count - tried);
    for (let rank = tried; rank < count; rank++) {
      const move = first + rotated(firstMove, rank, count);
      if (keys[2 * move] !== 0) lists.push(rank, keys[2 * move], keys[2 * move + 1], successors, move * words);
    }
  }

  /** Takes note of the top state's first expansion. False if its successors are not to be tried. */
  private enter(): boolean {
    const { registers, visitor, depth, status, count } = this;
    registers[Register.StatusSeen] |= status;
    if ((status & registers[Register.Goals]) !== 0) this.steps = -1;
    if (this.steps < 0 || depth === 0) return true;
    if (!visitor?.mark) registers[Register.Transitions] += count;
    return !visitor || visitor.enter(depth, this.window, this.placeOf(depth), count);
  }

  /** Pushes the next successor that is new, if there is one. The top frame is at `at`. */
  private descend(at: number): boolean {
    const { registers, frames, depth, words, rows, table, lists } = this;
    const { entries } = lists;
    while (!lists.isEmpty(depth)) {
      if (depth + 1 >= registers[Register.Capacity]) {
        registers[Register.Truncated] = 1;
        return false;
      }
      const entry = lists.shift(depth);
      if (!table.add(entries[entry + Entry.High], entries[entry + Entry.Low])) continue;
      const flags = (frames[at] & Frame.Fully) | (lists.isEmpty(depth) ? Frame.Exhausted : 0);
      frames[at] = ((entries[entry + Entry.Rank] + 1) * Frame.Tried) | flags;
      const next = this.frameAt(depth + 1);
      frames[next] = 0;
      rows.copy(entries, entry + Entry.State, this.window, this.placeOf(depth + 1));
      if (next > at + 1) rows.copy(entries, entry + Entry.State, frames, next - words);
      this.heldFrom = Math.min(depth + 1, Math.max(this.heldFrom, depth + 2 - Block.Window));
      registers[Register.Entries]++;
      if (!this.visitor?.mark) registers[Register.States]++;
      if (depth >= registers[Register.MaxDepth]) registers[Register.MaxDepth] = depth;
      return true;
    }
    return false;
  }

  /** Brings the states of this depth's block into the window. */
  private restore(depth: number, first: number): void {
    const base = depth - (depth % Block.Frames);
    this.rows.copy(this.frames, this.frameAt(base) - this.words, this.window, this.placeOf(base));
    for (let at = base; at < depth; at++) this.replay(at, first);
    this.heldFrom = base;
  }

  /** Makes the frame's latest move again. */
  private replay(depth: number, first: number): void {
    const frame = this.frames[this.frameAt(depth)];
    const count = this.expand(depth, frame, first);
    const move = first + rotated(this.firstMove(depth, count), triedIn(frame) - 1, count);
    this.rows.copy(this.machine.successors, move * this.words, this.window, this.placeOf(depth + 1));
  }

  /** Returns the number of successors. */
  private expand(depth: number, frame: number, first: number): number {
    const { machine, window, start } = this;
    if (depth === 0) {
      machine.successors.set(start.states, first * this.words);
      this.status = start.status;
      return start.states.length / this.words;
    }
    const place = this.placeOf(depth);
    const end =
      (frame & Frame.Fully) !== 0 ? machine.expandFully(window, place, first) : machine.expand(window, place, first);
    this.status = machine.status[0];
    checkpoint(1 + end - first);
    return end - first;
  }

  private firstMove(depth: number, count: number): number {
    return this.visitor?.firstMove?.(depth) ?? firstMoveOf(this.variant, depth, count);
  }

  private frameAt(depth: number): number {
    return depth + ((depth >> Block.Bits) + 1) * this.words;
  }

  private placeOf(depth: number): number {
    return (depth & (Block.Window - 1)) * this.words;
  }
}

function rotated(first: number, tried: number, count: number): number {
  return first + tried < count ? first + tried : first + tried - count;
}
