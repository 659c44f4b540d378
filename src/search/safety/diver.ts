import { copyWords } from "../../base/words";
import { type Machine, Status } from "../../machine/machine";
import type { LossyTable } from "../../store/lossy-table";
import type { Job } from "../parallel/round";
import type { PathStates } from "../shorten/shorten-path";
import { firstMove } from "./move-order";
import { Entry, SuccessorLists } from "./successor-lists";

/**
 * A depth-first stack that any thread can take up. It costs little more than a word a step however wide states are:
 * it is made of blocks, each a state followed by `BLOCK` frames, and the other states are found by replaying moves.
 * Frame 0 stands before the initial states.
 */
export interface Lane {
  readonly registers: Float64Array;
  stack: Int32Array;
}

export const Register = {
  /** The top frame. The lane has no work left when this is below `Floor`. */
  Depth: 0,
  /** Lower frames are another lane's to finish, and are here only for the path. */
  Floor: 1,
  /** Set for each turn: the frames that fit, the steps to take and the `Status` bits at which to stop. */
  Capacity: 2,
  Steps: 3,
  Goals: 4,
  /** Since the owner last reset it. */
  NewStates: 5,
  Transitions: 6,
  MaxDepth: 7,
  StatusSeen: 8,
  /** 1 if a state was left out because the stack was full. */
  Truncated: 9,
  Length: 16,
} as const;

/** A frame is the number of successors tried, shifted, with these flags. */
const Frame = { Fully: 1, Exhausted: 2, Shift: 2 } as const;

const BLOCK = 64;
/** The states nearest the top are kept at hand. Two blocks, so that hovering at a boundary replays nothing. */
const WINDOW = 2 * BLOCK;

/** The words that a stack of this many frames takes. */
export function stackWords(frames: number, words: number): number {
  return Math.ceil(frames / BLOCK) * (words + BLOCK);
}

export function framesIn(stackLength: number, words: number): number {
  return Math.floor(stackLength / (words + BLOCK)) * BLOCK;
}

