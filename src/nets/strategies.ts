/** Orders in which a depth-first search tries transitions. Each suits other nets, so attempts take them in turn. */

import { scrambled } from "../base/scramble";
import { type Condition, distanceTo, fire, type Marking, sumsIn } from "../ir/net";
import type { Markings } from "./markings";
import type { Firings } from "./state-equation";

/** What a search would like to come to. */
export interface Guide {
  readonly distance: (marking: Marking) => number;
  /** What one call of `distance` costs. */
  readonly work: number;
}

export function guideTo(condition: Condition): Guide {
  return {
    distance: distanceTo(condition),
    work: sumsIn(condition).reduce((work, { size }) => work + 10 + 2 * size, 10),
  };
}

export interface Strategy {
  /** Puts the most promising first. `last` led to the marking, and is -1 at the start. */
  sort(enabled: number[], marking: number, last: number, guide: Guide | undefined): void;
}

type Rank = (transition: number, last: number) => number;

/**
 * Only the first few are put in order, by rising rank: a search that goes deep seldom tries more, and one that tries
 * them all does not depend on their order.
 */
const SORTED = 4;
/** For one step. Beyond it, a hundred blind steps are the better use of the time. */
const MAX_GREEDY_WORK = 1_000_000;

/** Those that come closest to the guide go first if `isGreedy`. Firings that the state equation suggests outrank all. */
export function strategyFor(markings: Markings, attempt: number, firings?: Firings): Strategy {
  const { transitions } = markings.net;
  let draws = scrambled(attempt + 1);
  const random = (): number => (scrambled(draws++) >>> 0) / 2 ** 32;
  const fixed = transitions.map(random);
  const weights = fixed.map((value) => 2 ** (-10 * value));
  const firedAt = fixed.map((value) => value - 1);
  const remaining = firings && [...firings];
  let clock = 0;
  const ranks: readonly Rank[] = [
    // Fixed priorities soon come round to a marking again, and drive tokens to extremes.
    (transition) => fixed[transition],
    random,
    // Repeating a transition moves large numbers of tokens.
    (transition, last) => (transition === last ? 0 : random()),
    (transition) => random() * weights[transition],
    // Taking turns closes short cycles through all parts of the net.
    (transition) => (1 + firedAt[transition]) / (2 + clock),
  ];
  const rank = ranks[(attempt >> 1) % ranks.length];
  const isGreedy = attempt % 2 === 0;
  const keys = new Float64Array(transitions.length);
  return {
    sort(enabled, id, last, guide): void {
      if (last >= 0) firedAt[last] = clock++;
      if (last >= 0 && remaining) remaining[last]--;
      const marking =
        isGreedy && guide && guide.work * enabled.length < MAX_GREEDY_WORK && !remaining && enabled.length > 1
          ? markings.at(id)
          : undefined;
      for (const transition of enabled) {
        keys[transition] = rank(transition, last) - (remaining && remaining[transition] > 0 ? 1 : 0);
        if (!marking || !guide) continue;
        fire(transitions[transition], marking);
        keys[transition] += guide.distance(marking);
        fire(transitions[transition], marking, -1);
        markings.spend(guide.work);
      }
      for (let first = 0; first < Math.min(SORTED, enabled.length - 1); first++) {
        let best = first;
        for (let at = first + 1; at < enabled.length; at++) if (keys[enabled[at]] < keys[enabled[best]]) best = at;
        const chosen = enabled[best];
        enabled[best] = enabled[first];
        enabled[first] = chosen;
      }
    },
  };
}
