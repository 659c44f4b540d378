import type { Expression, Variable } from "./expression";
import { ANY, exactly, mayBe, type Values } from "./intervals";
import type { Action } from "./model";
import { actionExpressions, actionTargets, operands, someExpression, visitExpression } from "./traverse";

/** What is known of the states in which an expression is evaluated. */
export interface Facts {
  readonly valuesOf?: (expression: Expression) => Values;
  /** Whether the expression surely names a channel that exists, and with `isBuffered` one that is no rendezvous. */
  readonly namesChannel?: (channel: Expression, isBuffered: boolean) => boolean;
  /** No process evaluates it, but a property. */
  readonly isProperty?: boolean;
}

const NO_FACTS: Facts = {};

function literalValues(expression: Expression): Values {
  return expression.kind === "constant" ? exactly(expression.value) : ANY;
}

/** Whether the operation can be a run-time error although its operands are not. This is the one statement of that. */
function failsItself(
  expression: Expression,
  { valuesOf = literalValues, namesChannel, isProperty } = NO_FACTS,
): boolean {
  switch (expression.kind) {
    case "read":
    case "remoteRead": {
      const { variable, indices } = expression.reference;
      return indices.map(valuesOf).some(({ min, max }, at) => min < 0 || max >= variable.dimensions[at]);
    }
    case "binary":
      return (expression.operator === "/" || expression.operator === "%") && mayBe(valuesOf(expression.right), 0);
    case "channelStatus":
    case "poll":
    case "messageField":
      return !namesChannel?.(expression.channel, expression.kind !== "channelStatus");
    case "processQuery":
      return expression.query === "enabled" && !isProperty;
    default:
      return false;
  }
}

export function mayFailGiven(facts: Facts, expression: Expression): boolean {
  return someExpression(expression, (part) => failsItself(part, facts));
}

export function mayFail(expression: Expression): boolean {
  return mayFailGiven(NO_FACTS, expression);
}

/** The parts of an expression whose values decide whether evaluating it is a run-time error. */
export function failureInputs(expression: Expression): readonly Expression[] {
  const parts = operands(expression);
  const isShortCircuit = expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||");
  if ((isShortCircuit || expression.kind === "conditional") && parts.slice(1).some(mayFail)) {
    return [parts[0], ...parts.slice(1).flatMap(failureInputs)];
  }
  if (!failsItself(expression)) return parts.flatMap(failureInputs);
  if (expression.kind === "binary") return [...failureInputs(expression.left), expression.right];
  return expression.kind === "read" ? parts : [expression];
}

/** The expressions whose values decide what an action does, when only writes to `isKept` variables count. */
export function actionInputs(action: Action, isKept: (variable: Variable) => boolean): readonly Expression[] {
  switch (action.kind) {
    case "assign": {
      const { target, value } = action;
      return [...(target?.indices ?? []), ...(target && isKept(target.variable) ? [value] : failureInputs(value))];
    }
    case "initialize":
      return action.initializers.flatMap(({ variable, values }) =>
        isKept(variable) ? values : values.flatMap(failureInputs),
      );
    case "print":
      return action.values.flatMap(failureInputs);
    default:
      return actionExpressions(action);
  }
}

export function writtenVariables(action: Action): Variable[] {
  return (action.kind === "initialize" ? action.initializers : actionTargets(action)).map(({ variable }) => variable);
}

/** The variables that the expressions read, in their own process or in another. */
export function readVariables(expressions: readonly Expression[]): Set<Variable> {
  const variables = new Set<Variable>();
  for (const expression of expressions) {
    visitExpression(expression, (part) => {
      if (part.kind === "read" || part.kind === "remoteRead") variables.add(part.reference.variable);
    });
  }
  return variables;
}
