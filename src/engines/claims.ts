import type { Span } from "../base/span";
import { type BinaryOperator, constant, type Expression, isLast } from "../ir/expression";
import type { LtlFormula } from "../ir/formula";
import type { Location, Model, ProcessType, Transition } from "../ir/model";
import { operands, processExpressions } from "../ir/traverse";
import { splitAssumptions } from "../ltl2ba/assumptions";
import { type BuchiAutomaton, type Cube, isAcceptingSink } from "../ltl2ba/automaton";
import { translate } from "../ltl2ba/translate";
import { mayFailIn } from "../por/failures";
import type { LtlCheck, NeverCheck } from "./check";
import { type CheckResult, unsearched } from "./result";

export function not(operand: Expression): Expression {
  return { kind: "unary", operator: "!", operand };
}

/** Balanced, so that a long list does not make a deep tree. */
function joined(operator: BinaryOperator & ("&&" | "||"), parts: readonly Expression[]): Expression {
  if (parts.length <= 1) return parts[0] ?? constant(Number(operator === "&&"));
  const half = parts.length >> 1;
  return {
    kind: "binary",
    operator,
    left: joined(operator, parts.slice(0, half)),
    right: joined(operator, parts.slice(half)),
  };
}

/** The formula as an expression, if it has no temporal operator. */
export function propositionOf(formula: LtlFormula, atoms: readonly Expression[]): Expression | undefined {
  switch (formula.kind) {
    case "true":
    case "false":
      return constant(Number(formula.kind === "true"));
    case "atom":
      return atoms[formula.index];
    case "not": {
      const operand = propositionOf(formula.operand, atoms);
      return operand && not(operand);
    }
    case "and":
    case "or":
    case "implies":
    case "iff": {
      const [left, right] = [propositionOf(formula.left, atoms), propositionOf(formula.right, atoms)];
      if (!left || !right) return undefined;
      if (formula.kind === "iff") return { kind: "binary", operator: "==", left: not(left), right: not(right) };
      return joined(formula.kind === "and" ? "&&" : "||", [formula.kind === "implies" ? not(left) : left, right]);
    }
    default:
      return undefined;
  }
}

/** The truth of a condition, if its constants alone decide it. */
function fixedTruth(condition: Expression): boolean | undefined {
  if (condition.kind === "constant") return condition.value !== 0;
  if (condition.kind === "unary" && condition.operator === "!") {
    const truth = fixedTruth(condition.operand);
    return truth === undefined ? undefined : !truth;
  }
  if (condition.kind !== "binary" || (condition.operator !== "&&" && condition.operator !== "||")) return undefined;
  const decisive = condition.operator === "||";
  const sides = [condition.left, condition.right].map(fixedTruth);
  if (sides.includes(decisive)) return decisive;
  return sides.includes(undefined) ? undefined : !decisive;
}

/**
 * The propositional premises `p` of the parts `[] (p -> ...)` of a formula. One that its constants make false is left
 * out: macros that quantify over processes switch parts off with the likes of `1 != 1`.
 */
export function premisesOf(formula: LtlFormula, atoms: readonly Expression[], always = false): Expression[] {
  if (formula.kind === "always") return premisesOf(formula.operand, atoms, true);
  if (formula.kind === "and") return [formula.left, formula.right].flatMap((part) => premisesOf(part, atoms, always));
  const premise = always && formula.kind === "implies" ? propositionOf(formula.left, atoms) : undefined;
  return premise && fixedTruth(premise) !== false ? [premise] : [];
}

/**
 * An automaton as a never claim. An accepting sink becomes the claim's end, which needs no cycle to be found,
 * unless there are assumptions, which the rest of the run must meet too.
 */
export function claimOf(
  automaton: BuchiAutomaton,
  atoms: readonly Expression[],
  span: Span,
  hasAssumptions = false,
): ProcessType {
  const { states } = automaton;
  const sink = hasAssumptions ? -1 : states.findIndex((_, state) => isAcceptingSink(automaton, state));
  const final = sink >= 0 ? sink : states.length;
  const transitions: Transition[] = [];
  const cubeOf = ({ positive, negative }: Cube): Expression =>
    joined("&&", [...positive.map((atom) => atoms[atom]), ...negative.map((atom) => not(atoms[atom]))]);
  const locations = Array.from({ length: Math.max(states.length, final + 1) }, (_, at): Location => {
    const edges = at === final ? [] : states[at].edges;
    // Depth-first search tries these in order, so those that lead towards a violation come first.
    const urgency = (target: number): number => (target === final ? 2 : Number(states[target].accepting));
    const level = edges
      .toSorted((a, b) => urgency(b.target) - urgency(a.target))
      .map(({ guard, target }): Transition => {
        const action = { kind: "guard", condition: joined("||", guard.map(cubeOf)) } as const;
        const transition = { id: transitions.length, action, target, isElse: false, atomic: false, span, text: "" };
        transitions.push(transition);
        return transition;
      });
    const accept = at !== final && states[at].accepting;
    return { span, labels: [], validEnd: true, accept, progress: false, insideDStep: false, levels: [level] };
  });
  const locals = { variables: [], channels: [], initializers: [] };
  return {
    name: "claim",
    span,
    locals,
    parameters: [],
    deterministic: false,
    locations,
    transitions,
    start: automaton.initial,
    final,
  };
}

/** The claim that accepts the runs which violate the check, or the check's result if its formula is too large. */
export function claimFor(check: LtlCheck | NeverCheck, hasAssumptions = false): ProcessType | CheckResult {
  if (check.kind === "never") return check.claim;
  const translation = translate({ kind: "not", operand: check.formula });
  return translation.kind === "too-large"
    ? unsearched(check.check, "formula-too-large", [translation.reason])
    : claimOf(translation.automaton, check.atoms, check.span, hasAssumptions);
}

/** What is violated by the runs that a claim accepts and that meet some assumptions. */
export interface AssumingClaim {
  readonly body: ProcessType;
  readonly assumptions: readonly (readonly [request: Expression, response: Expression])[];
  /** What is left of a formula. */
  readonly conclusion?: LtlFormula;
}

/**
 * As `claimFor`, for an engine that can check fairness premises on components. A premise with an atom that may be a
 * run-time error stays in the claim, which reports that.
 */
export function assumingClaimFor(model: Model, check: LtlCheck | NeverCheck): AssumingClaim | CheckResult {
  if (check.kind === "never") return { body: check.claim, assumptions: [] };
  const expressionOf = (condition: LtlFormula): Expression => propositionOf(condition, check.atoms) ?? constant(0);
  const split = splitAssumptions(check.formula, (condition) => !mayFailIn(model, expressionOf(condition)));
  const assumptions = split.assumptions.map(
    ({ request, response }) => [expressionOf(request), expressionOf(response)] as const,
  );
  const body = claimFor({ ...check, formula: split.conclusion }, assumptions.length > 0);
  return "verdict" in body ? body : { body, assumptions, conclusion: split.conclusion };
}

export function atomExpressions(atoms: readonly { readonly expression: Expression }[]): Expression[] {
  return atoms.map(({ expression }) => expression);
}

/** Without reductions `_last` is part of the state, as in SPIN, even if only a claim reads it. */
export function readsOfLast({ properties }: Model): Expression[] {
  const within = (part: Expression): Expression[] => (isLast(part) ? [part] : operands(part).flatMap(within));
  return properties
    .flatMap((property) =>
      property.kind === "never" ? processExpressions(property.claim) : atomExpressions(property.atoms),
    )
    .flatMap(within);
}
