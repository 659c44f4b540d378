import type { Machine } from "../machine/machine";

/** Walks are bounded by the successors that they make, since one state can have thousands. */
const RANDOM_SUCCESSORS = 15_000;
const STEPS_PER_WALK = 1000;
const DIVE_SUCCESSORS = 50_000;

/** Always takes the first move, as depth-first search does, until that leads in a circle (Brent, 1980). */
function dive(machine: Machine): void {
  const { words } = machine.code;
  const first = machine.successors.subarray(0, words);
  const state = new Int32Array(words);
  const landmark = new Int32Array(words);
  const differs = (word: number, index: number): boolean => word !== landmark[index];
  let count = machine.start();
  for (let step = 1, made = 0; count > 0 && made < DIVE_SUCCESSORS; step++, made += count) {
    state.set(first);
    if (step > 1 && !state.some(differs)) return;
    if ((step & (step - 1)) === 0) landmark.set(state);
    count = machine.expandFully(state, 0, 0);
  }
}

function walkAtRandom(machine: Machine): void {
  const { words } = machine.code;
  const state = new Int32Array(words);
  let seed = 1;
  let count = 0;
  for (let step = 0, made = 0; made < RANDOM_SUCCESSORS; step++, made += count + 1) {
    if (count === 0 || step % STEPS_PER_WALK === 0) count = machine.start();
    if (count === 0) return;
    // The minimal standard generator of Park and Miller, 1993.
    seed = (seed * 48271) % 0x7fffffff;
    const chosen = seed % count;
    state.set(machine.successors.subarray(chosen * words, (chosen + 1) * words));
    count = machine.expandFully(state, 0, 0);
  }
}

/** Takes a few long walks, so that a profiling machine also sees the values that lie deep in the space. */
export function wander(machine: Machine): void {
  dive(machine);
  walkAtRandom(machine);
}
