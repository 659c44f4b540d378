import { applyBinary } from "../../ir/arithmetic";
import type * as ast from "../syntax/ast";
import { children, connective, isTemporal } from "../syntax/formula";
import type { Context } from "./context";

type Quantified = Extract<ast.Expression, { kind: "quantified" }>;

const MEANINGS = {
  forall: { operator: "&&", ofNone: 1 },
  exists: { operator: "||", ofNone: 0 },
  count: { operator: "+", ofNone: 0 },
} as const;

const SUBJECT = "this quantifier, written out,";
const TESTS: ReadonlySet<string> = new Set(["!", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]);

/** Puts a number in the place of a name, and folds what that makes constant, so that equal atoms have equal texts. */
class Substitution {
  constructor(
    private readonly quantifier: Quantified,
    private readonly value: number,
    private readonly context: Context,
  ) {}

  of(node: ast.Expression): ast.Expression {
    const { name, span } = this.quantifier;
    this.context.model.quantifiedParts.spend(1, span, SUBJECT);
    switch (node.kind) {
      case "number":
        return { ...node };
      case "path": {
        const [first, second] = node.segments;
        const isBound = first.name.text === name.text && !first.index && !second;
        return isBound ? { kind: "number", span: node.span, value: this.value } : this.path(node);
      }
      case "unary":
      case "temporalUnary":
        return { ...node, operand: this.of(node.operand) };
      case "binary": {
        const [left, right] = [this.of(node.left), this.of(node.right)];
        const isKnown = left.kind === "number" && right.kind === "number" && !["<<", ">>"].includes(node.operator);
        const value = isKnown ? applyBinary(node.operator, left.value | 0, right.value | 0) : undefined;
        return value === undefined ? { ...node, left, right } : { kind: "number", span: node.span, value };
      }
      case "temporalBinary":
        return { ...node, left: this.of(node.left), right: this.of(node.right) };
      case "conditional": {
        const [condition, whenTrue, whenFalse] = children(node).map((child) => this.of(child));
        return { ...node, condition, whenTrue, whenFalse };
      }
      case "channelStatus":
        return { ...node, channel: this.path(node.channel) };
      case "poll":
        return { ...node, channel: this.path(node.channel), fields: node.fields.map((field) => this.field(field)) };
      case "run":
        return node;
      case "processQuery":
        return { ...node, pid: this.of(node.pid) };
      case "remoteLabel":
        return { ...node, pid: node.pid && this.of(node.pid) };
      case "remoteRead":
        return { ...node, pid: node.pid && this.of(node.pid), variable: this.path(node.variable) };
      case "quantified": {
        const body = node.name.text === name.text ? node.body : this.of(node.body);
        return { ...node, from: this.of(node.from), to: this.of(node.to), body };
      }
    }
  }

  private path(path: ast.VariablePath): ast.VariablePath {
    return { ...path, segments: path.segments.map(({ name, index }) => ({ name, index: index && this.of(index) })) };
  }

  private field(field: ast.ReceiveArgument): ast.ReceiveArgument {
    const value = this.of(field.kind === "match" ? field.value : field);
    return field.kind === "path" && value.kind === "path" ? value : { kind: "match", span: field.span, value };
  }
}

/** Gives the value of a bound, or reports that it has none. */
export type BoundReader = (bound: ast.Expression) => number | undefined;

/** The plain conjunction, disjunction or sum, as a balanced tree. Quantifiers inside it remain. */
export function writtenOut(node: Quantified, boundOf: BoundReader, context: Context): ast.Expression {
  const { span, quantifier, body } = node;
  const { operator, ofNone } = MEANINGS[quantifier];
  const number = (value: number): ast.Expression => ({ kind: "number", span, value });
  const isTest = ("operator" in body && TESTS.has(body.operator)) || body.kind === "remoteLabel" || isTemporal(body);
  const [from, to] = [boundOf(node.from), boundOf(node.to)];
  if (from === undefined || to === undefined || from > to) return number(ofNone);
  context.model.quantifiedParts.spend(to - from, span, SUBJECT);
  const isBare = isTest || (quantifier !== "count" && from < to);
  const truth: ast.Expression = isBare
    ? body
    : { kind: "binary", span: body.span, operator: "!=", left: body, right: number(0) };
  const joined = (first: number, last: number): ast.Expression => {
    if (first === last) return new Substitution(node, first, context).of(truth);
    const middle = Math.floor((first + last) / 2);
    return { kind: "binary", span, operator, left: joined(first, middle), right: joined(middle + 1, last) };
  };
  return joined(from, to);
}

/** Writes out the quantifiers that have temporal operators inside them. Any other is a single atom. */
export function withoutTemporalQuantifiers(
  node: ast.Expression,
  boundOf: BoundReader,
  context: Context,
): ast.Expression {
  const visit = (part: ast.Expression): ast.Expression => {
    if (part.kind === "quantified") return isTemporal(part) ? visit(writtenOut(part, boundOf, context)) : part;
    if (!connective(part)) return part;
    const written = children(part);
    const [left, right] = written.map(visit);
    if (left === written[0] && right === written[1]) return part;
    return "left" in part ? { ...part, left, right } : "operand" in part ? { ...part, operand: left } : part;
  };
  return visit(node);
}
