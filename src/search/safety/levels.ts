import { sameWords } from "../../base/words";
import type { Machine } from "../../machine/machine";
import { type Budget, Region } from "../../store/memory";
import type { StateStore } from "../../store/state-store";

const PAST_PEAK = 0.9;

/** Where each level of a breadth-first search begins. That is enough to find paths again, with no parent pointers. */
export class Levels {
  count = 0;
  private widest = 0;
  private readonly starts: Region;

  constructor(
    private readonly machine: Machine,
    private readonly store: StateStore,
    budget: Budget,
  ) {
    this.starts = new Region(budget);
  }

  /** Notes that all states from this id on lie deeper than the earlier ones. */
  begin(id: number): boolean {
    if (!this.starts.extend(this.count + 1)) return false;
    this.starts.words[this.count++] = id;
    if (this.count > 1) this.widest = Math.max(this.widest, this.widthOf(this.count - 2));
    return true;
  }

  /** Whether the level being expanded is clearly narrower than an earlier one. */
  get isPastPeak(): boolean {
    return this.count > 1 && this.widthOf(this.count - 2) < PAST_PEAK * this.widest;
  }

  /**
   * A guess at how many ids the search will use in all. Levels mostly widen and then narrow again, so what is left
   * mirrors the start of the search, up to the first level as wide as the one being expanded.
   */
  forecast(): number {
    const starts = this.starts.words;
    const current = this.count - 2;
    if (current < 0) return 0;
    let mirror = 0;
    while (this.widthOf(mirror) < this.widthOf(current)) mirror++;
    return starts[current + 1] + starts[mirror + 1];
  }

  pathTo(target: number): Int32Array[] {
    const { store } = this;
    const { words } = store;
    let level = this.count - 1;
    while (level > 0 && this.starts.words[level] > target) level--;
    const path = new Int32Array((level + 1) * words);
    const states = Array.from({ length: level + 1 }, (_, step) => path.subarray(step * words, (step + 1) * words));
    for (let id = target; level >= 0; level--) {
      const offset = store.load(id, 0);
      for (let word = 0; word < words; word++) states[level][word] = store.loaded[offset + word];
      if (level > 0) id = this.parentOf(id, states[level], level);
    }
    return states;
  }

  private widthOf(level: number): number {
    return this.starts.words[level + 1] - this.starts.words[level];
  }

  /** States are numbered in the order of their parents, so the parent is near the same share of its own level. */
  private parentOf(id: number, state: Int32Array, level: number): number {
    const starts = this.starts.words;
    const from = starts[level - 1];
    const to = starts[level];
    const end = level + 1 < this.count ? starts[level + 1] : this.store.roots.idCount;
    const guess = from + Math.floor(((id - to) / (end - to)) * (to - from));
    for (let up = guess, down = guess - 1; up < to || down >= from; up++, down--) {
      if (up < to && this.leadsTo(up, state)) return up;
      if (down >= from && this.leadsTo(down, state)) return down;
    }
    throw new Error(`state ${id} has no parent in level ${level - 1}`);
  }

  private leadsTo(id: number, state: Int32Array): boolean {
    const { machine, store } = this;
    if (store.roots.isHole(id)) return false;
    const offset = store.load(id, 0);
    const count = machine.expandFully(store.loaded, offset, 0);
    for (let successor = 0; successor < count; successor++) {
      if (sameWords(machine.successors, successor * store.words, state, 0, store.words)) return true;
    }
    return false;
  }
}
