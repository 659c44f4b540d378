import { entry } from "../../base/memo";
import type { FlatCommand, FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, slotsRead, valueIn } from "../../system/flat/terms";
import type { Formula, Solver, Task } from "../solver";
import type { Formulas } from "./formulas";
import { Frame } from "./frame";
import type { Algebra } from "./linear";
import type { OpenSystem } from "./open-system";

/** A conjunction of predicates and negated predicates. */
type Cube = readonly FlatTerm[];

export type Outcome =
  /** With the known facts they are inductive, and exclude every bad state. */
  | { readonly kind: "safe"; readonly clauses: FlatTerm[] }
  /** The commands lead from an initial state to the bad one, as far as the predicates can tell. */
  | { readonly kind: "path"; readonly commands: readonly FlatCommand[]; readonly last: FlatState };

interface Level {
  /** Assuming it brings in the clauses of this level and of all later ones. */
  readonly flag: Formula;
  /** No state in any of them is reached in so many steps. */
  cubes: Cube[];
}

/**
 * IC3 (Bradley, 2011) with implicit predicate abstraction (Cimatti, Griggio, Mover and Tonetta, 2014). Steps are exact,
 * but all that it learns of a state is which predicates hold there. So the abstraction is checked without being built,
 * and what has been learned stays true when predicates are added.
 */
export class Abstraction {
  readonly predicates = new Set<FlatTerm>();
  private readonly solver: Solver;
  private readonly frame: Frame;
  private readonly moves: Formula;
  private readonly isBad: Formula;
  private readonly steps: readonly { command: FlatCommand; flag: Formula; before(term: FlatTerm): FlatTerm }[];
  /** For each literal, a flag that is its value now, and one for after the step. */
  private readonly flags = new Map<FlatTerm, readonly [now: Formula, next: Formula]>();
  /** The first stands for the initial states. */
  private readonly levels: Level[] = [];
  private lastOutside: Formula | undefined;

  /** @param facts An inductive invariant. */
  constructor(
    private readonly make: Formulas,
    private readonly system: OpenSystem,
    algebra: Algebra,
    facts: readonly FlatTerm[],
    bad: FlatTerm,
  ) {
    const frame = Frame.unknown(make, system);
    [this.solver, this.frame, this.moves, this.isBad] = [make.solver(), frame, make.flag(), make.flag()];
    const flags = make.alternatives(system.commands.length);
    this.steps = system.commands.map((command, at) => ({
      command,
      flag: flags[at],
      before: algebra.before(command),
    }));
    this.levels.push({ flag: make.flag(), cubes: [] }, { flag: make.flag(), cubes: [] });
    this.solver.assert(
      make.all([
        frame.isInDomain(),
        ...facts.map((fact) => frame.truth(fact)),
        ...this.steps.map(({ command, flag }) => make.implies(flag, frame.truth(algebra.normal(command.guard)))),
        make.implies(this.moves, make.any(this.steps.map(({ flag }) => flag))),
        make.implies(this.isBad, frame.truth(algebra.normal(bad))),
        make.implies(this.levels[0].flag, make.any(system.initial.map((state) => frame.is(state)))),
      ]),
    );
  }

  *check(): Task<Outcome> {
    const { solver, levels, make } = this;
    for (;;) {
      const top = levels.length - 1;
      while (yield* solver.isSatisfiable([levels[top].flag, this.isBad])) {
        const last = this.frame.read(solver);
        const commands = yield* this.block(this.cubeOf(last), top);
        if (commands) return { kind: "path", commands, last };
      }
      levels.push({ flag: make.flag(), cubes: [] });
      solver.assert(make.implies(levels[top].flag, levels[top + 1].flag));
      for (let level = 1; level <= top; level++) {
        for (const cube of levels[level].cubes) {
          if (levels[level].cubes.includes(cube) && !(yield* this.isEntered(cube, level + 1)))
            this.learn(cube, level + 1);
        }
        if (levels[level].cubes.length > 0) continue;
        const { terms } = this.system;
        const cubes = levels.slice(level).flatMap((later) => later.cubes);
        return { kind: "safe", clauses: cubes.map((cube) => terms.any(cube.map((literal) => terms.not(literal)))) };
      }
    }
  }

  dispose(): void {
    this.solver.dispose();
  }

