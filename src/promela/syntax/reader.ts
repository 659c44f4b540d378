import type { Problems } from "../../base/problems";
import type { SourceFile } from "../../base/span";
import type { Token } from "../preprocess/token";
import type { Formula, Program } from "./ast";
import { checkFormula, type Logic } from "./formula";
import { PromelaGrammar } from "./grammar/program";
import { matchBrackets } from "./lexemes/brackets";
import { type ModelNames, markRemoteReferences, resolveContext } from "./lexemes/context";
import { extractFormulaBlocks } from "./lexemes/formula-blocks";
import { markFormulaOperators } from "./lexemes/formula-words";
import { expandInlines } from "./lexemes/inlines";
import { type Lexeme, lexemesOf } from "./lexemes/lexeme";
import { markQuantifiers } from "./lexemes/quantifiers";
import { T } from "./lexemes/vocabulary";

let sharedGrammar: PromelaGrammar | undefined;

/** Applies the one grammar, which is built on first use. */
function parse<Result>(
  lexemes: readonly Lexeme[],
  problems: Problems,
  rule: (grammar: PromelaGrammar) => Result,
): Result {
  sharedGrammar ??= new PromelaGrammar(false);
  const grammar = sharedGrammar;
  return grammar.read(lexemes, problems, () => rule(grammar));
}

function reportFaults(lexemes: readonly Lexeme[], problems: Problems): void {
  for (const { fault } of lexemes) if (fault) problems.error(fault.span, fault.message, fault.related);
}

export function readModel(
  tokens: readonly Token[],
  problems: Problems,
): Omit<Program, "requested"> & { names: ModelNames } {
  const { expanded, inlineParameters } = expandInlines(lexemesOf(tokens, problems), problems);
  refuseForeignText(expanded, problems);
  const matched = matchBrackets(expanded, problems);
  markQuantifiers(matched);
  const { rest, blocks } = extractFormulaBlocks(matched);
  const { lexemes: code, names } = resolveContext(rest);
  for (const { logic, formula } of blocks) markFormulaOperators(logic, formula, names);
  const lexemes = code.concat(blocks.flatMap((block) => block.lexemes));
  const items = parse(lexemes, problems, (grammar) => grammar.program());
  reportFaults(matched, problems);
  for (const item of items) if ("formula" in item) checkFormula(item.kind, item.formula.expression, problems);
  return { items, inlineParameters, names };
}

/** Reads the tokens of `file` as one formula; or, without a logic, as one expression. */
export function readFormula(
  file: SourceFile,
  tokens: readonly Token[],
  logic: Logic | undefined,
  names: ModelNames,
  problems: Problems,
): Formula | undefined {
  if (tokens.length === 0)
    problems.fatal({ file, start: 0, end: 0 }, `the ${logic ? "formula" : "expression"} is empty`);
  const lexemes = matchBrackets(lexemesOf(tokens, problems), problems);
  refuseForeignText(lexemes, problems);
  markQuantifiers(lexemes);
  if (logic) markFormulaOperators(logic, lexemes, names);
  else markRemoteReferences(lexemes, ({ text }) => names.proctypes.has(text));
  const formula = parse(lexemes, problems, (grammar) => grammar.wholeFormula());
  reportFaults(lexemes, problems);
  if (formula && logic) checkFormula(logic, formula.expression, problems);
  return formula;
}

/** Done before brackets are matched, since those in C or in an unclosed string would only yield confusing errors. */
function refuseForeignText(lexemes: readonly Lexeme[], problems: Problems): void {
  for (const { tokenType, text, span } of lexemes) {
    if (tokenType === T.EmbeddedC)
      problems.fatal(span, `embedded C (${text}) is not supported; write this part in Promela`);
    if (tokenType === T.Stray && text.startsWith('"')) problems.fatal(span, "this string is not closed on its line");
  }
}
