import type { Origin, Span } from "../../base/span";

/** A `stray` is a character that belongs to no token, or a quote that is never closed, with the rest of its line. */
export type TokenKind = "name" | "number" | "string" | "character" | "symbol" | "stray";

export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
  /**
   * Equal for tokens that a C preprocessor would print on one line, and only for those. All of a macro's expansion
   * goes on the line of its name.
   */
  readonly line: number;
  /** White space or a comment comes before it. */
  readonly spaced: boolean;
  /** First on its line, once continuations are joined and comments removed. */
  readonly opensLine: boolean;
  /** A macro's name met inside that macro's own expansion, which C never expands again. */
  readonly frozen: boolean;
}

/** Spelled out, and not spread, so that all tokens share one shape in V8. */
export function copyToken(
  token: Token,
  origin: Origin | undefined,
  line: number,
  spaced: boolean,
  frozen = token.frozen,
): Token {
  const { kind, text, file, start, end } = token;
  return { kind, text, file, start, end, origin, line, spaced, opensLine: false, frozen };
}

/** The tokens on one line, with a single space wherever the source has any. */
export function spell(tokens: readonly Pick<Token, "text" | "spaced">[]): string {
  return tokens.map(({ text, spaced }, index) => (spaced && index > 0 ? ` ${text}` : text)).join("");
}

/** What the tokens count for against a limit: a long one counts as several, since texts are made from them. */
export function weight(tokens: readonly Pick<Token, "text">[]): number {
  let total = 0;
  for (const { text } of tokens) total += 1 + (text.length >> 5);
  return total;
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", f: "\f" };

/** The text between the quotes of a string or character token, with its escapes decoded. */
export function unquote(literal: string): string {
  return literal.slice(1, -1).replace(/\\(.)/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
}
