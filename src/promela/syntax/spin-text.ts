/** Statements as SPIN prints them, since scripts and tools match that text. */

import type { Declarator, Expression, Program, ReceiveArgument, Sequence, Statement } from "./ast";

function list(values: readonly Expression[]): string {
  return values.map(text).join(",");
}

function indexed(name: string, index: Expression | undefined): string {
  return index ? `${name}[${text(index)}]` : name;
}

function fieldsText(fields: readonly ReceiveArgument[]): string {
  const one = (field: ReceiveArgument): string => {
    if (field.kind === "path") return text(field);
    const { value } = field;
    if (value.kind === "unary" && value.operator === "-" && value.operand.kind === "number")
      return `-${text(value.operand)}`;
    return value.kind === "number" ? text(value) : `eval(${text(value)})`;
  };
  return fields.map(one).join(",");
}

function text(node: Expression): string {
  switch (node.kind) {
    case "number":
      return `${node.value | 0}`;
    case "path":
      return node.segments.map(({ name, index }) => indexed(name.text, index)).join(".");
    case "unary":
    case "temporalUnary":
      return `${node.operator}(${text(node.operand)})`;
    case "binary":
    case "temporalBinary":
      return `(${text(node.left)}${node.operator}${text(node.right)})`;
    case "conditional":
      return `( (${text(node.condition)}) -> (${text(node.whenTrue)}) : (${text(node.whenFalse)}) )`;
    case "channelStatus":
      return `${node.query}(${text(node.channel)})`;
    case "poll":
      return `${text(node.channel)}${node.random ? "??" : "?"}[${fieldsText(node.fields)}]`;
    case "run":
      return `run ${node.process.text}(${list(node.arguments)})`;
    case "quantified":
      return `${node.quantifier}(${node.name.text}:${text(node.from)}..${text(node.to)})(${text(node.body)})`;
    case "processQuery":
      return `${node.query}(${text(node.pid)})`;
    case "remoteLabel":
      return `(${indexed(node.process.text, node.pid)}._p==${node.label.text})`;
    case "remoteRead":
      return `${indexed(node.process.text, node.pid)}.${text(node.variable)}`;
  }
}

/** SPIN shows the format as it would stand in a C string inside another. */
function formatText(format: string): string {
  return JSON.stringify(format).slice(1, -1).replaceAll('\\"', "\\'").replaceAll("\\", "\\\\");
}

export function spinDeclaratorText({ name, length, initializer }: Declarator): string {
  return `${name.text}${length ? "[0]" : ""} = ${initializer?.kind === "value" ? text(initializer.value) : 0}`;
}

export function spinText(statement: Statement): string {
  switch (statement.kind) {
    case "condition":
      return `(${text(statement.condition)})`;
    case "assign":
      return `${text(statement.target)} = ${text(statement.value)}`;
    case "increment":
      return `${text(statement.target)} = (${text(statement.target)}${statement.operator}1)`;
    case "assert":
      return `assert(${text(statement.condition)})`;
    case "print":
      if (statement.text.startsWith("printm")) return `printm(${list(statement.values)})`;
      return `printf(${[`'${formatText(statement.format)}'`, ...statement.values.map(text)].join(",")})`;
    case "send":
      return `${text(statement.channel)}${statement.sorted ? "!!" : "!"}${list(statement.values)}`;
    case "receive": {
      const fields = fieldsText(statement.fields);
      return `${text(statement.channel)}${statement.random ? "??" : "?"}${statement.peek ? `<${fields}>` : fields}`;
    }
    case "setPriority":
      return `set_priority(${list([statement.pid, statement.priority])})`;
    default:
      return statement.text;
  }
}

function* sequenceLines({ statements }: Pick<Sequence, "statements">, indent: string): Generator<string> {
  const inner = `${indent}   `;
  for (const statement of statements) {
    for (const label of statement.labels) yield `${label.text}:`;
    if ("options" in statement) {
      yield indent + statement.kind;
      for (const option of statement.options) {
        yield `${indent}::`;
        yield* sequenceLines(option, inner);
      }
      yield `${indent}${statement.kind === "if" ? "fi" : "od"};`;
    } else if ("body" in statement) {
      yield `${indent}${statement.kind === "block" || statement.kind === "inline" ? "" : `${statement.text} `}{`;
      yield* sequenceLines(statement.body, inner);
      yield `${indent}};`;
    } else if (statement.kind === "unless") {
      yield `${indent}{`;
      yield* sequenceLines({ statements: [statement.main] }, inner);
      yield `${indent}} unless {`;
      yield* sequenceLines({ statements: [statement.escape] }, inner);
      yield `${indent}};`;
    } else yield `${indent}${spinText(statement)};`;
  }
}

/** Each body with its macros and inlines expanded. */
export function* expandedLines({ items }: Program): Generator<string> {
  for (const item of items) {
    if (!("body" in item)) continue;
    const name = item.name?.text ?? item.kind;
    yield `proctype ${name === "init" || !item.name ? `:${name}:` : name}()`;
    yield "{";
    yield* sequenceLines(item.body, "   ");
    yield "}";
  }
}
