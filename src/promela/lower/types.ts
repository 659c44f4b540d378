import { counted } from "../../base/grouped";
import type { MessageField } from "../../ir/model";
import { type DataType, type Member, messageFields, scalarType, structure, typeSize } from "../check/data-types";
import {
  MAX_CHANNEL_CAPACITY,
  MAX_MESSAGE_VALUES,
  MAX_MTYPE_NAMES,
  MAX_STATE_VALUES,
  MAX_STRUCTURE_DEPTH,
  MAX_UNSIGNED_BITS,
} from "../check/size-limits";
import { checkFits, checkSubtype } from "../check/value-range";
import type * as ast from "../syntax/ast";
import type { Context } from "./context";
import { lowerConstant, lowerCount, lowerExpression } from "./expressions";

/** What SPIN takes for the length of an array that is sized by a variable with no initial value. */
const UNKNOWN_LENGTH = 8;

function lowerType(type: ast.TypeName, { names, model }: Context): DataType | undefined {
  if (type.kind === "scalar") {
    const scalar = scalarType(type.name);
    return { kind: "scalar", scalar: type.subtype ? { ...scalar, subtype: type.subtype.text } : scalar };
  }
  const meaning = names.lookup(type.name.text);
  if (meaning?.kind === "typedef") return meaning.structure;
  if (meaning?.kind === "faulty") return undefined;
  const types = [...names.visible()].filter((name) => names.lookup(name)?.kind === "typedef");
  const builtIn = ["bit", "bool", "byte", "short", "int", "unsigned", "mtype", "chan"];
  return model.problems.unknown(type.name, `there is no type '${type.name.text}'`, [...builtIn, ...types]);
}

function withWidth(type: DataType, { name, width }: ast.Declarator, context: Context): DataType | undefined {
  const { problems } = context.model;
  if (type.kind !== "scalar" || type.scalar.name !== "unsigned") {
    return width ? problems.error(width.span, "only an unsigned variable can have a width") : type;
  }
  if (!width) return problems.error(name.span, `an unsigned variable needs a width, as in 'unsigned ${name.text} : 4'`);
  const bits = lowerConstant(width, "the width", [1, MAX_UNSIGNED_BITS], context);
  return bits === undefined ? undefined : { kind: "scalar", scalar: { ...type.scalar, bits } };
}

function lowerMessageFormat(fields: readonly ast.TypeName[], context: Context): MessageField[] | undefined {
  const format: MessageField[] = [];
  for (const [position, field] of fields.entries()) {
    const type = lowerType(field, context);
    if (!type) return undefined;
    if (type.kind === "scalar" && type.scalar.name === "unsigned") {
      return context.model.problems.error(field.span, "a message field cannot be unsigned, since it has no width");
    }
    if (format.length + typeSize(type).values > MAX_MESSAGE_VALUES) {
      return context.model.problems.error(
        field.span,
        `this message is above the limit of ${MAX_MESSAGE_VALUES} values`,
      );
    }
    format.push(...messageFields(type, position));
  }
  // SPIN's verifier gives a whole byte to a bit that is alone in its message, and models rely on it.
  const [first] = format;
  return format.length === 1 && first.type.bits === 1 && first.type.name !== "unsigned"
    ? [{ ...first, type: { ...first.type, bits: 8 } }]
    : format;
}

function lowerInitial(
  initializer: ast.Initializer,
  { name, type, length }: Member,
  context: Context,
): Member["initial"] {
  const { problems } = context.model;
  if (initializer.kind === "channel") {
    if (type.kind !== "scalar" || type.scalar.name !== "chan") {
      return problems.error(initializer.span, `'${name.text}' must have type chan to be given a channel`);
    }
    const capacity = lowerConstant(initializer.capacity, "the channel's capacity", [0, MAX_CHANNEL_CAPACITY], context);
    const fields = lowerMessageFormat(initializer.fields, context);
    return capacity === undefined || !fields ? undefined : { kind: "channel", capacity, fields };
  }
  if (initializer.kind === "list" && length === undefined) {
    return problems.error(initializer.span, `'${name.text}' is not an array, so it cannot be given a list`);
  }
  const written = initializer.kind === "list" ? initializer.values : [initializer.value];
  // What is ignored is read all the same, so that a mistake in it is not.
  const values = written.map((node) => lowerExpression(node, context)).slice(0, length);
  if (type.kind === "structure") {
    problems.warn(initializer.span, "a structure gets its initial values from its typedef, so this one is ignored");
    return undefined;
  }
  if (length !== undefined && written.length > length) {
    problems.warn(written[length].span, `'${name.text}' has ${counted(length, "element")}, so the list is cut here`);
  }
  for (const [at, value] of values.entries())
    checkFits(value, type.scalar, `'${name.text}'`, written[at].span, problems);
  if (initializer.kind === "value") checkSubtype(values[0], type.scalar, initializer.span, context.model);
  return { kind: "values", values };
}

export function lowerMember(typeName: ast.TypeName, declarator: ast.Declarator, context: Context): Member | undefined {
  const declared = lowerType(typeName, context);
  const type = declared && withWidth(declared, declarator, context);
  const length =
    declarator.length &&
    lowerCount(declarator.length, "the array's length", [1, MAX_STATE_VALUES], UNKNOWN_LENGTH, context);
  if (!type || (declarator.length && length === undefined)) return undefined;
  const member: Member = { name: declarator.name, type, length };
  return { ...member, initial: declarator.initializer && lowerInitial(declarator.initializer, member, context) };
}

export function declareTypedef({ name, fields }: ast.Typedef, context: Context): void {
  const { problems } = context.model;
  const members = new Map<string, Member>();
  let faulty = false;
  for (const { type, declarators } of fields) {
    for (const declarator of declarators) {
      const member = lowerMember(type, declarator, context);
      const first = members.get(declarator.name.text);
      if (first) problems.duplicate("the field", declarator.name, first.name.span);
      else if (member) members.set(declarator.name.text, member);
      else faulty = true;
    }
  }
  const declared = structure(name.text, [...members.values()]);
  if (declared.size.depth > MAX_STRUCTURE_DEPTH) {
    problems.error(name.span, `structures are nested deeper than the limit of ${MAX_STRUCTURE_DEPTH}`);
    faulty = true;
  }
  context.names.declare(name, faulty ? { kind: "faulty" } : { kind: "typedef", structure: declared }, problems);
}

/** Within one declaration the last name gets the lowest number. */
export function declareMtypes({ subtype, names, span }: ast.MtypeDeclaration, context: Context): void {
  const { mtypes, problems } = context.model;
  const earlier = mtypes.get(subtype?.text ?? "") ?? [];
  const total = earlier.length + names.length;
  for (const [position, name] of names.entries()) {
    const meaning = { kind: "mtype", value: total - position } as const;
    if (context.names.lookup(name.text)?.kind === "variable") {
      problems.warn(name.span, `from here on, '${name.text}' is this constant and no longer the variable`);
      context.names.define(name, meaning);
    } else context.names.declare(name, meaning, problems);
  }
  if (total > MAX_MTYPE_NAMES) problems.error(span, `this mtype has more names than the limit of ${MAX_MTYPE_NAMES}`);
  else mtypes.set(subtype?.text ?? "", [...earlier, ...names.map(({ text }) => text).reverse()]);
}
