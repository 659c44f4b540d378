import type { Expression } from "./expression";
import { operands } from "./traverse";

const keys = new WeakMap<Expression, string>();

function ownKey(expression: Expression): string {
  switch (expression.kind) {
    case "read":
      return `v${expression.reference.variable.id}`;
    case "constant":
    case "system":
      return `${expression.value}`;
    case "unary":
    case "binary":
      return expression.operator;
    case "conditional":
      return "?";
    case "channelStatus":
    case "processQuery":
      return expression.query;
    case "poll":
      return `poll ${expression.random} ${expression.fields.map(({ kind }) => kind)}`;
    case "messageField":
      return `field ${expression.message} ${expression.field}`;
    case "anyProcessAt":
      return expression.mark;
    case "remoteLabel":
      return `t${expression.processType}@${expression.locations}`;
    case "remoteRead":
      return `t${expression.processType}:${expression.reference.variable.id}`;
  }
}

/** Equal for expressions that are written alike. */
export function keyOf(expression: Expression): string {
  let key = keys.get(expression);
  if (key === undefined) {
    key = `${ownKey(expression)}(${operands(expression).map(keyOf)})`;
    keys.set(expression, key);
  }
  return key;
}
