import { checkpoint } from "../../base/limits";
import type { Span } from "../../base/span";
import { type Expression, elementCount, type PathSegment } from "../../ir/expression";
import type { Initializer } from "../../ir/model";
import { cellsOf, type Member, type Storage, scalarsOf, scalarType, totalSize } from "../check/data-types";
import type { Context } from "./context";

export const OWN_PID: Expression = { kind: "system", value: "pid" };

/** One flat variable for each scalar field, with the dimensions of every array on the way to it. */
export function allocate(
  member: Member,
  hidden: boolean,
  context: Context,
  outer: readonly PathSegment[] = [],
): Storage {
  checkpoint();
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
export function initializeAtCreation(storage: Storage, { scope }: Context): void {
  for (const initializer of initializersOf(storage)) scope.initializers.push(initializer);
  if (totalSize([storage.member]).channels === 0) return;
  for (const { storage: cell, indices } of cellsOf(storage)) {
    const { variable, member } = cell;
    if (member.initial?.kind !== "channel") continue;
    const element = indices.reduce((offset, index, axis) => offset * variable.dimensions[axis] + index, 0);
    scope.channels.push({ variable, element, capacity: member.initial.capacity, fields: member.initial.fields });
  }
}

/** A variable that the model does not declare in this scope. */
export function allocateImplicit(member: Member, context: Context): Storage {
  const storage = allocate(member, false, context);
  initializeAtCreation(storage, context);
  return storage;
}

/** SPIN keeps `_pid` in a local. Here it is one only if a receive overwrites it or another process reads it. */
export function pidVariable(span: Span, context: Context): Storage {
  const { byName } = context.scope;
  const member: Member = {
    name: { text: "_pid", span },
    type: { kind: "scalar", scalar: scalarType("pid") },
    initial: { kind: "values", values: [OWN_PID] },
  };
  const storage = byName.get("_pid") ?? allocateImplicit(member, context);
  byName.set("_pid", storage);
  return storage;
}