/** One thread's part in a depth-first search over a lossy table. Its items are lanes. */
export class Diver implements Job {
  private readonly words: number;
  private readonly window: Int32Array;
  private readonly lists: SuccessorLists;
  /** Of the successors in the machine. */
  private readonly fingerprints: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly table: LossyTable,
    private readonly variant: number,
    private readonly lanes: readonly Lane[],
  ) {
    this.words = machine.code.words;
    this.window = new Int32Array(WINDOW * this.words);
    this.lists = new SuccessorLists(this.words);
    this.fingerprints = new Int32Array(2 * machine.movers.length);
  }

  join(): void {
    this.table.concurrent = true;
  }

  leave(): void {
    this.table.concurrent = false;
  }

  perform(_task: number, from: number, to: number): boolean {
    for (let lane = from; lane < to; lane++) this.dive(this.lanes[lane]);
    return true;
  }

  /** The states from an initial one to the lane's top. */
  *pathOf({ registers, stack }: Lane): PathStates {
    const state = new Int32Array(this.words);
    for (let depth = 0; depth < registers[Register.Depth]; depth++) {
      this.replay(stack, depth);
      copyWords(this.window, this.seatOf(depth + 1), state, 0, this.words);
      yield state;
    }
  }

  /** A step stores at most one state. The lane is consistent whenever the machine is called, since it may throw. */
  private dive({ registers, stack }: Lane): void {
    const { machine, lists } = this;
    lists.clear();
    const floor = registers[Register.Floor] | 0;
    let depth = registers[Register.Depth] | 0;
    let heldFrom = depth + 1;
    for (; depth >= floor && registers[Register.Steps] > 0; registers[Register.Depth] = depth) {
      const frame = stack[this.frameAt(depth)];
      registers[Register.Steps]--;
      if ((frame & Frame.Exhausted) !== 0) {
        depth--;
        continue;
      }
      const isFresh = frame >> Frame.Shift === 0;
      if (isFresh || !lists.has(depth)) {
        if (depth < heldFrom) heldFrom = this.restore(stack, depth);
        const count = this.expand(depth, frame);
        if (isFresh) {
          registers[Register.StatusSeen] |= machine.status[0];
          if ((machine.status[0] & registers[Register.Goals]) !== 0) return;
          if (depth > 0) registers[Register.Transitions] += count;
        }
        this.listUnseen(depth, frame >> Frame.Shift, count);
      }
      if (this.descend(registers, stack, depth)) {
        depth++;
        heldFrom = Math.min(depth, Math.max(heldFrom, depth - WINDOW + 1));
        registers[Register.NewStates]++;
        if (depth > registers[Register.MaxDepth]) registers[Register.MaxDepth] = depth;
      } else if (frame === 0 && (machine.status[0] & Status.NeedsProviso) !== 0) {
        // No successor is discovered later than this state.
        stack[this.frameAt(depth)] = Frame.Fully;
      } else depth--;
    }
  }

  /** Looks up all the untried successors at once, so that their cache misses overlap. */
  private listUnseen(depth: number, tried: number, count: number): void {
    const { words, table, lists, fingerprints } = this;
    const { successors } = this.machine;
    const first = firstMove(this.variant, depth, count);
    for (let rank = tried; rank < count; rank++) {
      table.fingerprint(successors, rotated(first, rank, count) * words, 0, fingerprints, 2 * rank);
    }
    table.screen(fingerprints, 2 * tried, 2 * count);
    lists.begin(depth, count - tried);
    for (let rank = tried; rank < count; rank++) {
      const high = fingerprints[2 * rank];
      if (high !== 0)
        lists.push(rank, high, fingerprints[2 * rank + 1], successors, rotated(first, rank, count) * words);
    }
  }

  /** Pushes the next successor that is new, if there is one. */
  private descend(registers: Float64Array, stack: Int32Array, depth: number): boolean {
    const { words, table, lists } = this;
    const { entries } = lists;
    const fits = depth + 1 < registers[Register.Capacity];
    while (!lists.isEmpty(depth)) {
      const entry = lists.shift(depth);
      if (table.visitBy(entries[entry + Entry.High], entries[entry + Entry.Low], fits)) continue;
      if (!fits) {
        registers[Register.Truncated] = 1;
        return false;
      }
      const at = this.frameAt(depth);
      const flags = (stack[at] & Frame.Fully) | (lists.isEmpty(depth) ? Frame.Exhausted : 0);
      stack[at] = ((entries[entry + Entry.Rank] + 1) << Frame.Shift) | flags;
      const next = this.frameAt(depth + 1);
      stack[next] = 0;
      copyWords(entries, entry + Entry.State, this.window, this.seatOf(depth + 1), words);
      if ((depth + 1) % BLOCK === 0) copyWords(entries, entry + Entry.State, stack, next - words, words);
      return true;
    }
    return false;
  }

  /** Brings the states of this depth's block into the window, and returns the lowest depth among them. */
  private restore(stack: Int32Array, depth: number): number {
    const base = depth - (depth % BLOCK);
    copyWords(stack, this.frameAt(base) - this.words, this.window, this.seatOf(base), this.words);
    for (let at = base; at < depth; at++) this.replay(stack, at);
    return base;
  }

  /** Makes the frame's latest move again. */
  private replay(stack: Int32Array, depth: number): void {
    const frame = stack[this.frameAt(depth)];
    const count = this.expand(depth, frame);
    const move = rotated(firstMove(this.variant, depth, count), (frame >> Frame.Shift) - 1, count);
    copyWords(this.machine.successors, move * this.words, this.window, this.seatOf(depth + 1), this.words);
  }

  private expand(depth: number, frame: number): number {
    const { machine, window } = this;
    if (depth === 0) return machine.start();
    const seat = this.seatOf(depth);
    return (frame & Frame.Fully) !== 0 ? machine.expandFully(window, seat, 0) : machine.expand(window, seat, 0);
  }

  private frameAt(depth: number): number {
    return depth + (((depth / BLOCK) | 0) + 1) * this.words;
  }

  private seatOf(depth: number): number {
    return (depth % WINDOW) * this.words;
  }
}

function rotated(first: number, tried: number, count: number): number {
  return first + tried < count ? first + tried : first + tried - count;
}
