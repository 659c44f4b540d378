/** After Bønneland and others, "Simplification of CTL formulae for efficient model checking of Petri nets", 2018. */

import type { CtlFormula, LtlFormula } from "../ir/formula";
import {
  type Condition,
  combined,
  conditionKey,
  deadness,
  distanceTo,
  NET_CHECKS,
  type Net,
  negation,
  sumsIn,
  truth,
  truthOf,
} from "../ir/net";
import { type NetAtom, type Question, stateCondition } from "./questions";
import type { StateEquation } from "./state-equation";

interface Formula {
  readonly kind: (LtlFormula | CtlFormula)["kind"];
  readonly index?: number;
  readonly operand?: Formula;
  readonly left?: Formula;
  readonly right?: Formula;
}

/** With less than this it is not worth beginning. */
const WORK_PER_COMPARISON = 200;
const TERMINATION_WORK = 10_000_000;
const EVENTUAL: ReadonlySet<string> = new Set(["EF", "AF", "eventually"]);
const LASTING: ReadonlySet<string> = new Set(["AG", "EG", "always"]);
const EVENTUAL_OF: Readonly<Record<string, Formula["kind"] | undefined>> = { EU: "EF", AU: "AF", until: "eventually" };
const KEEPS_CONSTANTS: ReadonlySet<string> = new Set([...EVENTUAL, ...LASTING, "EX", "AX", "next"]);

const constant = (value: boolean): Formula => ({ kind: value ? "true" : "false" });
const constantOf = ({ kind }: Formula): boolean | undefined =>
  kind === "true" || kind === "false" ? kind === "true" : undefined;

/** Where a search for some later marking with this truth of the formula follows, a further such search adds nothing. */
function sought(formula: Formula, value: boolean): Formula {
  const { kind, operand, left, right } = formula;
  if (kind === "not" && operand) return { kind, operand: sought(operand, !value) };
  if (operand && (value ? EVENTUAL : LASTING).has(kind)) return sought(operand, value);
  if (right && value && EVENTUAL_OF[kind]) return sought(right, value);
  if (left && right && kind === (value ? "or" : "and"))
    return { kind, left: sought(left, value), right: sought(right, value) };
  return formula;
}

/** Each rule is also true of a single path, so a run that refutes the result refutes the formula once it is a lasso. */
function folded(formula: Formula, known: (part: Formula) => boolean | undefined): Formula {
  const fixed = known(formula);
  if (fixed !== undefined) return constant(fixed);
  const { kind } = formula;
  const [operand, left, right] = [formula.operand, formula.left, formula.right].map(
    (part) => part && folded(part, known),
  );
  if (operand) {
    const value = constantOf(operand);
    if (value !== undefined && (kind === "not" || KEEPS_CONSTANTS.has(kind)))
      return constant(value !== (kind === "not"));
    if (kind === "EF" || kind === "eventually") return { kind, operand: sought(operand, true) };
    return { kind, operand: kind === "AG" || kind === "always" ? sought(operand, false) : operand };
  }
  if (!left || !right) return formula;
  const [first, second, eventual] = [constantOf(left), constantOf(right), EVENTUAL_OF[kind]];
  if (kind === "and" || kind === "or") {
    if (first !== undefined) return first === (kind === "or") ? left : right;
    if (second !== undefined) return second === (kind === "or") ? right : left;
  }
  if (eventual && (second !== undefined || first === false)) return right;
  return eventual && first ? folded({ kind: eventual, operand: right }, known) : { kind, left, right };
}

/** In a marking that repeats for ever, the operators about the future change nothing. */
function atEnd(formula: Formula): Formula {
  const { kind, operand, left, right } = formula;
  if (operand) return KEEPS_CONSTANTS.has(kind) ? atEnd(operand) : { kind, operand: atEnd(operand) };
  if (!left || !right) return formula;
  return EVENTUAL_OF[kind] ? atEnd(right) : { kind, left: atEnd(left), right: atEnd(right) };
}

function atomsIn({ index, operand, left, right }: Formula, found = new Set<number>()): Set<number> {
  if (index !== undefined) found.add(index);
  for (const part of [operand, left, right]) if (part) atomsIn(part, found);
  return found;
}

