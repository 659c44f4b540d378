import type { Machine } from "../machine/machine";

const STEPS = 4000;
const STEPS_PER_WALK = 1000;

/** Takes a few long random walks, so that a profiling machine also sees the values that lie deep in the space. */
export function wander(machine: Machine): void {
  const { words } = machine.code;
  const state = new Int32Array(words);
  let seed = 1;
  let count = 0;
  for (let step = 0; step < STEPS; step++) {
    if (count === 0 || step % STEPS_PER_WALK === 0) count = machine.start();
    if (count === 0) return;
    // The minimal standard generator of Park and Miller, 1993.
    seed = (seed * 48271) % 0x7fffffff;
    const chosen = seed % count;
    state.set(machine.successors.subarray(chosen * words, (chosen + 1) * words));
    count = machine.expandFully(state, 0, 0);
  }
}
