import type { Expression, ReceiveArgument } from "../syntax/ast";

const TEMPORAL_SPELLINGS: Readonly<Record<string, string>> = { implies: "->", iff: "<->" };

/** Operators whose chains read the same with no brackets. */
const CHAINED = new Set(["&&", "||", "+", "*"]);

function operandText(operand: Expression): string {
  const compound = operand.kind === "binary" || operand.kind === "temporalBinary";
  return compound ? `(${expressionText(operand)})` : expressionText(operand);
}

function argumentText(argument: ReceiveArgument): string {
  if (argument.kind === "path") return expressionText(argument);
  return argument.value.kind === "number" ? expressionText(argument.value) : `eval(${expressionText(argument.value)})`;
}

function indexed(name: string, index: Expression | undefined): string {
  return index ? `${name}[${expressionText(index)}]` : name;
}

/** One spelling for each tree, with macros expanded: equal texts in one scope mean equal expressions. */
export function expressionText(node: Expression): string {
  switch (node.kind) {
    case "number":
      return `${node.value}`;
    case "path":
      return node.segments.map(({ name, index }) => indexed(name.text, index)).join(".");
    case "unary":
      return (
        node.operator + (node.operand.kind === "unary" ? `(${operandText(node.operand)})` : operandText(node.operand))
      );
    case "binary": {
      const chain = node.left.kind === "binary" && node.left.operator === node.operator && CHAINED.has(node.operator);
      return `${chain ? expressionText(node.left) : operandText(node.left)} ${node.operator} ${operandText(node.right)}`;
    }
    case "conditional":
      return `(${expressionText(node.condition)} -> ${expressionText(node.whenTrue)} : ${expressionText(node.whenFalse)})`;
    case "channelStatus":
      return `${node.query}(${expressionText(node.channel)})`;
    case "poll":
      return `${expressionText(node.channel)}${node.random ? "??" : "?"}[${node.fields.map(argumentText).join(", ")}]`;
    case "run":
      return `run ${node.process.text}(${node.arguments.map(expressionText).join(", ")})`;
    case "quantified": {
      const [from, to, body] = [node.from, node.to, node.body].map(expressionText);
      return `${node.quantifier} (${node.name.text} : ${from} .. ${to}) (${body})`;
    }
    case "processQuery":
      return `${node.query}(${expressionText(node.pid)})`;
    case "remoteLabel":
      return `${indexed(node.process.text, node.pid)}@${node.label.text}`;
    case "remoteRead":
      return `${indexed(node.process.text, node.pid)}:${expressionText(node.variable)}`;
    case "temporalUnary":
      return `${node.operator} ${operandText(node.operand)}`;
    case "temporalBinary":
      return `${operandText(node.left)} ${TEMPORAL_SPELLINGS[node.operator] ?? node.operator} ${operandText(node.right)}`;
  }
}
