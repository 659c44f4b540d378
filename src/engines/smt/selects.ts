/** Rewrites a model so that a wide `select` can be one choice. */

import { type CountingLoop, countingLoops, isUnseen, largestValue } from "../../ir/counting-loop";
import { type BinaryOperator, constant, type Expression, type Variable } from "../../ir/expression";
import type { Action, Model, Transition } from "../../ir/model";

/** One step can make so many choices. */
export const INPUT_COUNT = 32;

/** What a statement that the rewriting has added stands for. */
export type Addition =
  | { readonly kind: "test" | "count"; readonly transition: number }
  /** It only brings the next input to the front. */
  | { readonly kind: "shift" };

export interface OpenModel {
  readonly model: Model;
  /** An array whose elements are to have any values at the start of each step. */
  readonly inputs: Variable;
  /** By the id of the transition, which no process type has for anything else that it can take. */
  readonly additions: ReadonlyMap<number, Addition>;
}

function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}

function cannotWrap({ counter, bound }: CountingLoop): boolean {
  const ofType = bound.kind === "read" ? largestValue(bound.reference.variable.type) : 2 ** 31 - 1;
  return (bound.kind === "constant" ? bound.value : ofType) <= largestValue(counter.variable.type);
}

/**
 * Gives each counting loop a further option, which sets the counter to the first input if the loop could count up to
 * that. It stands for steps that the model can take, so it adds no behaviour. Where nobody sees the rounds, it takes their
 * place and leaves the loop at once. Elsewhere the result has every run of the model.
 *
 * The inputs then move up by one, so that a second `select` in the same atomic sequence gets its own.
 */
export function withInputs(model: Model, observed: readonly Expression[]): OpenModel {
  const bodies = [...model.processTypes, ...(model.eventMonitor ? [model.eventMonitor.body] : [])];
  const scopes = [model.globals, ...bodies.map(({ locals }) => locals)];
  const inputs: Variable = {
    id: scopes.flatMap(({ variables }) => variables).reduce((next, { id }) => Math.max(next, id + 1), 0),
    path: [{ name: "input", length: INPUT_COUNT }],
    dimensions: [INPUT_COUNT],
    type: { name: "int", bits: 32, signed: true },
    scope: "global",
    hidden: false,
  };
  const input = (at: number): Expression => ({
    kind: "read",
    reference: { variable: inputs, indices: [constant(at)] },
  });
  // The last gets a computed value, so that no analysis takes the inputs for constants.
  const values = Array.from({ length: INPUT_COUNT }, (_, at) =>
    at + 1 < INPUT_COUNT ? input(at + 1) : binary("+", input(at), constant(1)),
  );
  const shift: Action = { kind: "initialize", initializers: [{ variable: inputs, values }] };
  const additions = new Map<number, Addition>();
  const firstId = Math.max(0, ...model.processTypes.map(({ transitions }) => transitions.length));

  const processTypes = model.processTypes.map((type) => {
    const [locations, transitions] = [[...type.locations], [...type.transitions]];
    for (const loop of countingLoops(model, type)) {
      const { head, test, increment, exit, counter, bound } = loop;
      const { span, text } = test;
      while (transitions.length < firstId + additions.size) transitions.push({ ...exit, id: transitions.length });
      const add = (action: Action, addition: Addition, to: Pick<Transition, "target" | "atomic">): Transition => {
        const { target, atomic } = to;
        const transition = { id: transitions.length, action, target, isElse: false, atomic, span, text };
        additions.set(transitions.push(transition) - 1, addition);
        return transition;
      };
      /** Without a pause, through a new location. */
      const onTo = (next: Transition): Pick<Transition, "target" | "atomic"> => {
        const flags = { validEnd: false, accept: false, progress: false, insideDStep: false };
        return { target: locations.push({ span, labels: [], ...flags, levels: [[next]] }) - 1, atomic: true };
      };
      const now: Expression = { kind: "read", reference: counter };
      const condition = [
        binary("<", now, bound),
        binary("<", now, input(0)),
        binary("<=", input(0), bound),
        binary("<=", input(0), constant(largestValue(counter.variable.type))),
      ].reduce((left, right) => binary("&&", left, right));
      const isReplaced = cannotWrap(loop) && isUnseen(model, type, loop, observed);
      const shifted = add(shift, { kind: "shift" }, isReplaced ? onTo(exit) : increment);
      const assignment: Action = { kind: "assign", target: counter, value: input(0) };
      const count = add(assignment, { kind: "count", transition: increment.id }, onTo(shifted));
      const leap = add({ kind: "guard", condition }, { kind: "test", transition: test.id }, onTo(count));
      locations[head] = { ...locations[head], levels: [isReplaced ? [leap, exit] : [test, leap, exit]] };
    }
    return { ...type, locations, transitions };
  });
  const globals = { ...model.globals, variables: [...model.globals.variables, inputs] };
  return { model: { ...model, globals, processTypes }, inputs, additions };
}
