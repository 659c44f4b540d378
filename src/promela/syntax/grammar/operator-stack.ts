import type { Problems } from "../../../base/problems";
import type { BinaryOperator, UnaryOperator } from "../../../ir/expression";
import { MAX_EXPRESSION_DEPTH } from "../../limits";
import { BINARY_PRECEDENCE } from "../../preprocess/precedence";
import type { BoundName, Expression, Quantifier, TemporalBinaryOperator, TemporalUnaryOperator } from "../ast";
import { type Lexeme, spanBetween } from "../lexemes/lexeme";
import { lastUseOf } from "../lexemes/quantifiers";
import { T } from "../lexemes/vocabulary";
import { FORMULA_INFIXES, temporalPrefixes } from "../temporal-operators";

export interface Operand {
  readonly expression: Expression;
  /** The indices of its first and last lexemes, with any brackets around it. */
  readonly first: number;
  readonly last: number;
  /** The longest chain of operators in it, each applied to the result of the next. */
  readonly height: number;
}

export interface OperatorContext {
  readonly lexemes: readonly Lexeme[];
  readonly problems: Problems;
  /** While a formula is read, where each of its parts lies. */
  readonly parts?: Map<Expression, Operand>;
}

interface Pending {
  readonly operator: string;
  readonly level: number;
  readonly at: number;
  /** 1 for a prefix operator; more than 2 for a run of one associative operator. */
  arity: number;
  /** A quantifier binds as `[]` does, but stays open up to the last use of its name. */
  readonly binding?: { readonly bound: BoundName; readonly lastUse: number };
}

/** These fit around `||` (1), `&&` (2) and `|` (3), so `[] x != 5` is `[] (x != 5)` and `[] p U q` is `([] p) U q`. */
const IMPLICATION_LEVEL = 0.5;
const UNTIL_LEVEL = 2.25;
const TEMPORAL_PREFIX_LEVEL = 2.5;
const PREFIX_LEVEL = Number.POSITIVE_INFINITY;

const ASSOCIATIVE = new Set(["&&", "||", "+", "*", "&", "|", "^"]);
/** A longer run of an associative operator is split in halves, which changes neither its value nor its order. */
const LONGEST_LEFT_NESTED_RUN = 16;

/** Builds the tree of a flat run of operators and operands without recursion: Dijkstra's shunting-yard algorithm. */
export class OperatorStack {
  private readonly operands: Operand[] = [];
  private readonly pending: Pending[] = [];

  constructor(private readonly context: OperatorContext) {}

  pushOperand(operand: Operand): void {
    this.operands.push(this.record(operand));
  }

  pushPrefix(at: number): void {
    const { text } = this.context.lexemes[at];
    const temporal = temporalPrefixes(text);
    const level = temporal.length > 0 ? TEMPORAL_PREFIX_LEVEL : PREFIX_LEVEL;
    for (const operator of temporal.length > 0 ? temporal : text) this.pending.push({ operator, level, at, arity: 1 });
  }

  pushQuantifier(at: number, bound: BoundName): void {
    const { lexemes } = this.context;
    const binding = { bound, lastUse: lastUseOf(lexemes, at) };
    this.pending.push({ operator: lexemes[at].text, level: TEMPORAL_PREFIX_LEVEL, at, arity: 1, binding });
  }

  pushInfix(at: number): void {
    const { text, span, tokenType } = this.context.lexemes[at];
    const operator = tokenType === T.ShortConnective ? text.repeat(2) : (FORMULA_INFIXES.get(text) ?? text);
    const isImplication = operator === "implies" || operator === "iff";
    const level = BINARY_PRECEDENCE.get(operator) ?? (isImplication ? IMPLICATION_LEVEL : UNTIL_LEVEL);
    for (let top = this.pending.at(-1); top && top.level >= level; top = this.pending.at(-1)) {
      if (top.binding && at < top.binding.lastUse) break;
      if (top.operator === operator && ASSOCIATIVE.has(operator)) {
        top.arity++;
        return;
      }
      if (top.level === level && !BINARY_PRECEDENCE.has(operator) && !(operator === "iff" && top.operator === "iff")) {
        const earlier = this.context.lexemes[top.at].text;
        const reading = `'a ${earlier} b ${text} c' is read as '(a ${earlier} b) ${text} c', as in SPIN`;
        this.context.problems.warn(span, `${reading}; add brackets to say what you mean`);
      }
      this.reduce(top);
    }
    this.pending.push({ operator, level, at, arity: 2 });
  }

  finish(): Operand {
    for (let top = this.pending.at(-1); top; top = this.pending.at(-1)) this.reduce(top);
    return this.operands[0];
  }

  private reduce(top: Pending): void {
    this.pending.pop();
    const operands = this.operands.splice(-top.arity);
    this.operands.push(top.arity === 1 ? this.applyPrefix(top, operands[0]) : this.fold(top.operator, operands));
  }

  private applyPrefix(
    { operator, level, at, binding }: Pending,
    { expression: operand, last, height }: Operand,
  ): Operand {
    const span = spanBetween(this.context.lexemes[at], this.context.lexemes[last]);
    const expression: Expression = binding
      ? { kind: "quantified", span, quantifier: operator as Quantifier, ...binding.bound, body: operand }
      : level === PREFIX_LEVEL
        ? { kind: "unary", span, operator: operator as UnaryOperator, operand }
        : { kind: "temporalUnary", span, operator: operator as TemporalUnaryOperator, operand };
    return this.record({ expression, first: at, last, height: height + 1 });
  }

  private fold(operator: string, run: readonly Operand[]): Operand {
    if (run.length <= LONGEST_LEFT_NESTED_RUN) return run.reduce((left, right) => this.join(operator, left, right));
    const middle = run.length >> 1;
    return this.join(operator, this.fold(operator, run.slice(0, middle)), this.fold(operator, run.slice(middle)));
  }

  private join(operator: string, one: Operand, other: Operand): Operand {
    const span = spanBetween(this.context.lexemes[one.first], this.context.lexemes[other.last]);
    const left = one.expression;
    const right = other.expression;
    const expression: Expression = BINARY_PRECEDENCE.has(operator)
      ? { kind: "binary", span, operator: operator as BinaryOperator, left, right }
      : { kind: "temporalBinary", span, operator: operator as TemporalBinaryOperator, left, right };
    const height = Math.max(one.height, other.height) + 1;
    return this.record({ expression, first: one.first, last: other.last, height });
  }

  private record(operand: Operand): Operand {
    const { parts, problems } = this.context;
    if (operand.height > MAX_EXPRESSION_DEPTH) {
      problems.fatal(operand.expression.span, `this expression passes the limit of ${MAX_EXPRESSION_DEPTH} levels`);
    }
    // The first record of an expression is the one without brackets.
    if (parts && !parts.has(operand.expression)) parts.set(operand.expression, operand);
    return operand;
  }
}
