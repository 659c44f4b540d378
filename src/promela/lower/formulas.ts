import type { Expression } from "../../ir/expression";
import type { Atom, Property } from "../../ir/model";
import { someExpression } from "../../ir/traverse";
import type { Span } from "../../source/span";
import { expressionText } from "../check/expression-text";
import type * as ast from "../syntax/ast";
import { children, connective, type Logic, toCtl, toLtl } from "../syntax/formula";
import type { Context } from "./context";
import { lowerExpression } from "./expressions";

/** Whether this operation itself, whatever its operands do, could be a run-time error. */
function canFail(operation: Expression): boolean {
  switch (operation.kind) {
    case "read":
    case "remoteRead": {
      const { indices, variable } = operation.reference;
      return indices.some((index, axis) => index.kind !== "constant" || index.value >>> 0 >= variable.dimensions[axis]);
    }
    case "binary": {
      const { operator, right } = operation;
      return (operator === "/" || operator === "%") && (right.kind !== "constant" || right.value === 0);
    }
    default:
      return operation.kind === "poll" || operation.kind === "channelStatus";
  }
}

const SHORT_CIRCUITS: readonly string[] = ["and", "or", "implies"];
const BOOLEAN: readonly string[] = [...SHORT_CIRCUITS, "not", "iff"];

/** Every atom is evaluated in every state, so `i < 3 && a[i] == 0` must be one atom to keep its short circuit. */
function guardedParts(formula: ast.Expression, context: Context): Set<ast.Expression> {
  const guarded = new Set<ast.Expression>();
  const visit = (node: ast.Expression): { readonly isTemporal: boolean; readonly mayFail: boolean } => {
    const kind = connective(node);
    if (!kind) return { isTemporal: false, mayFail: someExpression(lowerExpression(node, context), canFail) };
    const parts = children(node).map(visit);
    const isTemporal = !BOOLEAN.includes(kind) || parts.some((part) => part.isTemporal);
    if (!isTemporal && SHORT_CIRCUITS.includes(kind) && parts[1].mayFail) guarded.add(node);
    return { isTemporal, mayFail: parts.some((part) => part.mayFail) };
  };
  visit(formula);
  return guarded;
}

export interface NamedFormula {
  readonly logic: Logic;
  readonly check: string;
  readonly span: Span;
  readonly formula: ast.Formula;
}

export function lowerFormula({ logic, check, span, formula }: NamedFormula, context: Context): Property {
  const { expression, text, textOf } = formula;
  const atoms: Atom[] = [];
  const indices = new Map<string, number>();
  const atomIndex = (node: ast.Expression): number => {
    const key = expressionText(node);
    const index = indices.get(key) ?? atoms.length;
    indices.set(key, index);
    atoms[index] ??= { expression: lowerExpression(node, context), text: textOf(node), span: node.span };
    return index;
  };
  const whole = guardedParts(expression, context);
  const common = { check, span, atoms, text };
  if (logic === "ltl") return { ...common, kind: "ltl", formula: toLtl(expression, atomIndex, whole) };
  return { ...common, kind: "ctl", formula: toCtl(expression, atomIndex, whole) };
}
