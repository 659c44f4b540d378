import type { FlatCommand, FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, valueIn } from "../../system/flat/terms";
import type { Formula, Task } from "../solver";
import type { Samples } from "./samples";
import { type Cube, clauseOf, otherValues, type StepSolver } from "./step-solver";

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
 * but all that it learns of a state is its listed slots and which predicates hold there. So the abstraction is checked
 * without being built, and what has been learned stays true when predicates are added.
 */
export class Abstraction {
  readonly predicates = new Set<FlatTerm>();
  /** The first stands for the initial states. */
  private readonly levels: Level[];
  private isOutside: Formula | undefined;

  constructor(
    private readonly steps: StepSolver,
    private readonly samples: Samples,
  ) {
    this.levels = [steps.isInitial, steps.make.flag()].map((flag) => ({ flag, cubes: [] }));
  }

  *check(): Task<Outcome> {
    const { levels, steps } = this;
    const { solver, make, system } = steps;
    for (;;) {
      const top = levels.length - 1;
      while (yield* solver.isSatisfiable([levels[top].flag, steps.isBad])) {
        const last = steps.state();
        const commands = yield* this.block(this.cubeOf(last), top);
        if (commands) return { kind: "path", commands, last };
      }
      levels.push({ flag: make.flag(), cubes: [] });
      solver.assert(make.implies(levels[top].flag, levels[top + 1].flag));
      for (let level = 1; level <= top; level++) {
        for (const cube of levels[level].cubes) {
          if (levels[level].cubes.includes(cube) && !(yield* steps.enters(cube, [levels[level].flag])))
            this.learn(cube, level + 1);
        }
        if (levels[level].cubes.length > 0) continue;
        const cubes = levels.slice(level).flatMap((later) => later.cubes);
        return { kind: "safe", clauses: cubes.map((cube) => clauseOf(system, cube)) };
      }
    }
  }

  /** Learns that the cube is not reached in so many steps, or gives the commands that seem to reach it. */
  private *block(cube: Cube, level: number): Task<FlatCommand[] | undefined> {
    if (this.initialIn(cube)) return [];
    while (yield* this.isEntered(cube, level)) {
      const { command } = this.steps.step();
      const earlier = yield* this.block(this.cubeOf(this.steps.state()), level - 1);
      if (earlier) return [...earlier, command];
    }
    // A clause that a sample refutes is true for a few steps at best, and no part of an invariant.
    const isNew = !this.samples.find(cube);
    const stateIn = (some: Cube): FlatState | undefined => (isNew ? this.samples.find(some) : this.initialIn(some));
    let general = this.needed(cube, stateIn);
    for (const literal of general) {
      const smaller = general.filter((other) => other !== literal);
      if (smaller.length === general.length || stateIn(smaller)) continue;
      if (!(yield* this.isEntered(smaller, level))) general = this.needed(smaller, stateIn);
    }
    let highest = level;
    while (highest < this.levels.length - 1 && !(yield* this.isEntered(general, highest + 1))) highest++;
    this.learn(general, highest);
    return undefined;
  }

  /** Whether a step leads into the cube from outside it, from a state of the level before. */
  private isEntered(cube: Cube, level: number): Task<boolean> {
    const { steps } = this;
    if (this.isOutside) steps.retire(this.isOutside);
    this.isOutside = steps.exclude(cube);
    return steps.enters(cube, [this.levels[level - 1].flag, this.isOutside]);
  }

  /** After `isEntered` has said no: the literals that this took, and those that keep some states out. */
  private needed(cube: Cube, stateIn: (cube: Cube) => FlatState | undefined): Cube {
    const kept = new Set(this.steps.blocking(cube));
    for (let state = stateIn([...kept]); state; state = stateIn([...kept])) {
      const inside = state;
      kept.add(cube.findLast((literal) => !valueIn(inside, literal)) as FlatTerm);
    }
    return cube.filter((literal) => kept.has(literal));
  }

  private learn(cube: Cube, level: number): void {
    for (const earlier of this.levels.slice(1, level + 1)) {
      earlier.cubes = earlier.cubes.filter((other) => !cube.every((literal) => other.includes(literal)));
    }
    this.levels[level].cubes.push(cube);
    this.steps.exclude(cube, this.levels[level].flag);
  }

  private initialIn(cube: Cube): FlatState | undefined {
    return this.steps.system.initial.find((state) => cube.every((literal) => valueIn(state, literal)));
  }

  private cubeOf(state: FlatState): Cube {
    const { system } = this.steps;
    const done = new Map<FlatTerm, number>();
    // The latest predicates are the most particular, and are the first that `block` tries to do without.
    const truths = [...this.predicates]
      .reverse()
      .map((one) => (valueIn(state, one, done) ? one : system.terms.not(one)));
    return [...truths, ...[...system.listed.keys()].flatMap((slot) => otherValues(system, slot, state))];
  }
}
