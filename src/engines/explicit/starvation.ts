import { type Machine, NO_MOVER } from "../../machine/machine";
import type { Path } from "../../machine/search";
import { FairnessTracker, PID_WORDS } from "../../search/graph/fairness";
import { moverBetween } from "../../search/graph/lasso";

/**
 * The pids that a lasso's cycle treats unfairly: none if it is fair. The machine need not be compiled for fairness.
 * Without `movers`, each step is taken to be made by the first process that can make it. `enabledIn` must not go by
 * the machine's successors, which lack the steps that the claim refuses.
 */
export function starvedProcesses(
  machine: Machine,
  lasso: Path,
  fairness: "weak" | "strong",
  enabledIn: (state: Int32Array) => Iterable<number>,
): number[] {
  if (lasso.cycleStart === undefined) return [];
  const tracker = new FairnessTracker(fairness, PID_WORDS);
  for (let index = lasso.cycleStart; index + 1 < lasso.states.length; index++) {
    const mover = moverBetween(machine, lasso.states.at(index), lasso.states.at(index + 1));
    const enabled = new Int32Array(PID_WORDS);
    for (const pid of enabledIn(lasso.states.at(index))) enabled[pid >>> 5] |= 1 << pid;
    for (let word = 0; word < PID_WORDS; word++) tracker.noteEnabled(word, enabled[word]);
    tracker.noteMove(lasso.movers?.[index] ?? mover);
  }
  return Array.from({ length: NO_MOVER }, (_, pid) => pid).filter((pid) => tracker.isStarved(pid));
}
