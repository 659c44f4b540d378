import { checkpoint } from "../../base/limits";
import { copyWords, sameWords } from "../../base/words";
import type { Machine } from "../../machine/machine";
import { StateSequence } from "../../machine/state-sequence";
import { type Budget, Region } from "../../store/memory";
import type { StateStore } from "../../store/state-store";

/** Where each level of a breadth-first search begins. That is enough to find paths again, with no parent pointers. */
export class Levels {
  count = 0;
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
    return true;
  }

  /** A shortest path from an initial state, both ends included. */
  pathTo(target: number): StateSequence {
    const { store } = this;
    const { words } = store;
    let level = this.count - 1;
    while (level > 0 && this.starts.words[level] > target) level--;
    const path = new StateSequence(words, new Int32Array((level + 1) * words));
    for (let id = target; level >= 0; level--) {
      const offset = store.load(id, 0);
      copyWords(store.loaded, offset, path.words, level * words, words);
      if (level > 0) id = this.parentOf(id, path.at(level), level);
    }
    return path;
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
    checkpoint(1 + count);
    for (let successor = 0; successor < count; successor++) {
      if (sameWords(machine.successors, successor * store.words, state, 0, store.words)) return true;
    }
    return false;
  }
}
