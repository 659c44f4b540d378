import { entry } from "../../base/memo";
import type { FlatCommand, FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, slotsRead } from "../../system/flat/terms";
import type { Formula, Solver, Task } from "../solver";
import type { Formulas } from "./formulas";
import { Frame } from "./frame";
import type { Algebra } from "./linear";
import type { OpenSystem } from "./open-system";

/** A conjunction of conditions in normal form, which read no input. */
export type Cube = readonly FlatTerm[];

export function clauseOf({ terms }: OpenSystem, cube: Cube): FlatTerm {
  return terms.any(cube.map((literal) => terms.not(literal)));
}

/** A listed slot's value, by those that it does not have. Dropping some of these literals gives any set of values. */
export function otherValues({ terms, listed, readers }: OpenSystem, slot: number, state: FlatState): FlatTerm[] {
  const others = listed.get(slot)?.filter((value) => value !== state[slot]) ?? [];
  return others.map((value) => terms.not(terms.equals(readers.get(slot) as FlatTerm, value)));
}

/** Answers many questions about one state, in which an invariant holds, and any one step from it. */
export class StepSolver {
  readonly solver: Solver;
  /** Flags to assume. */
  readonly isInitial: Formula;
  readonly isBad: Formula;
  private readonly moves: Formula;
  private readonly frame: Frame;
  private readonly steps: readonly { command: FlatCommand; flag: Formula; before(term: FlatTerm): FlatTerm }[];
  /** For each literal, a flag that is its value now, and one for after the step. */
  private readonly flags = new Map<FlatTerm, readonly [now: Formula, next: Formula]>();

  constructor(
    readonly make: Formulas,
    readonly system: OpenSystem,
    readonly algebra: Algebra,
    facts: readonly FlatTerm[],
    readonly bad: FlatTerm,
  ) {
    const frame = Frame.unknown(make, system);
    [this.solver, this.frame] = [make.solver(), frame];
    [this.isInitial, this.isBad, this.moves] = [make.flag(), make.flag(), make.flag()];
    const flags = make.alternatives(system.commands.length);
    this.steps = system.commands.map((command, at) => ({ command, flag: flags[at], before: algebra.before(command) }));
    this.solver.assert(
      make.all([
        frame.isInDomain(),
        ...facts.map((fact) => frame.truth(fact)),
        ...this.steps.map(({ command, flag }) => make.implies(flag, frame.truth(algebra.normal(command.guard)))),
        make.implies(this.moves, make.any(flags)),
        make.implies(this.isBad, frame.truth(algebra.normal(bad))),
        make.implies(this.isInitial, make.any(system.initial.map((state) => frame.is(state)))),
      ]),
    );
  }

  /** Where the flag is assumed, the state is outside the cube. */
  exclude(cube: Cube, flag = this.make.flag()): Formula {
    const { make } = this;
    this.solver.assert(
      make.any([flag, ...cube.map((literal) => this.flagsOf(literal)[0])].map((one) => make.not(one))),
    );
    return flag;
  }

  /** The flag will not be assumed again. */
  retire(flag: Formula): void {
    this.solver.assert(this.make.not(flag));
  }

  /** Whether a step can lead into the cube. */
  *enters(cube: Cube, assumed: readonly Formula[]): Task<boolean> {
    const entered = cube.map((literal) => this.flagsOf(literal)[1]);
    return (yield* this.solver.isSatisfiable([...assumed, this.moves, ...entered])) === true;
  }

  /** After a yes. */
  state(): FlatState {
    return this.frame.read(this.solver);
  }

  /** After `enters` has said yes. */
  step(): StepSolver["steps"][number] {
    return this.steps[this.solver.values(this.steps.map(({ flag }) => flag)).indexOf(1)];
  }

  /** After `enters` has said no: the literals that this took. */
  blocking(cube: Cube): Cube {
    const core = this.solver.core();
    return cube.filter((literal) => core.has(this.flagsOf(literal)[1]));
  }

  private flagsOf(literal: FlatTerm): readonly [Formula, Formula] {
    return entry(this.flags, literal, () => {
      const { make, frame } = this;
      const slots = slotsRead([literal]);
      const after = this.steps
        .filter(({ command }) => command.writes.some(({ slot }) => slots.includes(slot)))
        .reduce(
          (other, { flag, before }) => make.conditional(flag, frame.truth(before(literal)), other),
          frame.truth(literal),
        );
      const [now, next] = [make.flag(), make.flag()];
      this.solver.assert(make.all([make.equal(now, frame.truth(literal)), make.equal(next, after)]));
      return [now, next];
    });
  }
}
