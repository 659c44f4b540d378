import type { Census, Survey } from "../system/census";
import type { TransitionSystem } from "../system/system";
import type { Bounds } from "../system/variable";
import type { Evidence } from "./bounds/evidence";

/** What a front end gives the engines: a transition system, and what its text tells about the bounds to guess. */
export interface SystemSource {
  /** Without ample sets, and so true under any bounds. */
  readonly system: TransitionSystem;
  /** Whether running it can bring in variables that `widest` does not have at first, as starting a process does. */
  readonly isOpen: boolean;
  /**
   * The widest bounds on the variables that the runs seen so far have used. With `misses`, which counts the wrong
   * guesses by declaration, they also make room for what is likely to follow.
   */
  widest(seen: Evidence, misses?: ReadonlyMap<string, number>): Bounds;
  foresee(widest: Bounds, seen: Evidence): Foresight;
  /** The same system over the same variables, with ample sets that are sound unless a run can leave the bounds. */
  readonly reduced?: (bounds: Bounds) => TransitionSystem;
  /** Names what was seen of its states. */
  census?(survey: Survey): Census;
}

/** A sample of values, extended by what the model's text suggests. It need not be sound, as bounds are checked. */
export interface Foresight {
  /** What was seen, and the constants that the model assigns. */
  readonly certain: Evidence;
  /** Also what copies, messages and counting can be expected to bring. */
  readonly likely: Evidence;
  /** The families that get more than constants, and that may therefore go further still. */
  readonly open: ReadonlySet<string>;
}

/** For a system that declares all its variables at once, and knows nothing more about them. */
export function closedSource(system: TransitionSystem): SystemSource {
  const { all } = system.variables;
  return {
    system,
    isOpen: false,
    widest: () => new Map(all.map((variable) => [variable, variable.domain])),
    foresee(_, seen): Foresight {
      // Its variables may be read before they are first assigned.
      const certain = seen.copy();
      for (const variable of all) certain.add(variable, 0);
      return { certain, likely: certain, open: new Set(all.map(({ declared }) => declared)) };
    },
  };
}
