import { checkpoint } from "../../base/limits";
import { StateSequence } from "../../machine/state-sequence";
import { ABSENT } from "../../store/state-list";
import { effortOf, FIRST_LOOK_SHARE } from "../../store/tuning";
import { PathFinder } from "../graph/routes";
import type { Subgraph } from "../graph/subgraph";
import { searchTowardsEnd } from "./best-first";

/**
 * Paths from the same state, each no longer than the last, to the same state or another with a `goal` bit in its
 * status. It first takes shortcuts along the path, in linear time. Then it searches best-first towards the end, and
 * then each round explores outwards from all states of the path at once, and takes the shortest way through what it
 * has seen. The last two share `effort` expansions, and all work in `scratch`.
 */
export function* shortenPath(
  scratch: Subgraph,
  given: StateSequence,
  goal: number,
  effort: number,
): Generator<StateSequence> {
  let path = takeShortcuts(scratch, given);
  yield path;
  if (path.length <= 2) return;
  path = searchTowardsEnd(scratch, path, goal, effort / 2);
  yield path;
  let share = effort * FIRST_LOOK_SHARE;
  for (let left = effort / 2; path.length > 2 && left >= path.length; ) {
    const expansions = Math.max(path.length, Math.min(share, left));
    const around = searchAround(scratch, path, goal, expansions);
    if (!around) return;
    const { shorter, expanded, spent } = around;
    yield shorter;
    // Every reachable state was expanded, so no path is shorter.
    if (scratch.states.length <= expanded) return;
    left -= spent;
    // The same path needs a wider look to yield anything new.
    if (shorter.length === path.length) share = 2 * expansions;
    path = shorter;
  }
}

/** From each state it takes the step that leads furthest along the path, looking as far ahead as memory allows. */
function takeShortcuts(scratch: Subgraph, path: StateSequence): StateSequence {
  const { machine, states } = scratch;
  const { width, words, length } = path;
  /** By index in `states`, its last place in the path. */
  const places = new Int32Array(length);
  const kept = new Int32Array(length);
  let keptCount = 0;
  for (let at = 0, end = 0; at < length; ) {
    if (at >= end) {
      scratch.clear();
      for (end = at; end < length; end++) {
        checkpoint(width);
        const index = states.add(words, end * width);
        if (index === ABSENT) break;
        places[index] = end;
      }
    }
    kept[keptCount++] = at;
    const count = at + 1 < length ? machine.expandFully(words, at * width, 0) : 0;
    checkpoint(1 + count);
    at++;
    for (let next = 0; next < count; next++) {
      const index = states.indexOf(machine.successors, next * width);
      if (index !== ABSENT) at = Math.max(at, places[index]);
    }
  }
  return keptCount === length ? path : StateSequence.from(width, keptCount, (index) => path.at(kept[index]));
}

/** Undefined if memory runs out. */
function searchAround(
  scratch: Subgraph,
  path: StateSequence,
  goal: number,
  effort: number,
): { shorter: StateSequence; expanded: number; spent: number } | undefined {
  const { machine, states } = scratch;
  scratch.clear();
  if (!scratch.addAll(path)) return undefined;
  const end = states.indexOf(path.at(-1), 0);
  let expanded = 0;
  let spent = 0;
  for (; expanded < states.length && (spent < effort || expanded < path.length); expanded++) {
    const count = machine.expandFully(states.words, states.offsetOf(expanded), 0);
    if (!scratch.record(expanded, count, true)) return undefined;
    spent += effortOf(count);
  }
  const graph = scratch.graph();
  const isEnd = (node: number): boolean =>
    node === end || (graph.isRecorded(node) && (graph.status(node) & goal) !== 0);
  const { nodes } = new PathFinder(graph).toNode([0], isEnd);
  const shorter = StateSequence.from(path.width, nodes.length, (index) => states.copyOf(nodes[index]));
  return { shorter, expanded, spent };
}
