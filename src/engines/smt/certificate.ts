/**
 * Checks a proof again. Nothing here knows how it was found: there is no normal form, no narrow variable and no solver
 * that has seen another question. Each slot is 32 free bits, and the ranges on which terms rely are proved with the rest.
 */

import type { FlatTerm } from "../../system/flat/terms";
import type { Formula, Task } from "../solver";
import type { BitVectors } from "./bit-vectors";
import { anyStep, Frame } from "./frame";
import type { OpenSystem } from "./open-system";

export interface Certificate {
  /** True initially, and kept true by every command. */
  readonly facts: readonly FlatTerm[];
  /** Where the facts hold, so many steps through states that are not bad never lead to a bad one. */
  readonly depth: number;
}

/**
 * Whether the certificate shows that no reachable state is bad, for any inputs.
 *
 * @param origins Slots that are better written as another slot's bits plus their own, which leaves them just as free.
 */
export function* certifies(
  make: BitVectors,
  system: OpenSystem,
  { facts, depth }: Certificate,
  bad: FlatTerm,
  origins: ReadonlyMap<number, number> = new Map(),
): Task<boolean> {
  const holds = (frame: Frame): Formula => make.all([frame.isInDomain(), ...facts.map((fact) => frame.truth(fact))]);
  const free = new Frame(make, system, new Map(system.slots.map((slot) => [slot, make.variable()])));
  const values = new Map(free.values);
  for (const [slot, origin] of origins) {
    if (!origins.has(origin)) values.set(slot, make.apply("add", free.slots(origin), free.slots(slot)));
  }
  const any = new Frame(make, system, values);
  const starts = system.initial.map((state) => Frame.known(make, system, state));

  /** The state after so many steps is the first bad one. */
  const firstBad = (start: Frame, steps: number): Formula[] => {
    const constraints: Formula[] = [];
    let frame = start;
    for (let step = 0; step < steps; step++) {
      constraints.push(holds(frame), make.not(frame.truth(bad)));
      frame = anyStep(frame, constraints);
    }
    return [...constraints, holds(frame), frame.truth(bad)];
  };

  function* refutations(): Generator<Formula[]> {
    for (const start of starts) yield [make.not(holds(start))];
    for (const command of system.commands)
      yield [holds(any), any.truth(command.guard), make.not(holds(any.after(command)))];
    for (const start of starts) for (let steps = 0; steps < depth; steps++) yield firstBad(start, steps);
    yield firstBad(any, depth);
  }

  for (const refutation of refutations()) {
    const formula = make.all(refutation);
    // The second logic simplifies much more before it turns bits into clauses, which most questions do not repay.
    const isRefuted =
      (yield* isSatisfiable(make, formula, "QF_FD", 1)) ?? (yield* isSatisfiable(make, formula, "QF_BV", Infinity));
    if (isRefuted !== false) return false;
  }
  return true;
}

function* isSatisfiable(
  { z3 }: BitVectors,
  formula: Formula,
  logic: string,
  patience: number,
): Task<boolean | undefined> {
  const solver = z3.solver(logic);
  try {
    solver.assert(formula);
    return yield* solver.isSatisfiable([], patience);
  } finally {
    solver.dispose();
  }
}
