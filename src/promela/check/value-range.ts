import type { Problems } from "../../base/problems";
import type { Span } from "../../base/span";
import { type Expression, type ScalarType, truncate } from "../../ir/expression";
import type { Model } from "../../ir/model";

/** Warns of a constant outside the range of a type. `holder` names what it is stored in. */
export function checkFits(value: Expression, type: ScalarType, holder: string, span: Span, problems: Problems): void {
  if (value.kind !== "constant") return;
  const stored = truncate(value.value, type);
  const isBit = type.name === "bit" || type.name === "bool";
  if (stored === value.value && !(isBit && stored > 1)) return;
  const outcome = stored === value.value ? "but is kept, as in SPIN" : `and becomes ${stored}`;
  const typeName = type.name === "unsigned" ? `unsigned : ${type.bits}` : type.name;
  problems.warn(span, `${value.value} does not fit ${holder} (${typeName}) ${outcome}`);
}

export function checkShift(count: Expression, span: Span, problems: Problems): void {
  if (count.kind === "constant" && count.value >>> 0 > 31)
    problems.warn(span, `a shift by ${count.value} is undefined in C, so SPIN's result depends on the compiler`);
}

/** The numbers of two mtypes overlap, so a name of one would pass for a name of the other. */
export function checkSubtype(
  value: Expression,
  { name, subtype = "" }: ScalarType,
  span: Span,
  { mtypes, problems }: { readonly mtypes: Model["mtypes"]; readonly problems: Problems },
  isArgument = false,
): void {
  if (name !== "mtype" || (subtype === "" && !isArgument)) return;
  const wanted = subtype ? `mtype:${subtype}` : "the plain mtype";
  if (value.kind === "constant" && value.name !== undefined && !mtypes.get(subtype)?.includes(value.name))
    problems.error(span, `'${value.name}' is not a name of ${wanted}`);
  const given = isArgument && value.kind === "read" ? value.reference.variable.type.subtype : undefined;
  if (given && subtype && given !== subtype)
    problems.error(span, `an mtype:${given} cannot be passed for an ${wanted}`);
}
