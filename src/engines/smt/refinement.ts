/** Counterexample-guided abstraction refinement (Clarke, Grumberg, Jha, Lu and Veith, 2000). */

import type { FlatCommand } from "../../system/flat/flat-system";
import { type FlatTerm, joinedBy, slotsRead, valueIn } from "../../system/flat/terms";
import type { Formula, Task } from "../solver";
import { Abstraction } from "./abstraction";
import { atomsOf, boundsOf } from "./atoms";
import type { Formulas } from "./formulas";
import { Frame } from "./frame";
import type { Algebra } from "./linear";
import { type OpenSystem, readsInput, replayed, type Visit } from "./open-system";
import type { Samples } from "./samples";
import type { StepSolver } from "./step-solver";

/** A counterexample of the abstraction that the model does not have, and what was learned from it. */
export interface Round {
  readonly steps: number;
  readonly predicates: readonly FlatTerm[];
}

export type Conclusion =
  | { readonly kind: "safe"; readonly clauses: readonly FlatTerm[]; readonly rounds: readonly Round[] }
  | { readonly kind: "path"; readonly path: readonly Visit[] }
  /** As when a spurious counterexample gives no new predicate. */
  | { readonly kind: "stuck" };

/** A condition that must be true after so many steps. */
interface Demand {
  readonly step: number;
  readonly condition: FlatTerm;
}

/** The path on which the commands reach the goal, or else some of their conditions that cannot all be met. */
function* tested(
  make: Formulas,
  system: OpenSystem,
  commands: readonly FlatCommand[],
  goal: FlatTerm,
): Task<{ path: Visit[] } | { conflict: Demand[] }> {
  const frames = [Frame.unknown(make, system)];
  for (const command of commands) frames.push(frames[frames.length - 1].after(command));
  const demands = new Map<Formula, Demand>();
  for (const [step, guard] of [...commands.map((command) => command.guard), goal].entries()) {
    for (const condition of joinedBy("&&", guard)) demands.set(make.flag(), { step, condition });
  }
  const solver = make.solver();
  try {
    const isInitial = make.flag();
    const met = [...demands].map(([flag, { step, condition }]) => make.implies(flag, frames[step].truth(condition)));
    const start = make.implies(isInitial, make.any(system.initial.map((state) => frames[0].is(state))));
    solver.assert(make.all([...frames.map((frame) => frame.isInDomain()), start, ...met]));
    if (yield* solver.isSatisfiable([isInitial, ...demands.keys()])) {
      const visits = frames.map((frame, step) => ({ state: frame.readInputs(solver), command: commands.at(step) }));
      const path = replayed(system, frames[0].read(solver), visits);
      if (!path) throw new Error("the solver's path cannot be executed");
      return { path };
    }
    // A conflict that needs no initial values is the more general, and so is one late in the path.
    let core = solver.core();
    if (core.has(isInitial) && !(yield* solver.isSatisfiable([...demands.keys()]))) core = solver.core();
    for (const flag of demands.keys()) {
      const others = [...core].filter((other) => other !== flag);
      if (core.has(flag) && !(yield* solver.isSatisfiable(others))) core = solver.core();
    }
    return { conflict: [...core].flatMap((flag) => demands.get(flag) ?? []) };
  } finally {
    solver.dispose();
  }
}

/**
 * The comparisons in the weakest preconditions of the conflict, at each step of the path. Without inputs they are enough
 * to rule the path out. An input is replaced by the terms that bound it, which often is.
 */
function predicatesOf(
  system: OpenSystem,
  algebra: Algebra,
  commands: readonly FlatCommand[],
  conflict: readonly Demand[],
): FlatTerm[] {
  const { terms, inputs, listed } = system;
  const found = new Set<FlatTerm>();
  let atoms: FlatTerm[] = [];
  for (let step = commands.length; step >= 0; step--) {
    const command = commands.at(step);
    const conditions = conflict.flatMap((demand) => (demand.step === step ? algebra.normal(demand.condition) : []));
    const all = [...conditions, ...(command ? atoms.map(algebra.before(command)) : [])];
    atoms = atomsOf(algebra, all);
    for (const input of inputs) {
      const bounds = boundsOf(input, all).filter((bound) => !readsInput(system, bound));
      const values = bounds.flatMap((bound) => [bound, terms.binary("+", bound, terms.true)]);
      const instances = atoms.flatMap((atom) =>
        slotsRead([atom]).includes(input)
          ? values.map((value) => algebra.substituted(atom, new Map([[input, value]])))
          : atom,
      );
      atoms = atomsOf(algebra, instances);
    }
    for (const atom of atoms) found.add(atom);
  }
  return [...found].filter((atom) => slotsRead([atom]).some((slot) => !listed.has(slot)));
}

/** It begins with an abstraction that has no predicate. */
export function* refine(steps: StepSolver, samples: Samples): Task<Conclusion> {
  const { make, system, algebra, bad } = steps;
  const abstraction = new Abstraction(steps, samples);
  const rounds: Round[] = [];
  for (;;) {
    const outcome = yield* abstraction.check();
    if (outcome.kind === "safe") return { ...outcome, rounds };
    const { commands, last } = outcome;
    const goal = joinedBy("||", bad).find((part) => valueIn(last, part)) ?? bad;
    const test = yield* tested(make, system, commands, goal);
    if ("path" in test) return { kind: "path", path: test.path };
    const learned = predicatesOf(system, algebra, commands, test.conflict);
    const predicates = learned.filter((predicate) => !abstraction.predicates.has(predicate));
    if (predicates.length === 0) return { kind: "stuck" };
    for (const predicate of predicates) abstraction.predicates.add(predicate);
    rounds.push({ steps: commands.length, predicates });
  }
}
