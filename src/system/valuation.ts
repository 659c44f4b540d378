import { grown } from "../base/words";
import type { VariableTable } from "./variable";

/**
 * A state as the slots that are not 0, in rising order, each followed by its value. It needs no layout, and stays the
 * same when the system gains variables.
 */
export type SparseState = Int32Array;

/** The slots in which two states differ, in rising order. */
export function differingSlots(one: SparseState, other: SparseState): number[] {
  const slots: number[] = [];
  for (let [left, right] = [0, 0]; left < one.length || right < other.length; ) {
    const here = left < one.length ? one[left] : Number.MAX_SAFE_INTEGER;
    const there = right < other.length ? other[right] : Number.MAX_SAFE_INTEGER;
    if (here !== there || one[left + 1] !== other[right + 1]) slots.push(Math.min(here, there));
    if (here <= there) left += 2;
    if (there <= here) right += 2;
  }
  return slots;
}

/** The value of every slot, with a log by which changes are taken back. */
export class Valuation {
  /** The number of entries in the log. */
  top = 0;
  private values: Int32Array = new Int32Array(256);
  private log: Int32Array = new Int32Array(256);
  /** The state that the log starts from. */
  private base: SparseState = new Int32Array();
  private changed: Int32Array = new Int32Array(256);
  private buffer: Int32Array = new Int32Array(256);

  constructor(private readonly variables: VariableTable) {}

  get(slot: number): number {
    return slot < this.values.length ? this.values[slot] : 0;
  }

  set(slot: number, value: number): void {
    if (slot >= this.values.length) this.values = grown(this.values, slot + 1);
    const old = this.values[slot];
    if (old === value) return;
    if (this.top === this.log.length) this.log = grown(this.log, 0);
    this.log[this.top++] = slot;
    this.log[this.top++] = old;
    this.values[slot] = value;
  }

  /** Takes back what was set since `top` had this value. */
  undo(top: number): void {
    const { log, values } = this;
    for (let at = this.top - 2; at >= top; at -= 2) values[log[at]] = log[at + 1];
    this.top = top;
  }

  /** The state must not be changed while it is loaded. */
  load(state: SparseState): void {
    this.undo(0);
    const { base } = this;
    if (state === base) return;
    for (let at = 0; at < base.length; at += 2) this.values[base[at]] = 0;
    if (state.length > 0 && state[state.length - 2] >= this.values.length) {
      this.values = grown(this.values, state[state.length - 2] + 1);
    }
    for (let at = 0; at < state.length; at += 2) this.values[state[at]] = state[at + 1];
    this.base = state;
  }

  /** Changes the values to those of the state, in a way that `undo` takes back. */
  overwrite(state: SparseState): void {
    const current = this.view(true);
    for (let at = 0; at < current.length; at += 2) this.set(current[at], 0);
    for (let at = 0; at < state.length; at += 2) this.set(state[at], state[at + 1]);
  }

  /** The present state, valid until the next call. Temporary variables are never part of it. */
  view(withScratch: boolean): SparseState {
    const length = this.gather(withScratch);
    return this.buffer.subarray(0, length);
  }

  copy(withScratch: boolean): SparseState {
    const length = this.gather(withScratch);
    return this.buffer.slice(0, length);
  }

  /** Writes the state to the buffer, and gives its length. */
  private gather(withScratch: boolean): number {
    const { base, values } = this;
    const count = this.sortChanges(withScratch);
    if (this.buffer.length < base.length + 2 * count) this.buffer = new Int32Array(2 * (base.length + 2 * count));
    const { buffer, changed } = this;
    let length = 0;
    let last = -1;
    for (let at = 0, index = 0; at < base.length || index < count; ) {
      let slot = index < count ? changed[index] : Number.MAX_SAFE_INTEGER;
      if (at < base.length && base[at] <= slot) {
        slot = base[at];
        at += 2;
      } else index++;
      if (slot === last || values[slot] === 0) continue;
      last = slot;
      buffer[length++] = slot;
      buffer[length++] = values[slot];
    }
    return length;
  }

  private sortChanges(withScratch: boolean): number {
    if (this.changed.length < this.top) this.changed = new Int32Array(this.log.length);
    const { changed, log } = this;
    const { owners } = this.variables;
    // Most steps change a few slots, for which inserting is far quicker than a call of `sort`.
    const isShort = this.top <= 64;
    let count = 0;
    for (let at = 0; at < this.top; at += 2) {
      const { storage } = owners[log[at]];
      if (storage === "temporary" || (storage === "scratch" && !withScratch)) continue;
      let place = count++;
      for (; isShort && place > 0 && changed[place - 1] > log[at]; place--) changed[place] = changed[place - 1];
      changed[place] = log[at];
    }
    if (!isShort) changed.subarray(0, count).sort();
    return count;
  }
}
