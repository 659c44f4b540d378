import type { Expression, Variable } from "./expression";
import type { Action } from "./model";
import { actionExpressions, actionTargets, operands, someExpression, visitExpression } from "./traverse";

export function failsItself(expression: Expression): boolean {
  switch (expression.kind) {
    case "read": {
      const { variable, indices } = expression.reference;
      return indices.some(
        (index, at) => index.kind !== "constant" || index.value < 0 || index.value >= variable.dimensions[at],
      );
    }
    case "binary": {
      const { operator, right } = expression;
      return (operator === "/" || operator === "%") && (right.kind !== "constant" || right.value === 0);
    }
    default:
      return ["channelStatus", "poll", "messageField", "remoteRead", "processQuery"].includes(expression.kind);
  }
}

export function mayFail(expression: Expression): boolean {
  return someExpression(expression, failsItself);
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
