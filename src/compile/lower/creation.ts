import { elementCount } from "../../ir/expression";
import type { ScopeInstance } from "../../ir/instance";
import type { Initializer, Scope } from "../../ir/model";
import { assign, evaluate, type Update } from "../../system/command";
import { constant, type Term, ZERO } from "../../system/term";
import type { ExpressionLowering } from "./expressions";

export function initialize(expressions: ExpressionLowering, { variable, values }: Initializer): Update[] {
  const stored = expressions.variableOf(variable);
  return values.map((expression, element) => {
    const value = expressions.term(expression);
    if (!stored) return evaluate(value);
    return element < values.length - 1
      ? assign(stored, value, constant(element))
      : { kind: "fill", variable: stored, first: element, value };
  });
}

/**
 * Gives the variables of a new scope their first values, short of running its initializers. Even a 0 is assigned, so
 * that it is checked against the bounds.
 */
export function allocate(
  expressions: ExpressionLowering,
  scope: Scope,
  instance: ScopeInstance,
  values: readonly Term[] = [],
): Update[] {
  const parameters = expressions.process?.type.parameters ?? [];
  const given = new Set([...scope.initializers, ...parameters].map(({ variable }) => variable));
  const updates: Update[] = [];
  for (const variable of scope.variables) {
    const stored = expressions.variableOf(variable);
    if (!stored || given.has(variable)) continue;
    const channels =
      variable.type.name === "chan" ? scope.channels.filter((channel) => channel.variable === variable).length : 0;
    if (channels < elementCount(variable)) updates.push({ kind: "fill", variable: stored, first: 0, value: ZERO });
  }
  for (const [index, reference] of parameters.entries()) {
    const stored = expressions.variableOf(reference.variable);
    if (stored) updates.push(assign(stored, values[index] ?? ZERO, expressions.element(reference)));
  }
  for (const { declaration, number } of instance.channels) {
    const stored = expressions.variableOf(declaration.variable);
    if (stored) updates.push(assign(stored, constant(number), constant(declaration.element)));
  }
  return updates;
}

export function createScope(
  expressions: ExpressionLowering,
  scope: Scope,
  instance: ScopeInstance,
  values?: readonly Term[],
): Update[] {
  const initialized = scope.initializers.flatMap((initializer) => initialize(expressions, initializer));
  return [...allocate(expressions, scope, instance, values), ...initialized];
}
