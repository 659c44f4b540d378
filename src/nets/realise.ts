import { checkpoint } from "../base/limits";
import type { Run } from "../compile/stepper/types";
import { type Condition, distanceTo, fire, isEnabled, type Net } from "../ir/net";
import { runOf } from "./questions";
import type { Firings } from "./state-equation";

/** A longer run would take seconds to confirm. */
const MAX_FIRINGS = 2_000_000;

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
      remaining[id]--;
      steps.push(id);
    }
  }
  return distanceTo(goal)(marking) === 0 ? runOf(steps) : undefined;
}
