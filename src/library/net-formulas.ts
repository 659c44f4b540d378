/** A net's formulas are written as Promela's are. */

import type { Problems } from "../base/problems";
import type { Span } from "../base/span";
import { atLeast, type Condition, combined, MAX_TOKENS, negation, scaled } from "../ir/net";
import type { FormulaSyntax } from "../pnml/load";
import { applied, type NetFormula, type Vocabulary, type Word } from "../pnml/vocabulary";
import { Budget } from "../promela/budget";
import { type Token, unquote } from "../promela/preprocess/token";
import { tokenize } from "../promela/preprocess/tokenize";
import type { Expression } from "../promela/syntax/ast";
import { children, connective } from "../promela/syntax/formula";
import { readFormula } from "../promela/syntax/reader";
import { FORMULA_INFIXES, temporalPrefixes } from "../promela/syntax/temporal-operators";

type Amount = { readonly weights: readonly (readonly [number, number])[]; readonly constant: number };
type Leaf = { readonly span: Span } & ({ readonly amount: Amount } | { readonly condition: Condition });

const MAX_FORMULA_TOKENS = 1_000_000;

function isOperatorWord(text: string): boolean {
  return FORMULA_INFIXES.has(text) || temporalPrefixes(text).length > 0 || text === "A" || text === "E";
}

class FormulaReader {
  /** By where each begins. */
  private readonly leaves = new Map<number, Leaf>();

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly problems: Problems,
  ) {}

  /** Makes a plain name of what Promela would not take for one: `full`, `"m1-busy"`, `fireable(t)` or a long number. */
  plainTokens(tokens: readonly Token[]): Token[] {
    const { vocabulary, problems, leaves } = this;
    const wordOf = (span: Token): Word => ({ text: span.kind === "string" ? unquote(span.text) : span.text, span });
    const plain: Token[] = [];
    for (let at = 0; at < tokens.length; at++) {
      let span = tokens[at];
      const { kind, text, start } = span;
      if (text === "fireable" && tokens[at + 1]?.text === "(") {
        if (tokens[at + 3]?.text !== ")")
          problems.fatal(span, 'write fireable(t), or fireable("t-1") for a name with signs or spaces');
        span = { ...span, end: tokens[at + 3].end };
        leaves.set(start, { span, condition: vocabulary.fireable(wordOf(tokens[at + 2])) });
        at += 3;
      } else if (/^\d+$/.test(text) || ((text === "true" || text === "false") && !vocabulary.places.has(text))) {
        leaves.set(start, { span, amount: { weights: [], constant: text === "true" ? 1 : Number(text) || 0 } });
      } else if (text === "deadlock" && !vocabulary.places.has(text)) {
        leaves.set(start, { span, condition: vocabulary.deadlock });
      } else if (kind === "string" || (kind === "name" && !isOperatorWord(text))) {
        leaves.set(start, { span, amount: this.tokensIn(wordOf(span)) });
      }
      plain.push(leaves.has(start) ? { ...span, kind: "name", text: `_${text.replace(/\W/g, "")}_` } : span);
    }
    return plain;
  }

  formula(node: Expression): NetFormula {
    const { span } = node;
    const word = { span, text: span.file.text.slice(span.start, span.end).replace(/\s+/g, " ") };
    const kind = connective(node);
    if (!kind || kind === "atom") return { kind: "condition", condition: this.condition(node), ...word };
    const operands = children(node).map((child) => this.formula(child));
    return applied(kind, operands, word);
  }

  private tokensIn(word: Word): Amount {
    return { weights: [[this.vocabulary.places.find(word) ?? 0, 1]], constant: 0 };
  }

  private condition(node: Expression): Condition {
    const leaf = node.kind === "path" ? this.leaves.get(node.span.start) : undefined;
    if (leaf && "condition" in leaf) return leaf.condition;
    const isComparison = node.kind === "binary" && /^([<>]=?|[=!]=)$/.test(node.operator);
    const difference = isComparison ? this.sum(node.left, node.right, -1) : this.amount(node);
    const { weights, constant } = this.checked(difference, node.span);
    const [above, below] = [atLeast(weights, 1 - constant), atLeast(scaled(weights, -1), 1 + constant)];
    // A place alone says that it is marked.
    const differs =
      weights.length === 1 && weights[0][1] > 0 && constant === 0 ? above : combined("any", [above, below]);
    const meanings: Record<string, Condition> = {
      ...{ ">": above, "<": below, "!=": differs },
      ...{ "<=": negation(above), ">=": negation(below), "==": negation(differs) },
    };
    return meanings[isComparison ? node.operator : "!="];
  }

  private sum(left: Expression, right: Expression, sign: number): Amount {
    const [one, other] = [this.amount(left), this.amount(right)];
    return {
      weights: [...one.weights, ...scaled(other.weights, sign)],
      constant: one.constant + sign * other.constant,
    };
  }

  private amount(node: Expression): Amount {
    const times = ({ weights, constant }: Amount, factor: number): Amount =>
      this.checked({ weights: scaled(weights, factor), constant: factor * constant }, node.span);
    if (node.kind === "path" && node.segments.length === 1 && !node.segments[0].index) {
      const leaf = this.leaves.get(node.span.start) ?? { amount: this.tokensIn(node.segments[0].name) };
      if ("amount" in leaf) return times(leaf.amount, 1);
    }
    if (node.kind === "unary" && node.operator === "-") return times(this.amount(node.operand), -1);
    if (node.kind === "binary" && (node.operator === "+" || node.operator === "-"))
      return times(this.sum(node.left, node.right, node.operator === "+" ? 1 : -1), 1);
    if (node.kind === "binary" && node.operator === "*") {
      const [left, right] = [this.amount(node.left), this.amount(node.right)];
      if (left.weights.length === 0) return times(right, left.constant);
      if (right.weights.length === 0) return times(left, right.constant);
    }
    return this.problems.fatal(
      node.span,
      "a number in a net's formula must be a sum of constants and multiples of places",
    );
  }

  private checked(amount: Amount, span: Span): Amount {
    const weight = amount.weights.reduce((all, [, one]) => all + Math.abs(one), 0);
    if (Math.max(weight, Math.abs(amount.constant)) > MAX_TOKENS)
      this.problems.fatal(span, "this number is above the limit of 2^48");
    return amount;
  }
}

export const readNetFormula: FormulaSyntax = (file, logic, vocabulary, problems) => {
  const reader = new FormulaReader(vocabulary, problems);
  const written = tokenize(file, undefined, 0, problems, new Budget(problems, MAX_FORMULA_TOKENS, "tokens"));
  const used = new Set(written.map(({ text }) => text).filter((text) => vocabulary.places.has(text)));
  const parsed = readFormula(file, reader.plainTokens(written), logic, { used, proctypes: new Set() }, problems);
  return parsed && !problems.failed ? reader.formula(parsed.expression) : undefined;
};
