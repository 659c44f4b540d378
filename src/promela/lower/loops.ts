import type { Span } from "../../base/span";
import type { BinaryOperator } from "../../ir/expression";
import { type Storage, scalarType } from "../check/data-types";
import { expressionText } from "../check/expression-text";
import type * as ast from "../syntax/ast";
import type { Context } from "./context";
import { lowerExpression, lowerPlace } from "./expressions";
import { bareName } from "./places";
import { allocate } from "./storage";

type Statement<Kind> = Extract<ast.Statement, { kind: Kind }>;

/** `for` and `select` in plain statements: `start`, then a `do` over the options. */
export interface CountingLoop {
  readonly start: ast.Statement;
  readonly options: readonly ast.Sequence[];
}

const MAX_ONE_STEP_CHOICES = 33;
/** Not a name that a model can write. */
const MESSAGE_COUNTER = "(for)";

function number(value: number, span: Span): ast.Expression {
  return { kind: "number", value, span };
}

function assignment(target: ast.VariablePath, value: ast.Expression, span: Span): ast.Statement {
  return {
    kind: "assign",
    target,
    value,
    span,
    labels: [],
    text: `${expressionText(target)} = ${expressionText(value)}`,
  };
}

interface Count {
  readonly counter: ast.VariablePath;
  readonly from: ast.Expression;
  readonly operator: BinaryOperator;
  readonly to: ast.Expression;
}

function countingLoop(
  { counter, from, operator, to }: Count,
  body: readonly ast.Statement[],
  { kind, span }: ast.Statement,
): CountingLoop {
  const common = { span, labels: [] };
  const condition: ast.Expression = { kind: "binary", operator, left: counter, right: to, span };
  const round: ast.Statement[] = [
    { ...common, kind: "condition", condition, text: expressionText(condition) },
    ...body,
    { ...common, kind: "increment", target: counter, operator: "+", text: `${expressionText(counter)}++` },
  ];
  const leave: ast.Statement[] = [{ ...common, kind: "break", text: "break" }];
  if (kind !== "select") leave.unshift({ ...common, kind: "else", text: "else" });
  return {
    start: assignment(counter, from, span),
    options: [round, leave].map((statements) => ({ statements, end: span })),
  };
}

/** Loops in one block share a counter, as in SPIN. */
function messageCounter(span: Span, context: Context): ast.VariablePath {
  const name = { text: MESSAGE_COUNTER, span };
  if (!context.names.declaresHere(name.text)) {
    const storage = allocate(
      { name, type: { kind: "scalar", scalar: { ...scalarType("unsigned"), bits: 16 } } },
      false,
      context,
    );
    context.names.define(name, { kind: "variable", storage });
  }
  return { kind: "path", span, segments: [{ name }] };
}

function overMessages(statement: Statement<"forIn">, context: Context): CountingLoop {
  const { counter: message, source: channel, span, body } = statement;
  const [channelText, messageText] = [channel, message].map(expressionText);
  const common = { span, labels: [], channel };
  const rotate: ast.Statement[] = [
    {
      ...common,
      kind: "receive",
      fields: [message],
      random: false,
      peek: false,
      text: `${channelText}?${messageText}`,
    },
    { ...common, kind: "send", values: [message], sorted: false, text: `${channelText}!${messageText}` },
  ];
  const to: ast.Expression = { kind: "channelStatus", query: "len", channel, span };
  const count: Count = { counter: messageCounter(span, context), from: number(0, span), operator: "<", to };
  return countingLoop(count, [...rotate, ...body.statements], statement);
}

/** What the path names, where its last segment may be a whole array. */
function sourceOf(path: ast.VariablePath, context: Context): Storage | undefined {
  const last = path.segments[path.segments.length - 1];
  const segments = [...path.segments.slice(0, -1), { ...last, index: number(0, path.span) }];
  return lowerPlace({ ...path, segments }, context)?.storage;
}

function overSource(statement: Statement<"forIn">, context: Context): CountingLoop {
  const { counter, source, span, body } = statement;
  const storage = sourceOf(source, context);
  const length = storage?.member.length;
  const { name, index } = source.segments[source.segments.length - 1];
  const { problems } = context.model;
  if (storage?.kind === "scalar" && storage.variable.type.name === "chan") {
    const takesMessages = length === undefined || (index && sourceOf(counter, context)?.kind === "structure");
    if (takesMessages) return overMessages(statement, context);
  }
  if (storage && length === undefined) {
    problems.error(source.span, `'${expressionText(source)}' is neither an array nor a channel`);
  } else if (storage && index) {
    lowerExpression(index, context);
    problems.warn(index.span, `as in SPIN, this index is ignored: the loop counts through all of '${name.text}'`);
  }
  const count: Count = { counter, from: number(0, span), operator: "<=", to: number((length ?? 1) - 1, span) };
  return countingLoop(count, body.statements, statement);
}

export function expandLoop(statement: Statement<"forRange" | "forIn" | "select">, context: Context): CountingLoop {
  if (statement.kind === "forIn") return overSource(statement, context);
  const { from, to } = statement;
  if (from.kind === "number" && to.kind === "number" && (from.value | 0) > (to.value | 0)) {
    context.model.problems.error(
      from.span,
      `this range is empty: it counts upwards, from ${from.value} to ${to.value}`,
    );
  }
  if (statement.kind === "select")
    return countingLoop({ counter: statement.target, from, operator: "<", to }, [], statement);
  return countingLoop({ counter: statement.counter, from, operator: "<=", to }, statement.body.statements, statement);
}

/** Outside inlines, SPIN's lexer rewrites such a `select` as text, and not quite as its parser expands the others. */
export function isPlainSelect({ target, literalBounds }: Statement<"select">): boolean {
  return literalBounds && /^[A-Za-z0-9]+$/.test(bareName(target) ?? "");
}

/** The options of the single `if` that SPIN makes of a plain `select`, if it is short. */
export function selectInOneStep({ target, from, to, span }: Statement<"select">): ast.Sequence[] | undefined {
  if (from.kind !== "number" || to.kind !== "number") return undefined;
  const length = to.value - from.value + 1;
  if (length < 1 || length > MAX_ONE_STEP_CHOICES) return undefined;
  return Array.from({ length }, (_, offset) => ({
    statements: [assignment(target, number(from.value + offset, span), span)],
    end: span,
  }));
}