/** Replaces the subformulas whose truth is known. Atoms keep their numbers. */
function withKnown(question: Question, known: (part: LtlFormula | CtlFormula) => boolean | undefined): Question {
  const formula = folded(question.formula, (part) => known(part as LtlFormula | CtlFormula));
  const used = atomsIn(formula);
  const atoms = question.atoms.map((atom, index) =>
    used.has(index) ? atom : { text: atom.text, condition: truth(false) },
  );
  // No rule brings in an operator of the other logic.
  return { ...question, formula, atoms, isSimplified: true } as Question;
}

/** Replaces each part of a question that the state equation shows to be the same in all reachable markings. */
export class Simplifier {
  /** The conditions that it has settled, or found that it cannot. */
  private readonly settled = new Map<string, boolean | undefined>();
  private lastWork = 0;
  /** If every run ends in such a marking. */
  private readonly end: Condition | undefined;

  constructor(
    private readonly net: Net,
    private readonly bounds: readonly number[],
    private readonly equation: StateEquation,
  ) {
    this.end = equation.terminates(TERMINATION_WORK) ? deadness(net) : undefined;
  }

  /** Among the transitions that a question wants to fire. */
  deadTransition({ atoms }: Question, wasEnabled: Uint8Array, work: number): NetAtom | undefined {
    this.lastWork = this.equation.work + work;
    return atoms.find(
      ({ cases, condition }) => cases?.every((id) => !wasEnabled[id]) && truthOf(this.condition(condition)) === false,
    );
  }

  simplify(question: Question, wasEnabled: Uint8Array, work: number): Question {
    this.lastWork = this.equation.work + work;
    const atoms = question.atoms.map((atom) =>
      atom.cases ? atom : { ...atom, condition: this.condition(atom.condition) },
    );
    return withKnown({ ...question, atoms }, (part) => {
      if (question.check === "quasi-live" && part.kind === "EF" && part.operand.kind === "atom")
        return atoms[part.operand.index].cases?.some((id) => wasEnabled[id]) || undefined;
      const condition = part.kind === "atom" && atoms[part.index].cases ? undefined : stateCondition(part, atoms);
      if (condition) return truthOf(condition) ?? this.fixedTruth(condition);
      // A net's own checks are refuted by the very run that this would spare.
      return NET_CHECKS.includes(question.check) ? undefined : this.finalTruth(part, atoms);
    });
  }

  /** Where every run ends, what is true at each end comes true at last, and what is false at each does not last. */
  private finalTruth(formula: Formula, atoms: readonly NetAtom[]): boolean | undefined {
    const value = EVENTUAL.has(formula.kind);
    const last =
      this.end && (value || LASTING.has(formula.kind)) && stateCondition(atEnd(formula) as LtlFormula, atoms);
    if (!last || !this.end) return undefined;
    return this.fixedTruth(combined("all", [this.end, value ? negation(last) : last])) === false ? value : undefined;
  }

  private condition(whole: Condition): Condition {
    const value =
      truthOf(whole) ?? (whole.kind === "atLeast" ? this.boundedTruth(whole) : undefined) ?? this.fixedTruth(whole);
    if (value !== undefined) return truth(value);
    if (whole.kind === "atLeast") return whole;
    const parts = whole.parts.map((part) => this.condition(part));
    return parts.every((part, index) => part === whole.parts[index]) ? whole : combined(whole.kind, parts);
  }

  private boundedTruth({ sum, least }: Condition & { kind: "atLeast" }): boolean | undefined {
    const extreme = (sign: number): number =>
      [...sum].reduce((total, [place, weight]) => (sign * weight > 0 ? total + weight * this.bounds[place] : total), 0);
    return extreme(1) < least ? false : extreme(-1) >= least ? true : undefined;
  }

  /** It can only be what it is at the start. One condition gets at most half of the work that is left. */
  private fixedTruth(condition: Condition): boolean | undefined {
    const work = (this.lastWork - this.equation.work) / 2;
    if (this.equation.isTooLarge || work < WORK_PER_COMPARISON * sumsIn(condition).length) return undefined;
    const key = conditionKey(condition);
    if (this.settled.has(key)) return this.settled.get(key);
    const value = distanceTo(condition)(this.net.initial) === 0;
    const solution = this.equation.solve(value ? negation(condition) : condition, work);
    if (solution !== undefined) this.settled.set(key, solution === "none" ? value : undefined);
    return this.settled.get(key);
  }
}
