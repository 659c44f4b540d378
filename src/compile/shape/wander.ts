import type { Machine } from "../../machine/machine";

/** Walks are bounded by the successors that they make, since one state can have thousands. */
const RANDOM_SUCCESSORS = 20_000;
const DIVE_SUCCESSORS = 50_000;
const STEPS_PER_WALK = 1000;
/** A biased walk draws new ranks once in this many steps, on average. */
const STEPS_PER_RANKING = 64;

/** States of more words than this take so long to copy that fewer of them are sampled. */
const WIDE_WORDS = 256;

/** How many states to sample, where `usual` would do for narrow ones. */
export function sampleSize({ code }: Machine, usual: number): number {
  return Math.ceil(usual / Math.max(1, code.words / WIDE_WORDS));
}

/** Always takes the first move, as depth-first search does, until that leads in a circle (Brent, 1980). */
function dive(machine: Machine): void {
  const { words } = machine.code;
  const first = machine.successors.subarray(0, words);
  const state = new Int32Array(words);
  const landmark = new Int32Array(words);
  const differs = (word: number, index: number): boolean => word !== landmark[index];
  let count = machine.start();
  for (let step = 1, made = 0; count > 0 && made < sampleSize(machine, DIVE_SUCCESSORS); step++, made += count) {
    state.set(first);
    if (step > 1 && !state.some(differs)) return;
    if ((step & (step - 1)) === 0) landmark.set(state);
    count = machine.expandFully(state, 0, 0);
  }
}

/**
 * Queues fill and counters drift apart when a process is left behind, which an even-handed walk almost never does.
 * So most of the time the processes are ranked, and the highest that can move does (after Burckhardt and others,
 * "A randomized scheduler with probabilistic guarantees of finding bugs", 2010).
 */
function walkAtRandom(machine: Machine): void {
  const { successors, movers } = machine;
  const { words } = machine.code;
  const state = new Int32Array(words);
  let seed = 1;
  // The minimal standard generator of Park and Miller, 1993.
  const draw = (): number => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed;
  };
  // The rank of a pid is a hash of it by this factor; 0 ranks all alike.
  let ranking = 0;
  const rankOf = (pid: number): number => Math.imul(Math.imul(pid + 1, ranking) >>> 7, ranking) >>> 8;
  let count = 0;
  for (let step = 0, made = 0; made < sampleSize(machine, RANDOM_SUCCESSORS); step++, made += count + 1) {
    if (count === 0 || step % STEPS_PER_WALK === 0) count = machine.start();
    if (count === 0) return;
    if (draw() % STEPS_PER_RANKING === 0) ranking = draw() % 4 === 0 ? 0 : draw();
    let chosen = draw() % count;
    for (let offset = 1, first = chosen; offset < count; offset++) {
      const rival = (first + offset) % count;
      if (rankOf(movers[rival]) > rankOf(movers[chosen])) chosen = rival;
    }
    state.set(successors.subarray(chosen * words, (chosen + 1) * words));
    count = machine.expandFully(state, 0, 0);
  }
}

/** Takes a few long walks, so that a profiling machine also sees the values that lie deep in the space. */
export function wander(machine: Machine): void {
  dive(machine);
  walkAtRandom(machine);
}
