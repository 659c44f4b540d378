import { checkpoint } from "../../base/limits";
import type { FlatCommand, FlatState } from "../../system/flat/flat-system";
import { type FlatTerm, isTruth, partsOf, slotsRead, valueIn } from "../../system/flat/terms";
import type { Formula, Task } from "../solver";
import { boundsOf } from "./atoms";
import { successor } from "./open-system";
import type { Samples } from "./samples";
import { type Cube, clauseOf, otherValues, type StepSolver } from "./step-solver";
import type { Walker } from "./walker";

/** A search that needs more is counting down some number. */
const MAX_LEMMAS = 400;
/** From a state that refutes a lemma. */
const WALK_LENGTH = 100;

/** A set of states that is guessed to be unreachable. */
interface Lemma {
  readonly cube: Cube;
  readonly flag: Formula;
  /** The one that it is needed for. */
  readonly parent: Lemma | undefined;
}

/**
 * Backward reachability with approximations (Conchon, Goel, Krstić, Mebsout and Zaïdi, "Invariants for finite instances
 * and beyond", 2013). The states that step into a bad set are described by its weakest precondition, and that is widened
 * as far as it has none of the samples. This finds invariants with premises about data, which no template has.
 */
export class BackwardSearch {
  private lemmas: Lemma[] = [];

  /** @param samples The initial states are among them. More are added. */
  constructor(
    private readonly steps: StepSolver,
    private readonly walker: Walker,
    private readonly samples: Samples,
  ) {}

  /** Clauses that, with the solver's facts, are inductive and exclude the bad states. Undefined if it gives up. */
  *clauses(): Task<FlatTerm[] | undefined> {
    const { steps } = this;
    const flags = (): Formula[] => this.lemmas.map(({ flag }) => flag);
    for (let [checked, made] = [-1, 0]; checked < this.lemmas.length; ) {
      const lemma = checked < 0 ? undefined : this.lemmas[checked];
      const isEntered = lemma
        ? yield* steps.enters(lemma.cube, flags())
        : yield* steps.solver.isSatisfiable([...flags(), steps.isBad]);
      if (!isEntered) {
        checked++;
        continue;
      }
      if (++made > MAX_LEMMAS) return undefined;
      const [state, step] = [steps.state(), lemma && steps.step()];
      const conditions = step && lemma ? [step.command.guard, ...lemma.cube.map(step.before)] : [steps.bad];
      const { cube, inputs } = this.around(state, conditions);
      const reached = this.samples.find(cube);
      yield 10 * this.samples.states.length;
      if (!reached) {
        const wider = this.widened(cube);
        this.lemmas.push({ cube: wider, flag: steps.exclude(wider), parent: lemma });
      } else if (step) {
        this.goOn(reached, inputs, step.command);
        checked = -1;
      } else return undefined;
    }
    return this.lemmas.map(({ cube }) => clauseOf(steps.system, cube));
  }

  /** The sample steps into a lemma, which is therefore wrong. */
  private goOn(sample: FlatState, inputs: ReadonlyMap<number, FlatTerm>, command: FlatCommand): void {
    const from = sample.slice();
    for (const [slot, value] of inputs) from[slot] = valueIn(sample, value);
    for (const { state } of this.walker.walk(successor(from, command), WALK_LENGTH)) this.samples.states.push(state);
    const dropped = new Set<Lemma | undefined>();
    for (const lemma of this.lemmas) {
      if (dropped.has(lemma.parent) || this.samples.find(lemma.cube)) dropped.add(lemma);
    }
    for (const lemma of dropped) if (lemma) this.steps.retire(lemma.flag);
    this.lemmas = this.lemmas.filter((lemma) => !dropped.has(lemma));
  }

  /** A cube that has the state and implies the conditions, if the inputs have the values of the given terms. */
  private around(state: FlatState, conditions: readonly FlatTerm[]): { cube: Cube; inputs: Map<number, FlatTerm> } {
    const { system, algebra } = this.steps;
    const { terms, listed } = system;
    let literals = conditions.flatMap((condition) => this.implicant(state, algebra.normal(condition)));
    const inputs = new Map<number, FlatTerm>();
    for (const input of system.inputs.filter((slot) => slotsRead(literals).includes(slot))) {
      const bounds = boundsOf(input, literals).filter(
        (bound) => !slotsRead([bound]).some((slot) => system.inputs.includes(slot)),
      );
      const near = bounds.flatMap((bound) =>
        [0, 1, -1].map((offset) => terms.binary("+", bound, terms.constant(offset))),
      );
      for (const value of [...near, terms.constant(state[input])]) {
        const instances = literals.map((literal) => algebra.substituted(literal, new Map([[input, value]])));
        if (!instances.every((instance) => valueIn(state, instance))) continue;
        literals = instances;
        inputs.set(input, value);
        break;
      }
    }
    const cube = literals.flatMap((literal) => {
      const slots = slotsRead([literal]);
      return slots.every((slot) => listed.has(slot))
        ? slots.flatMap((slot) => otherValues(system, slot, state))
        : literal;
    });
    return { cube: [...new Set(cube)], inputs };
  }

  /** Comparisons without cases that are true in the state, and that give the condition the value that it has there. */
  private implicant(state: FlatState, condition: FlatTerm): FlatTerm[] {
    const { algebra, system } = this.steps;
    const { terms } = system;
    checkpoint();
    if (condition.kind === "binary" && isTruth(condition.left) && isTruth(condition.right)) {
      const { operator, left, right } = condition;
      const isDecisive = (part: FlatTerm): boolean => operator === (valueIn(state, part) ? "||" : "&&");
      const decisive = [left, right].find(isDecisive);
      return (decisive ? [decisive] : [left, right]).flatMap((part) => this.implicant(state, part));
    }
    const choice = partsOf([condition]).find((part) => part.kind === "conditional");
    if (!choice) return [valueIn(state, condition) ? terms.truth(condition) : terms.not(condition)];
    const taken = valueIn(state, choice.condition) ? choice.whenTrue : choice.whenFalse;
    const decided = algebra.normal(terms.rewrite(condition, (part) => (part === choice ? taken : undefined)));
    return [...this.implicant(state, choice.condition), ...this.implicant(state, decided)];
  }

  /** Drops the largest literals first. */
  private widened(cube: Cube): Cube {
    let kept = cube;
    for (const literal of cube.toSorted((a, b) => partsOf([b]).length - partsOf([a]).length)) {
      const others = kept.filter((other) => other !== literal);
      if (!this.samples.find(others)) kept = others;
    }
    return kept;
  }
}
