import type { Machine } from "../machine/machine";
import { Budget } from "../store/memory";
import { StoreKeeper } from "../store/store-keeper";

const ROUNDS = 8;
/** For the states around a path, besides as much again as the path itself takes. */
const WORKING_BYTES = 64 << 20;

/**
 * A path between the same two states that is no longer. Each round explores outwards from all states of the path at
 * once, and takes the shortest way through what it has seen. The first expands the whole path, whatever the effort.
 */
export function shortenPath(machine: Machine, states: readonly Int32Array[], effort: number): Int32Array[] {
  let path = [...states];
  let share = effort / ROUNDS;
  for (let left = effort; path.length > 2 && left > 0; ) {
    const expansions = Math.max(path.length, Math.min(share, left));
    const around = explore(machine, path, expansions);
    const shorter = around && shortestWay(around);
    if (!shorter) break;
    if (around.isClosed) return shorter;
    left -= expansions;
    // The same path needs a wider look to yield anything new.
    if (shorter.length === path.length) share = 2 * expansions;
    path = shorter;
  }
  return path;
}

/** A part of the state graph. The path begins at id 0. */
interface Surroundings {
  readonly keeper: StoreKeeper;
  readonly target: number;
  /** The successors of an expanded state are those in `edges` from `starts[id]` up to `starts[id + 1]`. */
  readonly starts: readonly number[];
  readonly edges: readonly number[];
  /** Every state that can be reached was expanded. */
  readonly isClosed: boolean;
}

function explore(machine: Machine, path: readonly Int32Array[], expansions: number): Surroundings | undefined {
  const { words } = machine.code;
  const keeper = new StoreKeeper(words, new Budget(WORKING_BYTES + path.length * (4 * words + 128)));
  const { store } = keeper;
  let target = 0;
  for (const state of path) {
    target = keeper.intern(state, 0);
    if (target < 0) return undefined;
  }
  const starts = [0];
  const edges: number[] = [];
  let lostSome = false;
  let id = 0;
  for (; id < Math.min(expansions, store.roots.idCount); id++) {
    const offset = store.load(id, 0);
    const count = machine.expandFully(store.loaded, offset, 0);
    for (let successor = 0; successor < count; successor++) {
      const next = keeper.intern(machine.successors, successor * words);
      if (next >= 0) edges.push(next);
      else lostSome = true;
    }
    starts.push(edges.length);
  }
  return { keeper, target, starts, edges, isClosed: id === store.roots.idCount && !lostSome };
}

function shortestWay({ keeper: { store }, target, starts, edges }: Surroundings): Int32Array[] | undefined {
  const parents = new Int32Array(store.roots.idCount).fill(-1);
  parents[0] = 0;
  const queue = [0];
  for (const id of queue) {
    if (id + 1 >= starts.length) continue;
    for (let edge = starts[id]; edge < starts[id + 1]; edge++) {
      if (parents[edges[edge]] >= 0) continue;
      parents[edges[edge]] = id;
      queue.push(edges[edge]);
    }
  }
  if (parents[target] < 0) return undefined;
  const way = [target];
  for (let id = target; id !== 0; id = parents[id]) way.push(parents[id]);
  return way.reverse().map((id) => store.copyOf(id));
}
