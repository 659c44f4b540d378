import { entry } from "../base/memo";
import type { Run } from "../compile/stepper/types";
import { operandsOf, type Subformula } from "../engines/ctl/normal-form";
import { mainReason, type PathFormula, type Reasons, type Stage } from "../engines/ctl/reasons";
import { type Condition, combined, negation, truth, truthOf } from "../ir/net";
import type { Markings } from "./markings";
import { findPath, type Path, type PathAutomaton, STUTTER, type Truth } from "./path-search";
import { runOf } from "./questions";
import type { Firings, StateEquation } from "./state-equation";
import { type Guide, guideTo, type Strategy, strategyFor } from "./strategies";

/** One try at a formula. */
export interface Attempt {
  readonly markings: Markings;
  readonly equation: StateEquation;
  readonly strategy: Strategy;
  readonly number: number;
  readonly work: number;
  /** The part of a search's work that each search inside it may take. */
  readonly innerShare: number;
}

/** A path that bears out a subformula from one of its markings on. */
interface Witness {
  readonly path: Path;
  readonly index: number;
}

/** What a subformula needs of the marking itself. */
function necessary(subformula: Subformula, atoms: readonly Condition[]): Condition {
  const of = (part: Subformula): Condition => necessary(part, atoms);
  switch (subformula.kind) {
    case "constant":
      return truth(subformula.value);
    case "atom":
      return subformula.value ? atoms[subformula.index] : negation(atoms[subformula.index]);
    case "and":
    case "or":
      return combined(subformula.kind === "and" ? "all" : "any", [of(subformula.left), of(subformula.right)]);
    case "EG":
      return of(subformula.along);
    case "EU":
      return subformula.along ? combined("any", [of(subformula.along), of(subformula.goal)]) : truth(true);
    case "EX":
      return truth(true);
    case "not": {
      const { operand } = subformula;
      return operand.kind === "EU" ? negation(sufficient(operand.goal, atoms)) : truth(true);
    }
  }
}

function sufficient(subformula: Subformula, atoms: readonly Condition[]): Condition {
  if (subformula.kind === "constant" || subformula.kind === "atom") return necessary(subformula, atoms);
  if (subformula.kind === "EU") return sufficient(subformula.goal, atoms);
  if (subformula.kind === "not") return negation(necessary(subformula.operand, atoms));
  if (subformula.kind !== "and" && subformula.kind !== "or") return truth(false);
  const parts = [subformula.left, subformula.right].map((part) => sufficient(part, atoms));
  return combined(subformula.kind === "and" ? "all" : "any", parts);
}

/**
 * Decides CTL in one marking from those markings alone that the answer needs (Vergauwen and Lewi, "A linear local model
 * checking algorithm for CTL", 1993), in Kleene's three values: a search that runs out of work leaves its subformula
 * unknown there. A subformula is true only by a path, and false only by a complete search or the state equation.
 */
export class LocalCtl {
  private readonly known = new Map<Subformula, Map<number, Witness | false | undefined>>();
  private readonly automata = new Map<Subformula, PathAutomaton>();
  private readonly goals = new Map<Subformula, Condition>();
  private readonly tests: readonly Guide[];
  /** What the next search may take. */
  private allowance: number;

  constructor(
    private readonly atoms: readonly Condition[],
    private readonly attempt: Attempt,
  ) {
    this.tests = atoms.map(guideTo);
    this.allowance = attempt.work;
  }

  holds(subformula: Subformula, marking: number): Truth {
    switch (subformula.kind) {
      case "constant":
        return subformula.value;
      case "atom": {
        const { distance, work } = this.tests[subformula.index];
        this.attempt.markings.spend(work);
        return (distance(this.attempt.markings.at(marking)) === 0) === subformula.value;
      }
      case "not": {
        const value = this.holds(subformula.operand, marking);
        return value === undefined ? undefined : !value;
      }
      case "and":
      case "or": {
        const decisive = subformula.kind === "or";
        const [first, second] = operandsOf(subformula);
        const one = this.holds(first, marking);
        const other = one === decisive ? one : this.holds(second, marking);
        return other === decisive || one === other ? other : undefined;
      }
      default: {
        const known = this.knownOf(subformula);
        if (!known.has(marking)) this.search(subformula, marking);
        const found = known.get(marking);
        return found && true;
      }
    }
  }

