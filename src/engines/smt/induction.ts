import type { FlatTerm } from "../../system/flat/terms";
import type { Formula, Task } from "../solver";
import type { Formulas } from "./formulas";
import { anyStep, Frame, renamed } from "./frame";
import type { OpenSystem } from "./open-system";

/** Beyond this, induction has never been seen to succeed where abstraction fails. */
const MAX_DEPTH = 12;

/**
 * The step of k-induction (Sheeran, Singh and Stålmarck, 2000): the least k for which no k steps through states that
 * are not bad lead to a bad one, if the facts are true throughout. It gives the facts that this takes.
 */
export function* inductionStep(
  make: Formulas,
  system: OpenSystem,
  facts: readonly FlatTerm[],
  bad: FlatTerm,
): Task<{ readonly depth: number; readonly used: FlatTerm[] } | undefined> {
  const solver = make.solver();
  try {
    const flags = facts.map(() => make.flag());
    let frame = Frame.unknown(make, system);
    for (let depth = 0; depth <= MAX_DEPTH; depth++) {
      const isLast = make.flag();
      const known = facts.map((fact, at) => make.implies(flags[at], frame.truth(fact)));
      solver.assert(make.all([frame.isInDomain(), ...known, make.implies(isLast, frame.truth(bad))]));
      if (!(yield* solver.isSatisfiable([isLast, ...flags]))) {
        const core = solver.core();
        return { depth, used: facts.filter((_, at) => core.has(flags[at])) };
      }
      const constraints: Formula[] = [make.not(frame.truth(bad))];
      frame = renamed(anyStep(frame, constraints), constraints);
      solver.assert(make.all(constraints));
    }
    return undefined;
  } finally {
    solver.dispose();
  }
}
