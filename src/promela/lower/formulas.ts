import type { Span } from "../../base/span";
import type { Atom, Property } from "../../ir/model";
import { expressionText } from "../check/expression-text";
import type * as ast from "../syntax/ast";
import { type Logic, toCtl, toLtl } from "../syntax/formula";
import type { Context } from "./context";
import { lowerBound, lowerExpression } from "./expressions";
import { withoutTemporalQuantifiers } from "./quantifiers";
import { ShortCircuits } from "./short-circuits";

export interface NamedFormula {
  readonly logic: Logic;
  readonly check: string;
  readonly span: Span;
  readonly formula: ast.Formula;
}

export function lowerFormula({ logic, check, span, formula }: NamedFormula, context: Context): Property {
  const { text, textOf } = formula;
  const plain = withoutTemporalQuantifiers(formula.expression, (bound) => lowerBound(bound, context), context);
  const { formula: expression, whole } = new ShortCircuits(plain, context);
  const atoms: Atom[] = [];
  const indices = new Map<string, number>();
  const atomIndex = (node: ast.Expression): number | boolean => {
    const key = expressionText(node);
    const known = indices.get(key);
    if (known !== undefined) return known;
    const lowered = lowerExpression(node, context);
    // Macros that quantify over processes leave tests such as `1 != 2`, each of which could double the automaton.
    if (logic === "ltl" && lowered.kind === "constant") return lowered.value !== 0;
    indices.set(key, atoms.length);
    return atoms.push({ expression: lowered, text: textOf(node) ?? key, span: node.span }) - 1;
  };
  const common = { check, span, atoms, text };
  if (logic === "ltl") return { ...common, kind: "ltl", formula: toLtl(expression, atomIndex, whole) };
  return { ...common, kind: "ctl", formula: toCtl(expression, atomIndex, whole) };
}
