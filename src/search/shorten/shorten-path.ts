import type { Machine } from "../../machine/machine";
import { Budget } from "../../store/memory";
import { ABSENT, StateList } from "../../store/state-list";
import { steer } from "./steer";
import { WORKING_BYTES, wayTo } from "./ways";

const ROUNDS = 8;

/** States of a path, each valid until the next is asked for. */
export type PathStates = Iterable<Int32Array>;

/**
 * A path from the same state that is no longer, to the same state or another with a `goal` bit in its status.
 * It first cuts the corners, in time linear in the path. Then it steers for the end, and then each
 * round explores outwards from all states of the path at once, and takes the shortest way through what it has seen.
 * Steering and the rounds share `effort` expansions.
 */
export function shortenPath(machine: Machine, states: PathStates, goal: number, effort: number): Int32Array[] {
  let path = cutCorners(machine, states);
  if (path.length > 2) path = steer(machine, path, goal, effort / 2);
  let share = effort / ROUNDS;
  for (let left = effort / 2; path.length > 2 && left >= path.length; ) {
    const expansions = Math.max(path.length, Math.min(share, left));
    const around = explore(machine, path, goal, expansions);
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

/** From each state it takes the step that leads furthest along the path. */
function cutCorners(machine: Machine, states: PathStates): Int32Array[] {
  const { words } = machine.code;
  const known = new StateList(words, new Budget(Number.POSITIVE_INFINITY));
  let last = ABSENT;
  for (const state of states) {
    last = known.add(state, 0);
    if (last === ABSENT) throw new RangeError("no memory is left for the counterexample");
    while (known.length > last + 1) known.pop();
  }
  const path: Int32Array[] = [];
  for (let at = 0; at <= last; ) {
    const offset = known.offsetOf(at++);
    path.push(known.words.subarray(offset, offset + words));
    const count = at > last ? 0 : machine.expandFully(known.words, offset, 0);
    for (let next = 0; next < count; next++) at = Math.max(at, known.indexOf(machine.successors, next * words));
  }
  return path;
}

/** A part of the state graph. The path begins at id 0. */
interface Surroundings {
  readonly states: StateList;
  readonly targets: ReadonlySet<number>;
  /** The successors of an expanded state are those in `edges` from `starts[id]` up to `starts[id + 1]`. */
  readonly starts: readonly number[];
  readonly edges: readonly number[];
  /** Every state that can be reached was expanded. */
  readonly isClosed: boolean;
}

function explore(
  machine: Machine,
  path: readonly Int32Array[],
  goal: number,
  expansions: number,
): Surroundings | undefined {
  const { words } = machine.code;
  const states = new StateList(words, new Budget(WORKING_BYTES + path.length * (4 * words + 128)));
  let target = 0;
  for (const state of path) {
    target = states.add(state, 0);
    if (target === ABSENT) return undefined;
  }
  const targets = new Set([target]);
  const starts = [0];
  const edges: number[] = [];
  let lostSome = false;
  let id = 0;
  for (; id < Math.min(expansions, states.length); id++) {
    const count = machine.expandFully(states.words, states.offsetOf(id), 0);
    if ((machine.status[0] & goal) !== 0) targets.add(id);
    for (let successor = 0; successor < count; successor++) {
      const next = states.add(machine.successors, successor * words);
      if (next !== ABSENT) edges.push(next);
      else lostSome = true;
    }
    starts.push(edges.length);
  }
  return { states, targets, starts, edges, isClosed: id === states.length && !lostSome };
}

function shortestWay({ states, targets, starts, edges }: Surroundings): Int32Array[] | undefined {
  const parents = new Int32Array(states.length).fill(-1);
  parents[0] = 0;
  const queue = [0];
  for (const id of queue) {
    if (targets.has(id)) return wayTo(id, parents).map((onWay) => states.copyOf(onWay));
    if (id + 1 >= starts.length) continue;
    for (let edge = starts[id]; edge < starts[id + 1]; edge++) {
      if (parents[edges[edge]] >= 0) continue;
      parents[edges[edge]] = id;
      queue.push(edges[edge]);
    }
  }
  return undefined;
}
