/** Runs that are made without storing their markings. */

import { checkpoint } from "../base/limits";
import { scrambled } from "../base/scramble";
import type { Run } from "../compile/stepper/types";
import {
  type Condition,
  distanceTo,
  enabledTransitions,
  fire,
  isEnabled,
  isTooFull,
  markingAfter,
  type Net,
} from "../ir/net";
import { runOf, transitionsOf } from "./questions";
import type { Firings } from "./state-equation";
import { guideTo } from "./strategies";

/** A longer run would take seconds to confirm. */
const MAX_FIRINGS = 2 ** 21;

/** Tries to fire a solution of the state equation, by giving each transition that has firings left its turn. */
export function realise({ initial, transitions }: Net, firings: Firings, goal: Condition): Run | undefined {
  if (firings.reduce((sum, count) => sum + count, 0) > MAX_FIRINGS) return undefined;
  const [marking, remaining, steps] = [Float64Array.from(initial), [...firings], [] as number[]];
  let wanted = [...transitions.keys()];
  for (let length = -1; steps.length > length; ) {
    ({ length } = steps);
    wanted = wanted.filter((id) => remaining[id] > 0);
    checkpoint(1 + (wanted.length >> 4));
    for (const id of wanted) {
      if (!isEnabled(transitions[id], marking)) continue;
      fire(transitions[id], marking);
      if (isTooFull(transitions[id], marking)) return undefined;
      remaining[id]--;
      steps.push(id);
    }
  }
  return distanceTo(goal)(marking) === 0 ? runOf(steps) : undefined;
}

/**
 * Continues a run to a lasso, by always firing the first enabled transition in some order. That is a function of the
 * marking, so a cycle is found without storing any (Brent, "An improved Monte Carlo factorization algorithm", 1980).
 */
export function completed(net: Net, run: Run): Run | undefined {
  const prefix = transitionsOf(run);
  for (let most = 256; most <= MAX_FIRINGS; most *= 2) {
    const order = [...net.transitions.keys()].sort((a, b) => scrambled(a ^ (most << 8)) - scrambled(b ^ (most << 8)));
    const [marking, steps] = [markingAfter(net, prefix), [...prefix]];
    let [saved, savedAt] = [marking.slice(), steps.length];
    for (let count = 1; count <= most; count++) {
      checkpoint(1 + (order.length >> 4));
      const id = order.find((one) => isEnabled(net.transitions[one], marking));
      if (id === undefined) return runOf(steps, steps.length);
      fire(net.transitions[id], marking);
      if (isTooFull(net.transitions[id], marking)) break;
      steps.push(id);
      if (marking.every((tokens, place) => tokens === saved[place])) return runOf(steps, savedAt);
      if ((count & (count - 1)) === 0) [saved, savedAt] = [marking.slice(), steps.length];
    }
  }
  return undefined;
}

/**
 * Fires in each round all that is enabled at its start, in a random order, and only then looks for the goal. In a wide
 * net a firing so costs next to nothing, and parts that run side by side keep in step, as many deadlocks need.
 */
export function walkInRounds(net: Net, goal: Condition, work: number): Run | undefined {
  const guide = guideTo(goal);
  const cost = 100 + guide.work + 20 * net.transitions.length;
  let draws = work;
  for (let [left, rounds] = [work, 4]; left > 0; rounds *= 2) {
    const [marking, steps] = [Float64Array.from(net.initial), [] as number[]];
    for (let round = 0, length = -1; round < rounds && left > 0 && steps.length > length; round++, left -= cost) {
      ({ length } = steps);
      checkpoint(cost / 256);
      const enabled = enabledTransitions(net, marking);
      for (let count = enabled.length; count > 0; count--) {
        const at = (scrambled(draws++) >>> 0) % count;
        const id = enabled[at];
        enabled[at] = enabled[count - 1];
        if (!isEnabled(net.transitions[id], marking)) continue;
        fire(net.transitions[id], marking);
        if (steps.push(id) > MAX_FIRINGS || isTooFull(net.transitions[id], marking)) return undefined;
      }
      if (guide.distance(marking) === 0) return runOf(steps);
    }
  }
  return undefined;
}
