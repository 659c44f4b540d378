import { Region } from "./diagrams/region";
import type { StateSpace } from "./state-space";

/** A first turn is as long as the exploration took, or this. */
const LEAST_WORK = 1_000_000;
/** A job starts afresh in each turn, which so wastes at most a third. */
const GROWTH = 4;

/** Does jobs on one space, so that a hard one does not keep the easy ones waiting. No job's diagrams outlast it. */
export function byTurns(space: StateSpace, jobs: readonly (() => void)[]): void {
  const { forest } = space;
  const region = new Region(forest);
  const pending = new Set(jobs);
  for (let work = Math.max(LEAST_WORK, space.work); pending.size > 0; work *= GROWTH) {
    for (const job of pending) {
      forest.within(pending.size > 1 ? work : Infinity, () => {
        job();
        pending.delete(job);
      });
      region.tidy([]);
    }
  }
}
