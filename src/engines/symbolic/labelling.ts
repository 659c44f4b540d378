import { entry } from "../../base/memo";
import type { Run } from "../../compile/stepper/types";
import type { Observation } from "../../system/flat/flat-system";
import { operandsOf, type Subformula } from "../ctl/normal-form";
import { mainReason, type Reasons, type Stage } from "../ctl/reasons";
import { type Diagram, EMPTY } from "./diagrams/forest";
import { Region } from "./diagrams/region";
import { FairCycles, type Obligation } from "./fair-cycles";
import { advance, extend, runOf } from "./paths";
import { type Moves, Product, type Visit } from "./product";
import type { Structure } from "./structure";

const GOALS_BEFORE_HOME = 4;

/**
 * The states in which subformulas hold, by backward fixpoints (Burch and others, "Symbolic model checking: 10^20 states
 * and beyond", 1992). Where an atom is a run-time error the logic has three values, as in the explicit engine: a
 * subformula has the states where it surely holds, and those where it possibly does. Sets are of a product with the
 * trivial automaton, and have no inner state unless they say so.
 */
export class Labelling {
  /** The states in which the atoms have no value. */
  readonly faulty: Diagram;
  private readonly product: Product;
  private readonly stored: Diagram;
  private readonly inner: Diagram;
  private readonly moves: Moves;
  private readonly cycles: FairCycles;
  private readonly firstWork: number;
  private home: Diagram | undefined;
  /** How many goals have been sought among all states. */
  private goals = 0;
  private readonly sure = new Map<Subformula, Diagram>();
  private readonly possible: Map<Subformula, Diagram>;
  private readonly sureAtStart = new Map<Subformula, boolean>();
  private readonly possibleAtStart: Map<Subformula, boolean>;

  constructor(
    private readonly structure: Structure,
    obligations: readonly Obligation[],
    private readonly atoms: readonly Observation[],
  ) {
    const { space, stored, inner, moves, stopped } = structure;
    this.product = new Product(space);
    this.firstWork = space.work;
    this.stored = this.product.join([stored]);
    this.inner = this.product.join([inner]);
    this.moves = { ...moves, repeated: stopped };
    this.cycles = new FairCycles(this.product, obligations, stored);
    this.faulty = this.product.join([space.where(space.system.terms.any(atoms.map(({ fails }) => fails)), stored)]);
    this.possible = this.faulty === EMPTY ? this.sure : new Map();
    this.possibleAtStart = this.faulty === EMPTY ? this.sureAtStart : new Map();
  }

  holdsAtStart(subformula: Subformula): boolean {
    return this.decide(subformula, true);
  }

  /** For a subformula that holds at the start. */
  evidence(subformula: Subformula): Reasons & { readonly run: Run } {
    const { product, moves } = this;
    const path = [this.start()];
    const stages: Stage[] = [];
    const holdsAtEnd = (part: Subformula): boolean =>
      stages.length === 0
        ? this.sureAtStart.get(part) === true
        : product.has(this.label(part, true), path[path.length - 1]);
    let current = mainReason(subformula, holdsAtEnd);
    for (; current && current.kind !== "not"; current = mainReason(current.goal, holdsAtEnd)) {
      const { length } = path;
      if (current.kind === "EG") {
        const within = this.ahead(path[length - 1], this.label(current.along, true));
        const from = product.setOf(path[length - 1]);
        const lasso = this.cycles.lasso(from, moves, within, this.cycles.hullOf(within, moves));
        const run = runOf([...path, ...lasso.path.slice(1)], length - 1 + lasso.cycleStart);
        stages.push({ subformula: current, moves: lasso.cycleStart > 0 });
        return { stages, stops: run.cycleStart === run.choices.length, run };
      }
      const goal = this.label(current.goal, true);
      if (current.kind === "EX") advance(product, path, moves, this.approach(goal));
      extend(product, path, moves, goal, this.withInner(current.kind === "EX" ? goal : this.passable(current, true)));
      stages.push({ subformula: current, moves: path.slice(length).some(({ command }) => command) });
    }
    return { stages, remainder: current, run: runOf(path) };
  }

  runTo(goal: Diagram): Run {
    const path = [this.start()];
    extend(this.product, path, this.moves, goal, this.withInner(this.stored));
    return runOf(path);
  }

  private start(): Visit {
    return { location: 0, state: this.structure.space.system.initial[0] };
  }

