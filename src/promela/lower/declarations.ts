import { checkpoint } from "../../base/limits";
import { constant, type Reference } from "../../ir/expression";
import { type Action, type Initializer, MAX_CHANNELS } from "../../ir/model";
import { type Member, type Storage, totalSize } from "../check/data-types";
import { MAX_STATE_VALUES, MAX_VARIABLES } from "../check/size-limits";
import type * as ast from "../syntax/ast";
import type { Context } from "./context";
import { flattenPlace } from "./places";
import { allocate, initializeAtCreation } from "./storage";
import { lowerMember } from "./types";

function exceededLimit(member: Member, { model, scope }: Context): string | undefined {
  const { variables, values, channels, slots } = totalSize([member]);
  if (scope.channels.length + channels > MAX_CHANNELS) return `${MAX_CHANNELS} channels`;
  if (model.valueCount + values + slots > MAX_STATE_VALUES) return `${MAX_STATE_VALUES} values in a state`;
  if (model.variableCount + variables > MAX_VARIABLES) return `${MAX_VARIABLES} variables`;
  model.valueCount += values + slots;
  return undefined;
}

function declare(declaration: ast.Declaration, declarator: ast.Declarator, context: Context): Storage | undefined {
  checkpoint();
  const { names, scope, model } = context;
  const { name } = declarator;
  const member = lowerMember(declaration.type, declarator, context);
  const limit = member && exceededLimit(member, context);
  if (limit) model.problems.error(name.span, `'${name.text}' takes the model above the limit of ${limit}`);
  const hidden = declaration.visibility === "hidden" && scope.kind === "global";
  const storage = member && !limit ? allocate(member, hidden, context) : undefined;
  names.declare(name, storage ? { kind: "variable", storage } : { kind: "faulty" }, model.problems);
  if (storage && !scope.byName.has(name.text)) scope.byName.set(name.text, storage);
  return storage;
}

/**
 * SPIN lets a global be declared again if an inline has a parameter of that name. No new variable comes of it: the
 * global gets a new initial value. Gives the global and the values declared, if this is such a declaration.
 */
function redeclared(
  declaration: ast.Declaration,
  declarator: ast.Declarator,
  context: Context,
): Initializer | undefined {
  const { globals, inlineParameters, problems } = context.model;
  const { name } = declarator;
  if (!inlineParameters.has(name.text) || context.owner === "never") return undefined;
  const global = globals.byName.get(name.text);
  if (global?.kind !== "scalar" || global.variable.type.name === "chan") return undefined;
  const member = lowerMember(declaration.type, declarator, context);
  if (member?.type.kind !== "scalar" || member.initial?.kind === "channel") return undefined;
  const { variable } = global;
  const { bits, signed } = member.type.scalar;
  if (bits !== variable.type.bits || signed !== variable.type.signed) return undefined;
  if (member.length !== global.member.length) return undefined;
  const message = `as in SPIN, this is the global '${name.text}' again, with a new initial value; rename it to get another variable`;
  problems.warn(name.span, message, { span: global.member.name.span, message: "declared here" });
  return { variable, values: member.initial?.values ?? [constant(0)] };
}

/** Globals, and the locals that open a body. */
export function declareAtCreation(declaration: ast.Declaration, context: Context): void {
  for (const declarator of declaration.declarators) {
    const again = redeclared(declaration, declarator, context);
    if (again?.values.every(({ kind }) => kind === "constant")) {
      context.model.globals.replacedValues.set(again.variable, again.values);
      continue;
    }
    const storage = declare(declaration, declarator, context);
    if (storage) initializeAtCreation(storage, context);
  }
}

export function declareParameters(declaration: ast.Declaration, context: Context): Reference[] {
  const { problems } = context.model;
  return declaration.declarators.flatMap((declarator) => {
    const { name, length, initializer } = declarator;
    if (length) problems.error(name.span, "a parameter cannot be an array; put the array in a typedef");
    if (initializer) problems.error(initializer.span, "a parameter cannot have an initial value");
    const storage = declare(declaration, declarator, context);
    return storage ? flattenPlace({ storage, indices: [], name }, context.model) : [];
  });
}

export const SKIP: Action = { kind: "guard", condition: constant(1) };

function assignAll({ variable, values }: Initializer): Action {
  return variable.dimensions.length === 0
    ? { kind: "assign", target: { variable, indices: [] }, value: values[0] }
    : { kind: "initialize", initializers: [{ variable, values }] };
}

/** A declaration after a statement is a step, which gives the variable its value on each pass. */
export function declareLate(declaration: ast.Declaration, declarator: ast.Declarator, context: Context): Action {
  const again = redeclared(declaration, declarator, context);
  if (again) {
    context.model.globals.replacedValues.set(again.variable, [constant(0)]);
    return assignAll(again);
  }
  const storage = declare(declaration, declarator, context);
  if (!storage) return SKIP;
  if (storage.kind === "structure") {
    initializeAtCreation(storage, context);
    return SKIP;
  }
  const { variable, member } = storage;
  if (member.initial?.kind === "channel") {
    const message = "a channel is created with its process, so declare it before the first statement of the proctype";
    return context.model.problems.error(declarator.span, message) ?? SKIP;
  }
  return assignAll({ variable, values: member.initial?.values ?? [constant(0)] });
}
