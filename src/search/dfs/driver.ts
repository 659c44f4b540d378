import { checkpoint } from "../../base/limits";
import { copyWords } from "../../base/words";
import { type Machine, Status } from "../../machine/machine";
import type { Path } from "../../machine/search";
import { StateSequence } from "../../machine/state-sequence";
import { avalanche } from "../../store/hash";
import { type LossyMemory, LossyTable } from "../../store/lossy-table";
import type { VisitedTable } from "../../store/visited-set";
import type { Job } from "../parallel/round";
import { Block, Frame, MAX_FRAMES, Register, type Stack } from "./stack";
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

export interface DepthFirstJob {
  readonly kind: "depth-first";
  readonly table: LossyMemory;
  readonly variant: number;
  readonly stacks: readonly Stack[];
}

export function joinDepthFirst({ table, variant, stacks }: DepthFirstJob, machine: Machine): Job {
  return new DepthFirstDriver(machine, new LossyTable(table, machine.code.words, variant), variant, stacks);
}

/** The variant that tries the last successor first, and so runs the oldest process ahead where SPIN runs the youngest. */
export const LAST_FIRST = -1;

/** Which of `count` successors a variant tries first; it goes on from there, cyclically. */
export function firstMoveOf(variant: number, depth: number, count: number): number {
  if (variant === 0 || count < 2) return 0;
  if (variant === LAST_FIRST) return count - 1;
  return (avalanche((avalanche(variant) + depth) | 0) >>> 1) % count;
}

/**
 * One thread's part in a depth-first search. Its items are stacks.
 *
 * The cycle proviso (C3) is that of `Expander`, with the order of discovery in place of ids: a state keeps its ample
 * set only if it is the first to find some successor. Such successors lead on to a fully expanded state.
 */
