import { Heap } from "../../base/heap";
import { checkpoint } from "../../base/limits";
import { sameWords } from "../../base/words";
import { StateSequence } from "../../machine/state-sequence";
import { ABSENT } from "../../store/state-list";
import { effortOf, GREED } from "../../store/tuning";
import type { Subgraph } from "../graph/subgraph";
import { DistanceHeuristic } from "./distance-heuristic";

/** What the search keeps for each state in plain arrays, which no budget counts. */
const BYTES_PER_STATE = 64;

/**
 * Looks for a shorter way from a path's start to its end, after Edelkamp, Lluch-Lafuente and Leue's trail-directed
 * model checking (2001). Unlike shortcuts, this undoes a depth-first search's idle wandering at once. If the end
 * lies beyond a step that needs a detour, it goes from one landmark to the next.
 */
export function searchTowardsEnd(scratch: Subgraph, path: StateSequence, goal: number, effort: number): StateSequence {
  const { valueStarts } = scratch.machine.code;
  const heuristic = new DistanceHeuristic(valueStarts, path);
  const direct = searchBestFirst(scratch, path, heuristic, goal, effort / 2);
  const ends = [...heuristic.landmarks(), path.length];
  if (direct || ends.length === 1) return direct ?? path;
  const words = new Int32Array(path.words.length);
  let filled = 0;
  ends.forEach((end, index) => {
    const stage = path.slice(ends[index - 1] ?? 0, end);
    const share = ((effort / 2) * stage.length) / path.length;
    // A stage that reached the goal would end short of the next.
    const shorter =
      stage.length > 2 && searchBestFirst(scratch, stage, new DistanceHeuristic(valueStarts, stage), 0, share);
    words.set((shorter || stage).words, filled);
    filled += (shorter || stage).words.length;
  });
  return new StateSequence(path.width, words.subarray(0, filled));
}

function searchBestFirst(
  scratch: Subgraph,
  path: StateSequence,
  heuristic: DistanceHeuristic,
  goal: number,
  effort: number,
): StateSequence | undefined {
  const { machine, states, budget } = scratch;
  const { width } = path;
  scratch.clear();
  if (states.add(path.words, 0) === ABSENT) return undefined;
  const end = path.at(-1);
  const parents = [ABSENT];
  const depths = [0];
  const open = new Heap();
  open.push(0, 0);
  for (let left = effort; left > 0 && open.size > 0 && states.length * BYTES_PER_STATE < budget.free; ) {
    const cost = open.leastCost;
    const id = open.pop();
    const offset = states.offsetOf(id);
    const count = machine.expandFully(states.words, offset, 0);
    checkpoint(1 + count * width);
    left -= effortOf(count);
    if ((machine.status[0] & goal) !== 0 || sameWords(states.words, offset, end, 0, width))
      return states.pathTo(id, parents);
    if (depths[id] + 2 >= path.length) continue;
    for (let at = 0; at < count * width; at += width) {
      const next = states.add(machine.successors, at);
      if (next === ABSENT) return undefined;
      if (next < parents.length) continue;
      parents.push(id);
      depths.push(depths[id] + 1);
      open.push(next, cost + 1 + GREED * heuristic.change(states.words, offset, machine.successors, at));
    }
  }
  return undefined;
}
