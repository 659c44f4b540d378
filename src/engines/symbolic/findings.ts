/** What every complete exploration has to say, whatever the check. */

import type { Observation } from "../../system/flat/flat-system";
import { alternativesOf } from "../../system/flat/split";
import type { FlatTerm } from "../../system/flat/terms";
import { breachIn } from "../flat-runs";
import type { Verification } from "../result";
import type { Exploration } from "./exploration";
import type { Subject } from "./subject";

export function coverageOf(
  subject: Subject,
  { space, reached }: Exploration,
): Pick<Verification, "unreached" | "warnings"> {
  const { marks, terms } = space.system;
  const isPossible = space.tester(reached, true);
  const isMet = (condition: FlatTerm): boolean =>
    alternativesOf(terms, condition).some((guard) => isPossible({ guard, writes: [] }));
  return subject.coverage((event) => marks.get(event)?.some(({ guard }) => isMet(guard)) ?? false);
}

/** For a check that holds. */
export function errorNotes(exploration: Exploration): string[] {
  const { faults, terms } = exploration.space.system;
  const errors = terms.any(faults.flatMap(({ guard, isError }) => (isError ? guard : [])));
  return exploration.isReached(errors)
    ? ["Some runs stop at a run-time error, which the check 'assertions' shows."]
    : [];
}

/** The states in which an invariant is false or fails. */
export function breachOf({ space }: Exploration, invariant: Observation): FlatTerm {
  return breachIn(space.system, invariant);
}
