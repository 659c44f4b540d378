import { checkpoint } from "../base/limits";
import type { Expression, ReceiveField, Reference } from "./expression";
import type { Action, Model, ProcessType, Scope } from "./model";

function fieldOperands(fields: readonly ReceiveField[]): Expression[] {
  return fields.flatMap((field) => {
    if (field.kind === "match") return [field.value];
    return field.kind === "store" ? field.target.indices : [];
  });
}

/** The expressions directly inside this one. */
export function operands(expression: Expression): readonly Expression[] {
  checkpoint();
  switch (expression.kind) {
    case "constant":
    case "system":
    case "anyProcessAt":
      return [];
    case "read":
      return expression.reference.indices;
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "conditional":
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case "channelStatus":
    case "messageField":
      return [expression.channel];
    case "poll":
      return [expression.channel, ...fieldOperands(expression.fields.filter(({ kind }) => kind === "match"))];
    case "processQuery":
      return [expression.pid];
    case "remoteLabel":
      return expression.pid ? [expression.pid] : [];
    case "remoteRead":
      return [...(expression.pid ? [expression.pid] : []), ...expression.reference.indices];
  }
}

export function visitExpression(expression: Expression, visit: (part: Expression) => void): void {
  visit(expression);
  for (const operand of operands(expression)) visitExpression(operand, visit);
}

export function someExpression(expression: Expression, test: (part: Expression) => boolean): boolean {
  return test(expression) || operands(expression).some((operand) => someExpression(operand, test));
}

/** Everything that an action evaluates, the indices of its targets included. */
export function actionExpressions(action: Action): readonly Expression[] {
  checkpoint();
  switch (action.kind) {
    case "guard":
    case "assert":
      return [action.condition];
    case "assign":
      return [...(action.target?.indices ?? []), action.value];
    case "fire":
      return [action.condition, ...actionTargets(action).map((reference) => ({ kind: "read", reference }) as const)];
    case "initialize":
      return action.initializers.flatMap(({ values }) => values);
    case "print":
      return action.values;
    case "send":
      return [action.channel, ...action.values];
    case "receive":
      return [action.channel, ...fieldOperands(action.fields)];
    case "run":
      return action.arguments;
    case "setPriority":
      return [action.pid, action.priority];
    case "exit":
      return [];
  }
}

/** The single elements that an action writes. An `initialize` writes whole variables instead. */
export function actionTargets(action: Action): readonly Reference[] {
  if (action.kind === "assign") return action.target ? [action.target] : [];
  if (action.kind === "fire") return action.changes.map(({ variable }) => ({ variable, indices: [] }));
  if (action.kind !== "receive") return [];
  return action.fields.flatMap((field) => (field.kind === "store" ? [field.target] : []));
}

function scopeExpressions(scope: Scope): Expression[] {
  return scope.initializers.flatMap(({ values }) => values);
}

/** Most passes ask, and the answer is as long as the process. */
const expressionsByType = new WeakMap<ProcessType, readonly Expression[]>();

export function processExpressions(type: ProcessType): readonly Expression[] {
  const expressions = expressionsByType.get(type) ?? [
    ...scopeExpressions(type.locals),
    ...(type.provided ? [type.provided] : []),
    ...type.transitions.flatMap(({ action }) => actionExpressions(action)),
  ];
  expressionsByType.set(type, expressions);
  return expressions;
}

/** Every expression that the system itself evaluates; properties are not included. */
export function systemExpressions(model: Model): Expression[] {
  return scopeExpressions(model.globals).concat(...model.processTypes.map(processExpressions));
}

export function typesRunBy({ transitions }: ProcessType): number[] {
  return transitions.flatMap(({ action }) => (action.kind === "run" ? action.processType : []));
}
