/** Ways to take one token from a place to another, whenever it has one, and to leave all else as it was. */

import { checkpoint } from "../../base/limits";
import type { Arc, Net } from "../../ir/net";
import { inSequence } from "../reduce";

export type Move = readonly [from: number, to: number];

/** A place with more pairs of a producer and a consumer is no stage on a token's way. */
const MAX_PAIRS = 16;

/** Its effect, if that is a move, and the other places that it needs. Undefined unless one token in each will do. */
function moveBy(arcs: readonly Arc[] | undefined): { readonly move: Move; readonly others: number[] } | undefined {
  const [from, to] = [-1, 1].map((amount) => arcs?.find(({ change }) => change === amount));
  if (!arcs || !from || !to || to.needs > 0 || arcs.some(({ needs, below }) => needs > 1 || below < Infinity))
    return undefined;
  const others = arcs.filter((arc) => arc !== from && arc !== to);
  if (others.some(({ change }) => change !== 0)) return undefined;
  return { move: [from.place, to.place], others: others.flatMap(({ place, needs }) => (needs > 0 ? place : [])) };
}

export function singleMoves({ transitions }: Net): Move[] {
  return transitions.flatMap((arcs) => (arcs.length === 2 ? [moveBy(arcs)?.move].filter((move) => !!move) : []));
}

/**
 * By two transitions, such as a fork and its join. Where the first takes a machine and the second gives it back, they
 * also do while all machines are busy: then the second goes first.
 */
export function doubleMoves({ initial, transitions }: Net): Move[] {
  const [producers, consumers] = [0, 1].map(() => initial.map((): (readonly Arc[])[] => []));
  for (const arcs of transitions)
    for (const { place, change } of arcs) if (change !== 0) (change > 0 ? producers : consumers)[place].push(arcs);
  const neverBothEmpty = (both: readonly number[]): boolean =>
    both.some((place) => initial[place] > 0) &&
    both.every((place) =>
      consumers[place].every((arcs) => arcs.some((arc) => both.includes(arc.place) && arc.needs + arc.change > 0)),
    );
  return initial.flatMap((_, between) => {
    if (producers[between].length * consumers[between].length > MAX_PAIRS) return [];
    return producers[between].flatMap((first) =>
      consumers[between].flatMap((second): Move[] => {
        checkpoint();
        const found = moveBy(inSequence(first, second));
        if (!found || found.others.length === 0) return found ? [found.move] : [];
        const needed = [...found.others, ...(moveBy(inSequence(second, first))?.others ?? [-1, -1])];
        return needed.length === 2 && needed[1] === between && neverBothEmpty(needed) ? [found.move] : [];
      }),
    );
  });
}
