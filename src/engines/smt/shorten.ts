import { checkpoint } from "../../base/limits";
import { type FlatTerm, valueIn } from "../../system/flat/terms";
import { type OpenSystem, replayed, type Visit } from "./open-system";

/** The longest stretch of one process's commands that is tried to do without, such as a round of its loop. */
const LONGEST_STRETCH = 24;
/** In commands executed. */
const MAX_WORK = 200_000;

/** The path up to its first state in which the condition is true; undefined if there is none. */
export function upTo(path: readonly Visit[], condition: FlatTerm): Visit[] | undefined {
  checkpoint(path.length);
  const end = path.findIndex(({ state }) => valueIn(state, condition));
  return end < 0 ? undefined : [...path.slice(0, end), { state: path[end].state }];
}

/** Leaves out steps for as long as the path still leads to the goal. Neither a solver nor a walk finds a shortest one. */
export function shortened(system: OpenSystem, path: readonly Visit[], goal: FlatTerm): readonly Visit[] {
  let best = path;
  for (let first = 0, work = 0; first < best.length - 1 && work < MAX_WORK; first++) {
    const process = best[first].command?.process;
    const stretch = best.slice(first, -1).filter(({ command }) => command?.process === process);
    for (let length = Math.min(stretch.length, LONGEST_STRETCH); length > 0; length--) {
      const dropped = new Set(stretch.slice(0, length));
      const rest = best.slice(first).filter((visit) => !dropped.has(visit));
      const other = replayed(system, best[first].state, rest);
      const reaching = other && upTo(other, goal);
      work += rest.length;
      if (!reaching) continue;
      best = [...best.slice(0, first--), ...reaching];
      break;
    }
  }
  return best;
}
