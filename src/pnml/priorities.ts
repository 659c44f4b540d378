import { checkpoint } from "../base/limits";
import { type Arc, conjoined } from "../ir/net";

/** In all, beyond one for each transition. */
export const MAX_CASES = 20_000;

/** Splits a transition into disjoint cases, which together are enabled where it is and the rival is not. */
function yielding(arcs: readonly Arc[], rival: readonly Arc[]): (readonly Arc[])[] {
  const tests = rival.map((arc) => ({ ...arc, change: 0 }));
  if (!conjoined(arcs, tests)) return [arcs];
  const cases: (readonly Arc[] | undefined)[] = [];
  let rest = arcs;
  for (const test of tests) {
    cases.push(conjoined(rest, [{ ...test, needs: 0, below: test.needs }]));
    cases.push(conjoined(rest, [{ ...test, needs: test.below, below: Infinity }]));
    rest = conjoined(rest, [test]) ?? rest;
  }
  return cases.filter((one) => one !== undefined);
}

/**
 * A transition may fire only while none of a higher priority is enabled. This says so with read and inhibitor arcs, by
 * giving the cases of each transition. Undefined if there are too many.
 */
export function withoutPriorities(
  transitions: readonly (readonly Arc[])[],
  priorities: readonly number[],
): (readonly Arc[])[][] | undefined {
  const all = transitions.map((arcs) => [arcs]);
  const highest = priorities.reduce((most, priority) => Math.max(most, priority), -Infinity);
  let extra = 0;
  for (const [id, priority] of priorities.entries()) {
    for (let rival = 0; priority < highest && rival < transitions.length; rival++) {
      checkpoint(all[id].length);
      if (priorities[rival] <= priority) continue;
      const cases = all[id].flatMap((arcs) => yielding(arcs, transitions[rival]));
      extra += cases.length - all[id].length;
      if (extra > MAX_CASES) return undefined;
      all[id] = cases;
    }
    // One that always yields stays, as a transition that is never enabled.
    if (all[id].length === 0) all[id] = [[{ place: 0, needs: 1, below: 1, change: 0 }]];
  }
  return all;
}
