import type { Problems } from "../../base/problems";
import type { CtlFormula, LtlFormula } from "../../ir/formula";
import type { Expression, ReceiveArgument, VariablePath } from "./ast";
import { BRANCHING_PREFIXES } from "./temporal-operators";

export type Logic = "ltl" | "ctl";

/** Numbers an atom, or gives its truth if that is constant. */
type AtomIndex = (atom: Expression) => number | boolean;

interface AnyFormula {
  readonly kind: (LtlFormula | CtlFormula)["kind"];
  readonly index?: number;
  readonly operand?: AnyFormula;
  readonly left?: AnyFormula;
  readonly right?: AnyFormula;
}

/** The formula's skeleton. Its atoms are the largest parts that stay `whole` or have no connective at the top. */
export function toLtl(expression: Expression, atomIndex: AtomIndex, whole?: ReadonlySet<Expression>): LtlFormula {
  return skeleton(expression, atomIndex, whole) as LtlFormula;
}

export function toCtl(expression: Expression, atomIndex: AtomIndex, whole?: ReadonlySet<Expression>): CtlFormula {
  return skeleton(expression, atomIndex, whole) as CtlFormula;
}

/** `checkFormula` has made sure that every operator belongs to the logic, which is what the casts above rely on. */
function skeleton(expression: Expression, atomIndex: AtomIndex, whole?: ReadonlySet<Expression>): AnyFormula {
  if (expression.kind === "number") return { kind: (expression.value | 0) === 0 ? "false" : "true" };
  const kind = connective(expression);
  if (!kind || whole?.has(expression)) {
    const index = atomIndex(expression);
    return typeof index === "number" ? { kind: "atom", index } : { kind: index ? "true" : "false" };
  }
  const [left, right] = children(expression).map((child) => skeleton(child, atomIndex, whole));
  return right ? { kind, left, right } : { kind, operand: left };
}

const CONNECTIVES: Readonly<Record<string, AnyFormula["kind"] | undefined>> = { "!": "not", "&&": "and", "||": "or" };

export function connective(expression: Expression): AnyFormula["kind"] | undefined {
  if (expression.kind === "temporalUnary" || expression.kind === "temporalBinary") return expression.operator;
  return "operator" in expression ? CONNECTIVES[expression.operator] : undefined;
}

export function isTemporal(node: Expression): boolean {
  const isOwn =
    node.kind === "temporalUnary" || (node.kind === "temporalBinary" && !["implies", "iff"].includes(node.operator));
  return isOwn || children(node).some(isTemporal);
}

const BRANCHING: readonly string[] = [...BRANCHING_PREFIXES, "AU", "EU"];

/** Refuses operators of the other logic, and formulas used as numbers. */
export function checkFormula(logic: Logic, expression: Expression, problems: Problems, inAtom = false): void {
  if (expression.kind === "temporalUnary" || expression.kind === "temporalBinary") {
    const { operator, span } = expression;
    const isShared = operator === "implies" || operator === "iff";
    if (inAtom && !isShared) {
      problems.error(span, "a formula cannot be used as a number; formulas are joined by '&&', '||', '->' and '<->'");
      return;
    }
    if (!isShared && BRANCHING.includes(operator) !== (logic === "ctl")) {
      const ltlInCtl =
        "in CTL each temporal operator has a path quantifier: AX, EX, AF, EF, AG, EG, A[p U q], E[p U q]";
      problems.error(span, logic === "ctl" ? ltlInCtl : `'${operator}' belongs to CTL: use a ctl block, or --ctl`);
      return;
    }
  }
  const body = expression.kind === "quantified" && expression.quantifier !== "count" ? expression.body : undefined;
  for (const child of children(expression))
    checkFormula(logic, child, problems, inAtom || !(connective(expression) || child === body));
}

export function children(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "number":
      return [];
    case "unary":
    case "temporalUnary":
      return [expression.operand];
    case "binary":
    case "temporalBinary":
      return [expression.left, expression.right];
    case "conditional":
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case "path":
      return indices(expression);
    case "channelStatus":
      return [expression.channel];
    case "poll":
      return [expression.channel, ...expression.fields.map(fieldExpression)];
    case "quantified":
      return [expression.from, expression.to, expression.body];
    case "run":
      return expression.arguments;
    case "processQuery":
    case "remoteLabel":
      return expression.pid ? [expression.pid] : [];
    case "remoteRead":
      return expression.pid ? [expression.pid, expression.variable] : [expression.variable];
  }
}

function indices({ segments }: VariablePath): Expression[] {
  return segments.flatMap(({ index }) => index ?? []);
}

function fieldExpression(field: ReceiveArgument): Expression {
  return field.kind === "match" ? field.value : field;
}
