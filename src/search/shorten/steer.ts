import { sameWords } from "../../base/words";
import type { Machine } from "../../machine/machine";
import { Budget } from "../../store/memory";
import { ABSENT, StateList } from "../../store/state-list";
import { Compass } from "./compass";
import { WORKING_BYTES, wayTo } from "./ways";

/** A step of estimated distance counts this many times as much as a step taken, which keeps the search narrow. */
const GREED = 3;

/**
 * Looks for a shorter way from a path's start to its end, after Edelkamp, Lluch-Lafuente and Leue's trail-directed
 * model checking (2001). Unlike shortcuts, this undoes a depth-first search's idle wandering at once. If the end
 * lies beyond a step that needs a detour, it goes from one landmark to the next.
 */
export function steer(machine: Machine, path: Int32Array[], goal: number, effort: number): Int32Array[] {
  const { valueStarts } = machine.code;
  const compass = new Compass(valueStarts, path);
  const direct = searchBestFirst(machine, path, compass, goal, effort / 2);
  const ends = [...compass.landmarks(), path.length];
  if (direct || ends.length === 1) return direct ?? path;
  return ends.flatMap((end, index) => {
    const stage = path.slice(ends[index - 1] ?? 0, end);
    const share = ((effort / 2) * stage.length) / path.length;
    // A stage that reached the goal would end short of the next.
    return (stage.length > 2 && searchBestFirst(machine, stage, new Compass(valueStarts, stage), 0, share)) || stage;
  });
}

function searchBestFirst(
  machine: Machine,
  path: readonly Int32Array[],
  compass: Compass,
  goal: number,
  effort: number,
): Int32Array[] | undefined {
  const { words } = machine.code;
  const states = new StateList(words, new Budget(WORKING_BYTES));
  if (states.add(path[0], 0) === ABSENT) return undefined;
  const end = path[path.length - 1];
  const parents = [0];
  const depths = [0];
  const open = new Heap();
  open.push(0, 0);
  for (let left = effort; left > 0 && open.size > 0; left--) {
    const cost = open.leastCost;
    const id = open.pop();
    const offset = states.offsetOf(id);
    const count = machine.expandFully(states.words, offset, 0);
    if ((machine.status[0] & goal) !== 0 || sameWords(states.words, offset, end, 0, words)) {
      return wayTo(id, parents).map((onWay) => states.copyOf(onWay));
    }
    if (depths[id] + 2 >= path.length) continue;
    for (let at = 0; at < count * words; at += words) {
      const next = states.add(machine.successors, at);
      if (next === ABSENT) return undefined;
      if (next < parents.length) continue;
      parents.push(id);
      depths.push(depths[id] + 1);
      open.push(next, cost + 1 + GREED * compass.change(states.words, offset, machine.successors, at));
    }
  }
  return undefined;
}

/** A binary heap of ids. */
class Heap {
  private readonly ids: number[] = [];
  private readonly costs: number[] = [];

  get size(): number {
    return this.ids.length;
  }

  get leastCost(): number {
    return this.costs[this.ids[0]];
  }

  push(id: number, cost: number): void {
    const { ids, costs } = this;
    costs[id] = cost;
    let at = ids.length;
    for (; at > 0 && costs[ids[(at - 1) >> 1]] > cost; at = (at - 1) >> 1) ids[at] = ids[(at - 1) >> 1];
    ids[at] = id;
  }

  pop(): number {
    const { ids, costs } = this;
    const [least, moved] = [ids[0], ids[ids.length - 1]];
    let at = 0;
    for (let child = 1; child < ids.length - 1; child = 2 * at + 1) {
      if (costs[ids[child + 1]] < costs[ids[child]]) child++;
      if (costs[ids[child]] >= costs[moved]) break;
      ids[at] = ids[child];
      at = child;
    }
    ids[at] = moved;
    ids.pop();
    return least;
  }
}
