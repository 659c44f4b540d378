import type { IToken, TokenType } from "chevrotain";
import { checkpoint } from "../../../base/limits";
import type { Problem, Problems } from "../../../base/problems";
import { MAX_ERRORS } from "../../../base/problems";
import type { Span } from "../../../base/span";
import type { Token } from "../../preprocess/token";
import { NAMED_CONSTANTS, T, TYPES_BY_SPELLING } from "./vocabulary";

/** A preprocessed token as the grammar sees it. The passes in this folder fill in what depends on its context. */
export interface Lexeme extends Pick<IToken, "tokenType" | "tokenTypeIdx"> {
  readonly text: string;
  /** Where it was written. */
  readonly span: Span;
  /** Where it stands in its statement: `span`, except that an inline's argument stands where the parameter does. */
  readonly site: Span;
  readonly spaced: boolean;
  afterLineEnd: boolean;
  /** The innermost bracket, `if` or `do` that is open here; for a closing one, its partner. */
  enclosing: Lexeme | undefined;
  /** At most one error is reported at each lexeme, and all of them in the order of the lexemes. */
  fault: Problem | undefined;
}

/** A pass gives up after this many faults: more than are shown, since some turn out to be repeats. */
export const MAX_FAULTS = 5 * MAX_ERRORS;

type Placement = Pick<Lexeme, "span" | "site" | "spaced" | "afterLineEnd">;

export function lexeme(type: TokenType, text: string, { span, site, spaced, afterLineEnd }: Placement): Lexeme {
  checkpoint();
  checkpoint();
  return {
    tokenType: type,
    tokenTypeIdx: type.tokenTypeIdx as number,

    text,
    span,
    site,
    spaced,
    afterLineEnd,
    enclosing: undefined,
    fault: undefined,
  };
}

/** Older models have `#define true 1`. A statement's text keeps the word, which means the same as its number. */
export function asWritten(shown: Lexeme): Lexeme {
  const { origin } = shown.span;
  const isNamed = origin?.kind === "macro" && NAMED_CONSTANTS[origin.name] === Number(shown.text);
  return isNamed ? { ...shown, text: origin.name } : shown;
}

export function retype(target: Lexeme, type: TokenType): void {
  target.tokenType = type;
  target.tokenTypeIdx = type.tokenTypeIdx as number;
}

export function lexemesOf(tokens: readonly Token[], problems: Problems): Lexeme[] {
  const lexemes: Lexeme[] = [];
  let line = tokens[0]?.line;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token.text === "*" && tokens[at + 1]?.text === "/" && !tokens[at + 1].spaced) {
      problems.warn(joinSpans(token, tokens[++at]), "this '*/' closes no comment, and is ignored as in SPIN");
      continue;
    }
    const placement = { span: token, site: token, spaced: token.spaced, afterLineEnd: token.line !== line };
    // C sees one token in `1U` or `0fi`, and SPIN a number and a keyword.
    const glued = token.kind === "number" ? /^(\d+)([UVW]|fi|od|unless)$/.exec(token.text) : null;
    lexemes.push(glued ? lexeme(T.Number, glued[1], placement) : lexeme(typeOf(token), token.text, placement));
    if (glued) {
      const type = TYPES_BY_SPELLING.get(glued[2]) ?? T.Name;
      lexemes.push(lexeme(type, glued[2], { ...placement, spaced: true, afterLineEnd: false }));
    }
    line = token.line;
  }
  return lexemes;
}

function typeOf({ kind, text }: Token): TokenType {
  switch (kind) {
    case "name":
      return TYPES_BY_SPELLING.get(text) ?? (/\W/.test(text) ? T.Stray : T.Name);
    case "symbol":
      return TYPES_BY_SPELLING.get(text) ?? T.Stray;
    case "number":
      return /^\d+$/.test(text) ? T.Number : T.Stray;
    case "character":
      return /^'\\?.'$/.test(text) ? T.NamedConstant : T.Stray;
    case "string":
      return T.String;
    case "stray":
      return T.Stray;
  }
}

/** The span from one to the other, in the innermost text (macro, inline or file) that holds both. */
export function joinSpans(first: Span, last: Span): Span {
  if (first === last) return first;
  if (first.origin === last.origin && first.file === last.file) {
    const { file, origin } = first;
    return { file, start: Math.min(first.start, last.start), end: Math.max(first.end, last.end), origin };
  }
  const around = new Map<Span["origin"], Span>();
  for (let span: Span | undefined = last; span; span = span.origin?.usedAt) around.set(span.origin, span);
  for (let span: Span | undefined = first; span; span = span.origin?.usedAt) {
    const partner = around.get(span.origin);
    if (partner?.file === span.file) return joinSpans(span, partner);
  }
  return first;
}

/** The span of a piece of an expression. One that lies within an inline's argument is placed at the call. */
export function spanBetween(first: Lexeme, last: Lexeme): Span {
  return first.site === last.site ? joinSpans(first.span, last.span) : joinSpans(first.site, last.site);
}
