import { findComponents } from "../base/components";
import type { ProcessType } from "./model";

export interface CycleClasses {
  /** By location: whether it lies on a cycle through an accepting location. */
  readonly mayCycle: readonly boolean[];
  /** Every cycle is accepting throughout or not at all. */
  readonly weak: boolean;
}

/**
 * Tells which search a claim needs, after Bloem, Ravi and Somenzi, "Efficient decision procedures for model checking
 * of linear time logic properties", 1999. With no accepting cycle, reachability of its end decides.
 */
export function cycleClasses({ locations }: ProcessType): CycleClasses {
  const successors = locations.map(({ levels }) => levels.flat().map(({ target }) => target));
  const { members, componentOf } = findComponents(successors);
  const accepting = members.map(
    (component) =>
      component.some((at) => locations[at].accept) &&
      (component.length > 1 || successors[component[0]].includes(component[0])),
  );
  const mayCycle = componentOf.map((component) => accepting[component]);
  return { mayCycle, weak: locations.every(({ accept }, at) => accept || !mayCycle[at]) };
}