  /** In the initial state, one operand often settles a connective, and a search forwards sees fewer states. */
  private decide(subformula: Subformula, surely: boolean): boolean {
    const { product } = this;
    return entry(surely ? this.sureAtStart : this.possibleAtStart, subformula, () => {
      if (subformula.kind === "not") return !this.decide(subformula.operand, !surely);
      if (subformula.kind === "and" || subformula.kind === "or") {
        const holds = (part: Subformula): boolean => this.decide(part, surely);
        return subformula.kind === "and" ? operandsOf(subformula).every(holds) : operandsOf(subformula).some(holds);
      }
      if (subformula.kind === "EG")
        return this.cycles.hullOf(this.ahead(this.start(), this.label(subformula.along, surely)), this.moves) !== EMPTY;
      if (subformula.kind !== "EU") return product.has(this.label(subformula, surely), this.start());
      const goal = this.label(subformula.goal, surely);
      if (goal === EMPTY || product.has(goal, this.start())) return goal !== EMPTY;
      const reached = this.ahead(this.start(), this.passable(subformula, surely));
      return product.space.forest.intersection(reached, goal) !== EMPTY;
    });
  }

  /** The states, inner ones too, that paths within the set lead to. */
  private ahead(visit: Visit, set: Diagram): Diagram {
    const { product } = this;
    const within = this.withInner(set);
    if (set === this.stored && product.space.system.initial.every((state) => state === visit.state)) return within;
    return product.has(set, visit) ? product.closure("forward", this.moves, product.setOf(visit), within) : EMPTY;
  }

  private passable({ along, goal }: Subformula & { kind: "EU" }, surely: boolean): Diagram {
    if (!along) return this.stored;
    return this.product.space.forest.union(this.label(along, surely), this.label(goal, surely));
  }

  private label(subformula: Subformula, surely: boolean): Diagram {
    const known = surely ? this.sure : this.possible;
    let set = known.get(subformula);
    if (set === undefined) {
      const compute = this.operation(subformula, surely);
      const region = new Region(this.structure.space.forest);
      [set] = region.tidy([compute()]);
      known.set(subformula, set);
    }
    return set;
  }

  /** Labels the operands, which must outlast the garbage that the operation leaves. */
  private operation(subformula: Subformula, surely: boolean): () => Diagram {
    const { product, stored, moves, faulty } = this;
    const { space } = product;
    const { forest } = space;
    switch (subformula.kind) {
      case "constant":
        return () => (subformula.value ? stored : EMPTY);
      case "atom": {
        const { value } = this.atoms[subformula.index];
        const condition = subformula.value ? value : space.system.terms.not(value);
        const set = product.map(stored, (part) => space.where(condition, part));
        return () => (surely ? forest.difference(set, faulty) : forest.union(set, faulty));
      }
      case "not": {
        const operand = this.label(subformula.operand, !surely);
        return () => forest.difference(stored, operand);
      }
      case "and":
      case "or": {
        const [first, second] = operandsOf(subformula);
        const left = this.label(first, surely);
        const right = left === (subformula.kind === "and" ? EMPTY : stored) ? left : this.label(second, surely);
        return () => (subformula.kind === "and" ? forest.intersection(left, right) : forest.union(left, right));
      }
      case "EX": {
        const goal = this.label(subformula.goal, surely);
        return () => product.step("backward", moves, this.approach(goal), stored);
      }
      case "EU": {
        const goal = this.label(subformula.goal, surely);
        const within = goal === EMPTY || goal === stored ? goal : this.passable(subformula, surely);
        if (within === stored && goal !== stored && forest.intersection(goal, this.homeStates()) !== EMPTY)
          return () => stored;
        return () => this.leadingTo(goal, this.withInner(within));
      }
      case "EG": {
        const within = this.withInner(this.label(subformula.along, surely));
        return () => this.leadingTo(this.cycles.hullOf(within, moves), within);
      }
    }
  }

  /**
   * The states that every state leads to, if there are any and they have been found. One closure then answers for any
   * number of goals, as liveness has. The search for them gets as much work as the goals so far have taken.
   */
  private homeStates(): Diagram {
    const { product, stored } = this;
    const { forest } = product.space;
    this.goals++;
    if (this.home !== undefined || this.goals < GOALS_BEFORE_HOME || this.goals & (this.goals - 1))
      return this.home ?? EMPTY;
    this.home = forest.within(forest.work - this.firstWork, () => {
      for (let visit = this.start(); ; ) {
        const ahead = forest.intersection(this.ahead(visit, stored), stored);
        const beyond = forest.difference(ahead, this.leadingTo(product.setOf(visit), this.withInner(ahead)));
        if (beyond === EMPTY) return this.leadingTo(ahead, this.withInner(stored)) === stored ? ahead : EMPTY;
        visit = product.pick(beyond);
      }
    });
    return this.home ?? EMPTY;
  }

  private withInner(set: Diagram): Diagram {
    return this.product.space.forest.union(set, this.inner);
  }

  /** The goal, and the inner states from which the step can end in it. */
  private approach(goal: Diagram): Diagram {
    return this.product.closure("backward", this.moves, goal, this.withInner(goal));
  }

  private leadingTo(goal: Diagram, within: Diagram): Diagram {
    const { product } = this;
    return product.space.forest.intersection(product.closure("backward", this.moves, goal, within), this.stored);
  }
}
