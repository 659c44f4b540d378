import { constant, elementCount, type PathSegment, type Reference } from "../../ir/expression";
import { type Action, type Initializer, MAX_CHANNELS } from "../../ir/model";
import { cellsOf, type Member, type Storage, scalarsOf, totalSize } from "../check/data-types";
import { MAX_STATE_VALUES, MAX_VARIABLES } from "../check/size-limits";
import type * as ast from "../syntax/ast";
import type { Context } from "./context";
import { flattenPlace } from "./places";
import { lowerMember } from "./types";

/** One flat variable for each scalar field, with the dimensions of every array on the way to it. */
export function allocate(
  member: Member,
  hidden: boolean,
  context: Context,
  outer: readonly PathSegment[] = [],
): Storage {
  const { name, length, type } = member;
  const path = [...outer, length === undefined ? { name: name.text } : { name: name.text, length }];
  if (type.kind === "structure") {
    const fields = new Map(type.fields.map((field) => [field.name.text, allocate(field, hidden, context, path)]));
    return { kind: "structure", member, fields };
  }
  const dimensions = path.flatMap((segment) => segment.length ?? []);
  const id = context.model.variableCount++;
  const variable = { id, path, dimensions, type: type.scalar, scope: context.scope.kind, hidden };
  context.scope.variables.push(variable);
  return { kind: "scalar", member, variable };
}

function exceededLimit(member: Member, { model, scope }: Context): string | undefined {
  const { variables, values, channels, slots } = totalSize([member]);
  if (scope.channels.length + channels > MAX_CHANNELS) return `${MAX_CHANNELS} channels`;
  if (model.valueCount + values + slots > MAX_STATE_VALUES) return `${MAX_STATE_VALUES} values in a state`;
  if (model.variableCount + variables > MAX_VARIABLES) return `${MAX_VARIABLES} variables`;
  model.valueCount += values + slots;
  return undefined;
}

function declare(declaration: ast.Declaration, declarator: ast.Declarator, context: Context): Storage | undefined {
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

function initializersOf(storage: Storage): Initializer[] {
  return scalarsOf(storage).flatMap(({ variable, member: { initial, length = 1 } }) => {
    if (initial?.kind !== "values") return [];
    const { values } = initial;
    if (values.length === 1) return [{ variable, values }];
    // A field's list starts again in each element of an enclosing array.
    const elements = { length: elementCount(variable) };
    return [{ variable, values: Array.from(elements, (_, at) => values[Math.min(at % length, values.length - 1)]) }];
  });
}

/** Has the storage set up when its scope is created. */
function initializeAtCreation(storage: Storage, { scope }: Context): void {
  for (const initializer of initializersOf(storage)) scope.initializers.push(initializer);
  if (totalSize([storage.member]).channels === 0) return;
  for (const { storage: cell, indices } of cellsOf(storage)) {
    const { variable, member } = cell;
    if (member.initial?.kind !== "channel") continue;
    const element = indices.reduce((offset, index, axis) => offset * variable.dimensions[axis] + index, 0);
    scope.channels.push({ variable, element, capacity: member.initial.capacity, fields: member.initial.fields });
  }
}

/** Globals, and the locals that open a body. */
export function declareAtCreation(declaration: ast.Declaration, context: Context): void {
  for (const declarator of declaration.declarators) {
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

/** A declaration after a statement is a step, which gives the variable its value on each pass. */
export function declareLate(declaration: ast.Declaration, declarator: ast.Declarator, context: Context): Action {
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
  const values = member.initial?.values ?? [constant(0)];
  if (member.length === undefined) return { kind: "assign", target: { variable, indices: [] }, value: values[0] };
  return { kind: "initialize", initializers: [{ variable, values }] };
}
