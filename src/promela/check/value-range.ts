import { type Expression, type ScalarType, truncate } from "../../ir/expression";
import type { Span } from "../../source/span";
import type { Problems } from "../problems";

/** Warns of a constant that changes when it is stored. `holder` names what it is stored in. */
export function checkFits(value: Expression, type: ScalarType, holder: string, span: Span, problems: Problems): void {
  if (value.kind !== "constant") return;
  const stored = truncate(value.value, type);
  if (stored === value.value) return;
  const typeName = type.name === "unsigned" ? `unsigned : ${type.bits}` : type.name;
  problems.warn(span, `${value.value} does not fit ${holder} (${typeName}) and becomes ${stored}`);
}
