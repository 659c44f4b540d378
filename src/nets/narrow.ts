import type { Model } from "../ir/model";
import {
  type Arc,
  atLeast,
  type Condition,
  enabledTransitions,
  mapComparisons,
  markingAfter,
  type Net,
  sumsIn,
} from "../ir/net";
import { MAX_CEILING, type NetLabels, netModel } from "../ir/net-model";

/** A net for the engines, whose numbers have 32 bits. */
export interface Narrowed {
  readonly model: Model;
  /** By place, the tokens that its variable leaves out. */
  readonly offsets: readonly number[];
  /** If so, the model is the net only as long as its check `assertions` holds. */
  readonly mayOverflow: boolean;
  /** The same about the variables. */
  condition(original: Condition): Condition;
  /** Whether every further firing would leave a window. An engine then lets the marking repeat, as if it were dead. */
  isStuckAfter(steps: readonly number[]): boolean;
}

/**
 * Each place gets a window of values so small that no sum of the conditions can wrap. It is all that the place's bound
 * allows or, if that is too much, lies around the initial tokens; then leaving it is a run-time error.
 */
export function narrow(
  net: Net,
  bounds: readonly number[],
  labels: NetLabels,
  conditions: readonly Condition[],
): Narrowed {
  const weights = conditions
    .flatMap((condition) => sumsIn(condition))
    .map((sum) => [...sum.values()].reduce((all, one) => all + Math.abs(one), 0));
  const widest = Math.floor(MAX_CEILING / weights.reduce((most, weight) => Math.max(most, weight), 1));
  const isSafe = (place: number): boolean => bounds[place] <= widest;
  const ceilings = bounds.map((bound) => Math.min(bound, widest));
  const offsets = net.initial.map((tokens, place) => (isSafe(place) ? 0 : Math.max(0, tokens - (widest >> 1))));
  const clamped = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));
  const transitions = net.transitions.map((arcs) =>
    arcs.map(({ place, needs, below, change }) => {
      const [offset, beyond] = [offsets[place], ceilings[place] + 1];
      return {
        place,
        needs: clamped(needs - offset, 0, beyond),
        below: below - offset >= beyond ? Infinity : Math.max(0, below - offset),
        change: clamped(change, -beyond, beyond),
      };
    }),
  );
  const initial = net.initial.map((tokens, place) => tokens - offsets[place]);
  const small = { initial, transitions, ceilings };
  return {
    model: netModel(small, labels, isSafe),
    isStuckAfter(steps) {
      const marking = markingAfter(small, steps);
      const leaves = ({ place, change }: Arc): boolean =>
        marking[place] + change < 0 || marking[place] + change > ceilings[place];
      const enabled = enabledTransitions(small, marking);
      return enabled.length > 0 && enabled.every((id) => transitions[id].some(leaves));
    },
    offsets,
    mayOverflow: !bounds.every((_, place) => isSafe(place)),
    condition: (original) =>
      mapComparisons(original, (sum, least) => {
        const rest = [...sum].reduce(
          (all, [place, weight]) => all - BigInt(weight) * BigInt(offsets[place]),
          BigInt(least),
        );
        return atLeast(widest > 0 ? sum : [], clamped(Number(rest), -MAX_CEILING - 1, MAX_CEILING + 1));
      }),
  };
}

export function reducedLabels(
  { files, places, transitions }: NetLabels,
  kept: readonly number[],
  firsts: readonly number[],
): NetLabels {
  return { files, places: kept.map((place) => places[place]), transitions: firsts.map((id) => transitions[id]) };
}
