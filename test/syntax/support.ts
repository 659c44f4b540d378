import type { Expression, Program, ReceiveArgument, Sequence, Statement } from "../../src/promela/syntax/ast";
import { type ParsedProgram, type ProgramSource, parseProgram } from "../../src/promela/syntax/parse";

export function parse(text: string, options: Partial<ProgramSource> = {}): ParsedProgram {
  const none = { defines: [], includeDirectories: [], ltl: [], ctl: [], expressions: [] };
  return parseProgram({ path: "model.pml", text, readFile: () => undefined, ...none, ...options });
}

export function programOf(text: string, options: Partial<ProgramSource> = {}): Program {
  const { program, errors } = parse(text, options);
  if (!program) throw new Error(errors.map(({ line, message }) => `${line}: ${message}`).join("\n"));
  return program;
}

/** The statements of an `init` with this body. */
export function statementsOf(body: string, before = ""): readonly Statement[] {
  const init = programOf(`${before}\ninit { ${body} }`).items.findLast((item) => item.kind === "proctype");
  return init?.body.statements ?? [];
}

/** The structure of statements on one line: `if[a, b | c]`, `inline{a, b}`, `L:a`. */
export function outline(statements: readonly Statement[]): string {
  const inside = (sequence: Sequence): string => outline(sequence.statements);
  const one = (statement: Statement): string => {
    if ("options" in statement) return `${statement.kind}[${statement.options.map(inside).join(" | ")}]`;
    if ("body" in statement) return `${statement.kind}{${inside(statement.body)}}`;
    if (statement.kind === "unless") return `(${outline([statement.main])} unless ${outline([statement.escape])})`;
    return statement.text;
  };
  return statements.map((each) => each.labels.map(({ text }) => `${text}:`).join("") + one(each)).join(", ");
}

/** An expression with every operator in brackets. */
export function bracketed(node: Expression | ReceiveArgument): string {
  const index = (inner: Expression | undefined): string => (inner ? `[${bracketed(inner)}]` : "");
  switch (node.kind) {
    case "number":
      return String(node.value);
    case "path":
      return node.segments.map((segment) => segment.name.text + index(segment.index)).join(".");
    case "unary":
    case "temporalUnary":
      return `(${node.operator} ${bracketed(node.operand)})`;
    case "binary":
    case "temporalBinary":
      return `(${bracketed(node.left)} ${node.operator} ${bracketed(node.right)})`;
    case "conditional":
      return `(${bracketed(node.condition)} ? ${bracketed(node.whenTrue)} : ${bracketed(node.whenFalse)})`;
    case "channelStatus":
      return `${node.query}(${bracketed(node.channel)})`;
    case "processQuery":
      return `${node.query}(${bracketed(node.pid)})`;
    case "poll":
      return `${node.random ? "randomPoll" : "poll"}(${[node.channel, ...node.fields].map(bracketed)})`;
    case "match":
      return `=${bracketed(node.value)}`;
    case "run":
      return `run ${node.process.text}(${node.arguments.map(bracketed)})${index(node.priority)}`;
    case "remoteLabel":
      return `at(${node.process.text}${index(node.pid)},${node.label.text})`;
    case "remoteRead":
      return `read(${node.process.text}${index(node.pid)},${bracketed(node.variable)})`;
  }
}

export function repeated(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}