export class DepthFirstDriver implements Job {
  private readonly words: number;
  /** The states from depth `heldFrom` to the top. Two blocks, so that hovering at a boundary replays nothing. */
  private readonly window: Int32Array;
  private heldFrom = MAX_FRAMES;
  private readonly lists: SuccessorLists;
  /** Of the successors in the machine. */
  private readonly keys: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly table: VisitedTable,
    private readonly variant: number,
    private readonly stacks: readonly Stack[],
    private readonly visitor?: Visitor,
  ) {
    this.words = machine.code.words;
    this.window = new Int32Array(Block.Window * this.words);
    this.lists = new SuccessorLists(this.words);
    this.keys = new Int32Array(2 * machine.movers.length);
  }

  perform(_task: number, from: number, to: number): boolean {
    for (let index = from; index < to; index++) {
      if (this.stacks.length > 1) this.forget();
      this.takeTurn(this.stacks[index]);
    }
    return true;
  }

  /** The states from an initial one to the stack's top. */
  pathOf({ registers, frames }: Stack): StateSequence {
    this.forget();
    return StateSequence.from(this.words, registers[Register.Depth], (depth) => {
      this.replay(frames, depth);
      return this.window.subarray(this.placeOf(depth + 1));
    });
  }

  private forget(): void {
    this.lists.clear();
    this.heldFrom = MAX_FRAMES;
  }

  /** A step stores at most one state. It stops early with a goal state on top, which the next turn expands again. */
  private takeTurn({ registers, frames }: Stack): void {
    const { machine, lists, visitor } = this;
    const floor = registers[Register.Floor] | 0;
    let depth = registers[Register.Depth] | 0;
    for (let steps = registers[Register.Steps] | 0; steps > 0 && depth >= floor && !visitor?.lasso; steps--) {
      const at = this.frameAt(depth);
      const frame = frames[at];
      let isOpen = (frame & Frame.Exhausted) === 0;
      if (isOpen && (frame < Frame.Tried || !lists.has(depth))) {
        if (depth < this.heldFrom) this.restore(frames, depth);
        const count = this.expand(depth, frame);
        checkpoint(1 + count);
        if (frame < Frame.Tried) {
          registers[Register.StatusSeen] |= machine.status[0];
          if ((machine.status[0] & registers[Register.Goals]) !== 0) break;
          if (depth > 0 && !visitor?.mark) registers[Register.Transitions] += count;
          if (visitor && depth > 0) isOpen = visitor.enter(depth, this.window, this.placeOf(depth), count);
        }
        if (isOpen) this.listUnseen(depth, (frame / Frame.Tried) | 0, count);
      }
      if (isOpen && this.descend(registers, frames, depth)) depth++;
      else if (isOpen && frame === 0 && (machine.status[0] & Status.NeedsProviso) !== 0) frames[at] = Frame.Fully;
      else if (depth > 0 && visitor?.leave(depth)) frames[at] &= Frame.Fully;
      else depth--;
    }
    registers[Register.Depth] = depth;
  }

  /** Looks up all successors at once, so that their cache misses overlap. */
  private listUnseen(depth: number, tried: number, count: number): void {
    const { words, lists, keys } = this;
    const { successors } = this.machine;
    const first = this.firstMove(depth, count);
    this.table.lookUp(successors, count, this.visitor?.mark ?? 0, keys);
    lists.begin(depth, count - tried);
    for (let rank = tried; rank < count; rank++) {
      const move = rotated(first, rank, count);
      if (keys[2 * move] !== 0) lists.push(rank, keys[2 * move], keys[2 * move + 1], successors, move * words);
    }
  }

  /** Pushes the next successor that is new, if there is one. */
  private descend(registers: Float64Array, frames: Int32Array, depth: number): boolean {
    const { words, table, lists } = this;
    const { entries } = lists;
    while (!lists.isEmpty(depth)) {
      if (depth + 1 >= registers[Register.Capacity]) {
        registers[Register.Truncated] = 1;
        return false;
      }
      const entry = lists.shift(depth);
      if (!table.add(entries[entry + Entry.High], entries[entry + Entry.Low])) continue;
      const at = this.frameAt(depth);
      const flags = (frames[at] & Frame.Fully) | (lists.isEmpty(depth) ? Frame.Exhausted : 0);
      frames[at] = ((entries[entry + Entry.Rank] + 1) * Frame.Tried) | flags;
      const next = this.frameAt(depth + 1);
      frames[next] = 0;
      copyWords(entries, entry + Entry.State, this.window, this.placeOf(depth + 1), words);
      if ((depth + 1) % Block.Frames === 0) copyWords(entries, entry + Entry.State, frames, next - words, words);
      this.heldFrom = Math.min(depth + 1, Math.max(this.heldFrom, depth + 2 - Block.Window));
      registers[Register.Entries]++;
      if (!this.visitor?.mark) registers[Register.States]++;
      if (depth >= registers[Register.MaxDepth]) registers[Register.MaxDepth] = depth;
      return true;
    }
    return false;
  }

  /** Brings the states of this depth's block into the window. */
  private restore(frames: Int32Array, depth: number): void {
    const base = depth - (depth % Block.Frames);
    copyWords(frames, this.frameAt(base) - this.words, this.window, this.placeOf(base), this.words);
    for (let at = base; at < depth; at++) this.replay(frames, at);
    this.heldFrom = base;
  }

  /** Makes the frame's latest move again. */
  private replay(frames: Int32Array, depth: number): void {
    const frame = frames[this.frameAt(depth)];
    const count = this.expand(depth, frame);
    checkpoint(1 + count);
    const move = rotated(this.firstMove(depth, count), ((frame / Frame.Tried) | 0) - 1, count);
    copyWords(this.machine.successors, move * this.words, this.window, this.placeOf(depth + 1), this.words);
  }

  private expand(depth: number, frame: number): number {
    const { machine, window } = this;
    if (depth === 0) return machine.start();
    const place = this.placeOf(depth);
    return (frame & Frame.Fully) !== 0 ? machine.expandFully(window, place, 0) : machine.expand(window, place, 0);
  }

  private firstMove(depth: number, count: number): number {
    return this.visitor?.firstMove?.(depth) ?? firstMoveOf(this.variant, depth, count);
  }

  private frameAt(depth: number): number {
    return depth + (((depth / Block.Frames) | 0) + 1) * this.words;
  }

  private placeOf(depth: number): number {
    return (depth % Block.Window) * this.words;
  }
}

function rotated(first: number, tried: number, count: number): number {
  return first + tried < count ? first + tried : first + tried - count;
}
