import type { Problems } from "../../base/problems";
import { constant, type Expression, type Reference } from "../../ir/expression";
import { cellsOfElement, type Storage, typeSize } from "../check/data-types";
import { PREDEFINED_NAMES } from "../check/names";
import { MAX_MESSAGE_VALUES, MAX_PASSED_VALUES } from "../check/size-limits";
import type * as ast from "../syntax/ast";
import type { Context, ModelDraft } from "./context";

/** What a path names: a scalar or a structure, with an index for each array on the way to it. */
export interface Place {
  readonly storage: Storage;
  readonly indices: readonly Expression[];
  readonly name: ast.Name;
}

/** The name that a path consists of, if it has no index and no field. */
export function bareName({ segments }: ast.VariablePath): string | undefined {
  return segments.length === 1 && !segments[0].index ? segments[0].name.text : undefined;
}

function reportUndeclared(name: ast.Name, { model, names, owner }: Context): undefined {
  const { problems, processes } = model;
  if (PREDEFINED_NAMES.includes(name.text)) return problems.error(name.span, `'${name.text}' cannot be used here`);
  if (processes.has(name.text)) return problems.error(name.span, `'${name.text}' is a proctype, not a variable`);
  const message = `'${name.text}' is not declared`;
  if (owner !== "process" && !problems.hasReported(message)) {
    const holder = [...processes.values()].find(({ locals }) => locals.byName.has(name.text))?.name.text;
    if (holder) return problems.error(name.span, `'${name.text}' is local to ${holder}; write ${holder}:${name.text}`);
  }
  return problems.unknown(name, message, names.visible());
}

const NOT_VARIABLES = { mtype: "an mtype constant", typedef: "a type", proctype: "a proctype" };

export function variableNamed(name: ast.Name, context: Context): Storage | undefined {
  const meaning = context.names.lookup(name.text);
  if (!meaning) return reportUndeclared(name, context);
  if (meaning.kind === "variable") return meaning.storage;
  if (meaning.kind === "faulty") return undefined;
  return context.model.problems.error(name.span, `'${name.text}' is ${NOT_VARIABLES[meaning.kind]}, not a variable`);
}

function fieldOf(storage: Storage, name: ast.Name, problems: Problems): Storage | undefined {
  const owner = storage.member.name.text;
  if (storage.kind === "scalar") return problems.error(name.span, `'${owner}' is not a structure, so it has no fields`);
  return (
    storage.fields.get(name.text) ??
    problems.unknown(name, `'${owner}' has no field '${name.text}'`, storage.fields.keys())
  );
}

/** Follows a path from the variable that its first name stands for. */
export function followPath(
  root: Storage,
  { segments }: ast.VariablePath,
  lowerIndex: (index: ast.Expression) => Expression,
  problems: Problems,
): Place | undefined {
  let storage = root;
  const indices: Expression[] = [];
  for (const [position, { name, index }] of segments.entries()) {
    const next = position === 0 ? root : fieldOf(storage, name, problems);
    if (!next) return undefined;
    storage = next;
    const { length } = storage.member;
    const value = index && lowerIndex(index);
    const known = value?.kind === "constant" ? value.value : undefined;
    if (length === undefined) {
      // SPIN takes a scalar for an array of one element.
      if (value && known !== 0) return problems.error(name.span, `'${name.text}' is not an array`);
      continue;
    }
    if (!value) return problems.error(name.span, `'${name.text}' is an array, so it needs an index here`);
    if (known !== undefined && (known < 0 || known >= length)) {
      problems.warn(index.span, `index ${known} is outside '${name.text}', whose indices are 0 to ${length - 1}`);
    }
    indices.push(value);
  }
  return { storage, indices, name: segments[segments.length - 1].name };
}

export function scalarAt({ storage, indices, name }: Place, problems: Problems): Reference | undefined {
  if (storage.kind === "scalar") return { variable: storage.variable, indices };
  return problems.error(name.span, `'${name.text}' is a structure; name one of its fields`);
}

/** The scalars that a place stands for in a message or an argument list. */
export function flattenPlace({ storage, indices, name }: Place, model: ModelDraft): Reference[] {
  const { values } = typeSize(storage.member.type);
  model.passedCount += values;
  if (values > MAX_MESSAGE_VALUES || model.passedCount > MAX_PASSED_VALUES) {
    const limits = `${MAX_MESSAGE_VALUES} values at once, and ${MAX_PASSED_VALUES} in all statements together`;
    model.problems.error(name.span, `'${name.text}' is too large to pass: the limit is ${limits}`);
    return [];
  }
  return cellsOfElement(storage).map((cell) => ({
    variable: cell.storage.variable,
    indices: [...indices, ...cell.indices.map(constant)],
  }));
}
