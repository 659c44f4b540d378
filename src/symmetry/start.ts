import { checkpoint } from "../base/limits";
import { VectorSet } from "../base/vector-set";
import type { Machine } from "../machine/machine";
import { rotation } from "./action";
import type { Canonicaliser } from "./canonical/machine";

/** A start that is one atomic sequence, with or without a few choices, has fewer states. */
const MAX_STATES = 1000;

/**
 * Whether the states in which runs enter the region are permutations of one another, with none missing. If so, every
 * representative is reachable. The reduction itself does not need that.
 */
export function startsEvenly(
  machine: Machine,
  { Q, isInRegion, permute }: Canonicaliser,
  classes: readonly (readonly number[])[],
): boolean {
  const { words } = machine.code;
  const states = new VectorSet();
  const add = (count: number): void => {
    checkpoint(1 + count);
    for (let at = 0; at < count; at++) states.add(machine.successors.subarray(at * words, (at + 1) * words));
  };
  const entries: Int32Array[] = [];
  add(machine.start());
  for (let id = 0; id < states.size; id++) {
    if (states.size > MAX_STATES) return false;
    if (isInRegion(states.at(id), 0)) entries.push(states.at(id).slice());
    else add(machine.expandFully(states.at(id), 0, 0));
  }
  const { size } = states;
  const agents = classes.flat();
  for (const members of classes) {
    const positions = members.map((agent) => agents.indexOf(agent));
    for (const moved of [positions.slice(0, 2), positions]) {
      Q.set(rotation(agents.length, moved));
      for (const state of entries.map((entry) => entry.slice())) {
        permute(state, 0);
        if (states.add(state) >= size) return false;
      }
    }
  }
  return true;
}
