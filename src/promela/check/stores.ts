import type { Expression, Variable } from "../../ir/expression";
import type { Action, Model, Scope } from "../../ir/model";

export function scopesOf({ globals, processTypes }: Model): Scope[] {
  return [globals, ...processTypes.map(({ locals }) => locals)];
}

/** The actions of all processes, after one for the initializers of each scope. */
export function storingActions(model: Model): Action[] {
  return [
    ...scopesOf(model).map(({ initializers }): Action => ({ kind: "initialize", initializers })),
    ...model.processTypes.flatMap(({ transitions }) => transitions.map(({ action }) => action)),
  ];
}

/** Each variable that an action stores in, with the value stored if it has an expression. */
export function storesOf(action: Action, model: Model): [Variable, Expression | undefined][] {
  switch (action.kind) {
    case "assign":
      return action.target ? [[action.target.variable, action.value]] : [];
    case "initialize":
      return action.initializers.flatMap(({ variable, values }) =>
        values.map((value): [Variable, Expression] => [variable, value]),
      );
    case "receive":
      return action.fields.flatMap((field) => (field.kind === "store" ? [[field.target.variable, undefined]] : []));
    case "run":
      return model.processTypes[action.processType].parameters.map(({ variable }, at) => [
        variable,
        action.arguments[at],
      ]);
    default:
      return [];
  }
}