  /** Learns that the cube is not reached in so many steps, or gives the commands that seem to reach it. */
  private *block(cube: Cube, level: number): Task<FlatCommand[] | undefined> {
    if (this.hasInitial(cube)) return [];
    while (yield* this.isEntered(cube, level)) {
      const { command } = this.steps[this.solver.values(this.steps.map(({ flag }) => flag)).indexOf(1)];
      const earlier = yield* this.block(this.cubeOf(this.frame.read(this.solver)), level - 1);
      if (earlier) return [...earlier, command];
    }
    let general = this.needed(cube);
    for (const literal of general) {
      const smaller = general.filter((other) => other !== literal);
      if (smaller.length === general.length || this.hasInitial(smaller)) continue;
      if (!(yield* this.isEntered(smaller, level))) general = this.needed(smaller);
    }
    let highest = level;
    while (highest < this.levels.length - 1 && !(yield* this.isEntered(general, highest + 1))) highest++;
    this.learn(general, highest);
    return undefined;
  }

  /** Whether a step leads into the cube from outside it, from a state of the level before. */
  private *isEntered(cube: Cube, level: number): Task<boolean> {
    const { solver } = this;
    const isOutside = this.outside(cube);
    const entered = cube.map((literal) => this.flagsOf(literal)[1]);
    return (yield* solver.isSatisfiable([this.levels[level - 1].flag, this.moves, isOutside, ...entered])) === true;
  }

  /** A flag for a clause that is needed for one question. */
  private outside(cube: Cube): Formula {
    const { make, solver } = this;
    if (this.lastOutside) solver.assert(make.not(this.lastOutside));
    this.lastOutside = make.flag();
    solver.assert(this.clause(this.lastOutside, cube));
    return this.lastOutside;
  }

  private clause(flag: Formula, cube: Cube): Formula {
    const { make } = this;
    return make.any([flag, ...cube.map((literal) => this.flagsOf(literal)[0])].map((one) => make.not(one)));
  }

  /** After `isEntered` has said no: the literals that this took, and those that keep the initial states out. */
  private needed(cube: Cube): Cube {
    const core = this.solver.core();
    const kept = new Set(cube.filter((literal) => core.has(this.flagsOf(literal)[1])));
    for (const state of this.system.initial) {
      const isFalse = (literal: FlatTerm): boolean => valueIn(state, literal) === 0;
      if (![...kept].some(isFalse)) kept.add(cube.find(isFalse) as FlatTerm);
    }
    return cube.filter((literal) => kept.has(literal));
  }

  private learn(cube: Cube, level: number): void {
    for (const earlier of this.levels.slice(1, level + 1)) {
      earlier.cubes = earlier.cubes.filter((other) => !cube.every((literal) => other.includes(literal)));
    }
    this.levels[level].cubes.push(cube);
    this.solver.assert(this.clause(this.levels[level].flag, cube));
  }

  private hasInitial(cube: Cube): boolean {
    return this.system.initial.some((state) => cube.every((literal) => valueIn(state, literal)));
  }

  /** A listed slot is described by the values that it does not have, so that dropping literals gives any set of them. */
  private cubeOf(state: FlatState): Cube {
    const { terms, listed, readers } = this.system;
    const done = new Map<FlatTerm, number>();
    const places = [...listed].flatMap(([slot, values]) =>
      values.flatMap((value) =>
        value === state[slot] ? [] : terms.not(terms.equals(readers.get(slot) as FlatTerm, value)),
      ),
    );
    // The latest predicates are the most particular, and are the first that `block` tries to do without.
    const truths = [...this.predicates].reverse().map((one) => (valueIn(state, one, done) ? one : terms.not(one)));
    return [...truths, ...places];
  }

  private flagsOf(literal: FlatTerm): readonly [Formula, Formula] {
    return entry(this.flags, literal, () => {
      const { make, frame } = this;
      const slots = slotsRead([literal]);
      const after = this.steps.reduce(
        (other, { command, flag, before }) =>
          command.writes.some(({ slot }) => slots.includes(slot))
            ? make.conditional(flag, frame.truth(before(literal)), other)
            : other,
        frame.truth(literal),
      );
      const [now, next] = [make.flag(), make.flag()];
      this.solver.assert(make.all([make.equal(now, frame.truth(literal)), make.equal(next, after)]));
      return [now, next];
    });
  }
}
