import { type Rows, rowsOf } from "../../store/rows";
import { SUCCESSOR_LIST_WORDS } from "../../store/tuning";

/** For how many frames there are lists. An enum, since the bundler writes its values in place. */
enum Ring {
  Frames = 1024,
  Mask = Frames - 1,
}

/** The words of an entry: how many of the frame's moves come before it, its key in the table, and then the state. */
export enum Entry {
  Rank,
  High,
  Low,
  State,
}

/**
 * For the frames nearest the top of a depth-first stack, the successors that may still be new, so that returning to
 * one expands nothing.
 */
export class SuccessorLists {
  entries = new Int32Array(0);
  private readonly starts = new Int32Array(Ring.Frames);
  private readonly ends = new Int32Array(Ring.Frames);
  private readonly stride: number;
  private readonly rows: Rows;
  /** The depths that have a list. */
  private lowest = 0;
  private highest = -1;

  constructor(words: number) {
    this.stride = Entry.State + words;
    this.rows = rowsOf(words);
  }

  clear(): void {
    this.highest = -1;
  }

  has(depth: number): boolean {
    return depth >= this.lowest && depth <= this.highest;
  }

  isEmpty(depth: number): boolean {
    return this.starts[depth & Ring.Mask] === this.ends[depth & Ring.Mask];
  }

  /** Takes the first entry off the list, and returns its offset. */
  shift(depth: number): number {
    const offset = this.starts[depth & Ring.Mask];
    this.starts[depth & Ring.Mask] = offset + this.stride;
    return offset;
  }

  /** Begins an empty list for that many entries. Forgets those of deeper frames, and all others if there is no room. */
  begin(depth: number, count: number): void {
    const length = count * this.stride;
    let offset = this.has(depth - 1) ? this.ends[(depth - 1) & Ring.Mask] : 0;
    if (offset + length > this.entries.length) {
      const wanted = Math.max(4 * length, Math.min(2 * this.entries.length, SUCCESSOR_LIST_WORDS));
      if (wanted > this.entries.length) this.entries = new Int32Array(wanted);
      offset = 0;
    }
    this.lowest = offset === 0 ? depth : Math.max(this.lowest, depth - Ring.Frames + 1);
    this.highest = depth;
    this.starts[depth & Ring.Mask] = this.ends[depth & Ring.Mask] = offset;
  }

  /** Adds to the list that was begun last. */
  push(rank: number, high: number, low: number, states: Int32Array, from: number): void {
    const { entries, ends } = this;
    const offset = ends[this.highest & Ring.Mask];
    entries[offset + Entry.Rank] = rank;
    entries[offset + Entry.High] = high;
    entries[offset + Entry.Low] = low;
    this.rows.copy(states, from, entries, offset + Entry.State);
    ends[this.highest & Ring.Mask] = offset + this.stride;
  }
}
