import { findComponents } from "../../base/components";
import type { ProcessType, Transition } from "../../ir/model";

export interface StepOrder {
  /** By location. */
  readonly ranks: readonly number[];
  /** The locations on a loop within a step. */
  readonly looping: ReadonlySet<number>;
}

/**
 * Ranks the locations so that, within a step, a loop's body comes before its head, and that before what follows the
 * loop (after Bourdoncle, "Efficient chaotic iteration strategies with widenings", 1993).
 */
export function stepOrderOf({ locations, start }: ProcessType): StepOrder {
  const goesOn = ({ atomic, target }: Transition): boolean => atomic || locations[target].insideDStep;
  const ranks = locations.map(() => 0);
  const looping = new Set<number>();
  let next = 0;
  // Of a loop's locations, the one that is reached first is its head.
  function order(among: readonly number[]): void {
    const indices = new Map(among.map((location, index) => [location, index]));
    const successors = among.map((at) =>
      locations[at].levels
        .flat()
        .filter(goesOn)
        .flatMap(({ target }) => indices.get(target) ?? []),
    );
    for (const component of findComponents(successors).members.toReversed()) {
      const [head, ...body] = component.toSorted((a, b) => a - b);
      if (body.length > 0) for (const index of component) looping.add(among[index]);
      if (body.length > 0) order(body.map((index) => among[index]));
      ranks[among[head]] = next++;
    }
  }
  const reached = new Set([start]);
  for (const at of reached) for (const { target } of locations[at].levels.flat()) reached.add(target);
  order([...reached]);
  return { ranks, looping };
}
