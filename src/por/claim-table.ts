import { entry } from "../base/memo";
import { asComparison, negated } from "../ir/comparison";
import { keepsControl } from "../ir/control-flow";
import type { Expression } from "../ir/expression";
import { keyOf } from "../ir/key";
import type { Model, ProcessType } from "../ir/model";
import { executableAt, type Passes } from "../ir/offers";
import { operands } from "../ir/traverse";
import { mayFailIn } from "./failures";

const MAX_ATOMS = 8;
/** Sets of states are the bits of an integer. */
const MAX_STATES = 30;

/** A claim as a Büchi automaton over the truth values of its atoms. */
export interface ClaimTable {
  /** For each letter and state, the set of successors. */
  readonly letters: readonly (readonly number[])[];
  readonly accepting: number;
  readonly start: number;
}

/** The truth of a condition that has no `!`, `&&` or `||` at its top; undefined for a run-time error. */
type Letter = (test: Expression) => boolean | undefined;

function evaluate(expression: Expression, letter: Letter): boolean | undefined {
  if (expression.kind === "constant") return expression.value !== 0;
  if (expression.kind === "unary" && expression.operator === "!") {
    const truth = evaluate(expression.operand, letter);
    return truth === undefined ? undefined : !truth;
  }
  if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
    const [left, right] = operands(expression).map((operand) => evaluate(operand, letter));
    return left === (expression.operator === "&&") ? right : left;
  }
  return letter(expression);
}

/**
 * A comparison and its negation are one atom, and that it fails is another. Atoms count as independent, which only
 * adds letters.
 */
function letterOf(mayFail: (test: Expression) => boolean, isTrue: (atom: string) => boolean): Letter {
  return (test) => {
    const { left, right, orders } = asComparison(test);
    const canonical = Math.min(orders, negated(orders));
    const truth = isTrue(`${keyOf(left)} ${canonical} ${keyOf(right)}`) === (canonical === orders);
    return mayFail(test) && isTrue(`${keyOf(left)} fails ${keyOf(right)}`) ? undefined : truth;
  };
}

/** Where one step can end, a failure counting as the claim's end. Undefined if it blocks or loops inside. */
function stepTargets(claim: ProcessType, from: number, letter: Letter): number[] | undefined {
  const targets: number[] = [];
  const visited = new Set([from]);
  const passes: Passes = ({ action }) => action.kind !== "guard" || evaluate(action.condition, letter) !== false;
  for (const location of visited) {
    const taken = executableAt(claim.locations[location], passes);
    if (location !== from && (taken.length === 0 || claim.locations[location].accept)) return undefined;
    for (const transition of taken) {
      const { action, target } = transition;
      if ("condition" in action && !evaluate(action.condition, letter)) targets.push(claim.final);
      else if (!keepsControl(claim, transition) || target === claim.final) targets.push(target);
      else if (visited.has(target)) return undefined;
      else visited.add(target);
    }
  }
  return targets;
}

/** Undefined for a claim that is too large, or does more than test, assert and print. */
export function tabulateClaim(model: Model, claim: ProcessType): ClaimTable | undefined {
  const fallible = new Map<Expression, boolean>();
  const mayFail = (test: Expression): boolean => entry(fallible, test, () => mayFailIn(model, test));
  const atoms: string[] = [];
  const collect = letterOf(mayFail, (atom) => atoms.includes(atom) || atoms.push(atom) > 0);
  for (const { action } of claim.transitions) {
    if (action.kind === "print" && !action.values.some(mayFail)) continue;
    if (action.kind !== "guard" && action.kind !== "assert") return undefined;
    evaluate(action.condition, collect);
    if (atoms.length > MAX_ATOMS) return undefined;
  }
  // A local's initial value would remember the first state, which the atoms do not show.
  if (claim.locals.variables.length > 0) return undefined;
  const letters = Array.from({ length: 2 ** atoms.length }, (): number[] => []);
  const states = [claim.start];
  for (const from of states) {
    for (const [bits, rows] of letters.entries()) {
      const letter = letterOf(mayFail, (atom) => ((bits >> atoms.indexOf(atom)) & 1) === 1);
      const targets = from === claim.final ? [from] : stepTargets(claim, from, letter);
      if (!targets) return undefined;
      for (const target of targets) if (!states.includes(target)) states.push(target);
      if (states.length > MAX_STATES) return undefined;
      rows.push(targets.reduce((set, target) => set | (1 << states.indexOf(target)), 0));
    }
  }
  const isAccepting = (location: number): boolean => location === claim.final || claim.locations[location].accept;
  const accepting = states.reduce((set, location, state) => (isAccepting(location) ? set | (1 << state) : set), 0);
  return { letters, accepting, start: 0 };
}