  /** For a subformula that holds at the start. */
  evidence(subformula: Subformula): Reasons & { readonly run: Run } {
    let [transitions, marking]: [number[], number] = [[], 0];
    const stages: Stage[] = [];
    const holdsAtEnd = (part: Subformula): boolean => this.holds(part, marking) === true;
    let current = mainReason(subformula, holdsAtEnd);
    for (; current && current.kind !== "not"; current = mainReason(current.goal, holdsAtEnd)) {
      const { path, index } = this.knownOf(current).get(marking) as Witness;
      const { length } = transitions;
      transitions = transitions.concat(path.transitions.slice(index));
      if (current.kind === "EG") {
        const cycleStart = (path.cycleStart ?? 0) - index;
        const run = runOf(transitions, length + cycleStart);
        stages.push({ subformula: current, moves: cycleStart > 0 });
        return { stages, stops: run.cycleStart === run.choices.length, run };
      }
      stages.push({ subformula: current, moves: (path.transitions[index] ?? STUTTER) !== STUTTER });
      marking = path.markings[path.markings.length - 1];
    }
    return { stages, remainder: current, run: runOf(transitions) };
  }

  private knownOf(subformula: Subformula): Map<number, Witness | false | undefined> {
    return entry(this.known, subformula, () => new Map());
  }

  private search(subformula: PathFormula, marking: number): void {
    const { markings, strategy, innerShare } = this.attempt;
    const { allowance } = this;
    const known = this.knownOf(subformula);
    const automaton = entry(this.automata, subformula, () => this.automatonFor(subformula));
    // One step has so few ways that what follows it can have nearly all the work.
    this.allowance = allowance * (subformula.kind === "EX" ? Math.sqrt(innerShare) : innerShare);
    const look = (order: Strategy): Path | number[] | undefined =>
      findPath(markings, automaton, marking, order, markings.work + Math.max(allowance, LEAST_WORK));
    let found = look(strategy);
    if (!found && subformula.kind === "EU") {
      const firings = this.firingsTo(subformula.goal, marking, Math.max(allowance, LEAST_WORK));
      found = firings === "none" ? [] : firings && look(strategyFor(markings, this.attempt.number, firings));
    }
    this.allowance = allowance;
    known.set(marking, Array.isArray(found) ? false : undefined);
    if (Array.isArray(found)) for (const passed of subformula.kind === "EX" ? [] : found) known.set(passed, false);
    else if (found) {
      const last = subformula.kind === "EX" ? 0 : (found.cycleStart ?? found.transitions.length);
      for (let index = 0; index <= last; index++) known.set(found.markings[index], { path: found, index });
    }
  }

  private firingsTo(subformula: Subformula, marking: number, work: number): Firings | "none" | undefined {
    const { equation, markings } = this.attempt;
    const goal = this.goalOf(subformula);
    if (truthOf(goal)) return undefined;
    const before = equation.work;
    const solution = equation.solve(goal, work, markings.at(marking));
    markings.spend(equation.work - before);
    return solution;
  }

  private goalOf(subformula: Subformula): Condition {
    return entry(this.goals, subformula, () => necessary(subformula, this.atoms));
  }

  private automatonFor(subformula: PathFormula): PathAutomaton {
    const known = this.knownOf(subformula);
    const meets =
      (part: Subformula | undefined) =>
      (marking: number): Truth =>
        part ? this.holds(part, marking) : true;
    const goesOn =
      (along: Subformula | undefined) =>
      (marking: number): Truth =>
        known.get(marking) !== false && meets(along)(marking);
    if (subformula.kind === "EG") {
      return {
        initial: 0,
        isWeak: true,
        states: [{ kind: "accepting", edges: [{ test: goesOn(subformula.along), target: 0 }] }],
      };
    }
    const guide = guideTo(this.goalOf(subformula.goal));
    const arrival = { test: meets(subformula.goal), target: 0 };
    const states: PathAutomaton["states"] = [
      { kind: "final", edges: [] },
      {
        kind: "plain",
        guide,
        edges: subformula.kind === "EX" ? [arrival] : [arrival, { test: goesOn(subformula.along), target: 1 }],
      },
      { kind: "plain", edges: [{ test: () => true, target: 1 }] },
    ];
    return { initial: subformula.kind === "EX" ? 2 : 1, isWeak: true, states };
  }
}

/** Enough for a search to see that a marking is dead, or to look at its successors. */
const LEAST_WORK = 20_000;
