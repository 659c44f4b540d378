import type { Problems } from "../../base/problems";
import { type Origin, type SourceFile, sourceFile } from "../../base/span";
import type { Budget } from "../budget";
import { MAX_SOURCE_CHARACTERS } from "../limits";
import type { Token, TokenKind } from "./token";

/** For text that counts against the limit on characters. What is cut off lies past it even if all lines end in CRLF. */
export function limitedSourceFile(path: string, text: string): SourceFile {
  return sourceFile(path, text.slice(0, 2 * (MAX_SOURCE_CHARACTERS + 1)));
}

const CONTINUATION = /\\[ \t]*\n/g;
const HARMLESS_LINE = /[ \t]*(\/\/|\\?[ \t]*\n|$)/y;
/** As in GNU C, the name of a macro may hold `$` and letters beyond ASCII. */
const WORD = /[\w$\u00c0-\u1fff\u3040-\ud7ff]+/y;
/** Promela's symbols and the preprocessor's, and not C's: `1..N` is three tokens and `::` is one. */
const SYMBOL =
  /<->|\.\.\.?|::|--?>|--|\+\+|<[<=>]|>[>=]|==|![=!]|\?\??|&&|\|\||##|\[\]|\/\\|\\\/|[-+*/%&|^~!<>=()[\]{},;:.@#]/y;

/** Lines are numbered on from `firstLine`. */
export function tokenize(
  file: SourceFile,
  origin: Origin | undefined,
  firstLine: number,
  problems: Problems,
  budget: Budget,
): Token[] {
  const text = file.text.replace(CONTINUATION, "");
  const cursor = new FileCursor(file.text);
  const tokens: Token[] = [];
  let spaced = false;
  let opensLine = true;
  let line = firstLine;
  for (let at = 0; at < text.length; ) {
    const blankEnd = endOfBlank(text, at);
    if (blankEnd === undefined) {
      const start = cursor.moveTo(at);
      problems.fatal({ file, start, end: start + 2, origin }, "this comment is never closed: '*/' is missing");
    }
    if (blankEnd > at) {
      const start = text.startsWith("//", at) ? cursor.swallowingBackslash(at, blankEnd) : undefined;
      if (start !== undefined) {
        const message =
          "this backslash continues the comment, so the next line is a comment too; remove it if that line is code";
        problems.warn({ file, start, end: start + 1, origin }, message);
      }
      spaced = true;
      opensLine ||= text[at] === "\n";
      at = blankEnd;
      continue;
    }
    const { kind, end: stop } = scanToken(text, at);
    const start = cursor.moveTo(at);
    if (spaced) line = firstLine + cursor.line;
    const end = cursor.moveTo(stop - 1) + 1;
    const token = {
      kind,
      text: text.slice(at, stop),
      file,
      start,
      end,
      origin,
      line,
      spaced,
      opensLine,
      frozen: false,
    };
    budget.spend(1, token);
    tokens.push(token);
    spaced = opensLine = false;
    at = stop;
  }
  return tokens;
}

/** The end of the space or comment at `at`: `at` itself if there is none, nothing if the comment is not closed. */
function endOfBlank(text: string, at: number): number | undefined {
  const code = text.charCodeAt(at);
  if (code === 32 || (code >= 9 && code <= 12) || code === 0) return at + 1;
  if (text[at] !== "/") return at;
  if (text[at + 1] === "/") return endOfLine(text, at);
  if (text[at + 1] !== "*") return at;
  const close = text.indexOf("*/", at + 2);
  return close < 0 ? undefined : close + 2;
}

function endOfLine(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

export function scanToken(text: string, at: number): { readonly kind: TokenKind; readonly end: number } {
  const first = text[at];
  WORD.lastIndex = at;
  if (WORD.test(text)) return { kind: first >= "0" && first <= "9" ? "number" : "name", end: WORD.lastIndex };
  SYMBOL.lastIndex = at;
  if (SYMBOL.test(text)) return { kind: "symbol", end: SYMBOL.lastIndex };
  if (first !== '"' && first !== "'")
    return { kind: "stray", end: at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) };
  for (let end = at + 1; end < text.length && text[end] !== "\n"; end += text[end] === "\\" ? 2 : 1) {
    if (text[end] === first) return { kind: first === '"' ? "string" : "character", end: end + 1 };
  }
  return { kind: "stray", end: endOfLine(text, at) };
}

/** Maps rising offsets in the text without continuations to offsets and lines in the file. */
class FileCursor {
  /** Counts from 0. */
  line = 0;
  private removed = 0;
  private readonly continuations: Iterator<RegExpExecArray, undefined>;
  private continuation: RegExpExecArray | undefined;
  private lineEnd: number;

  constructor(private readonly text: string) {
    this.continuations = text.matchAll(CONTINUATION);
    this.continuation = this.continuations.next().value;
    this.lineEnd = endOfLine(text, 0);
  }

  /** The offset in the file of the first backslash by which a `//` comment takes in a line that is no comment itself. */
  swallowingBackslash(commentStart: number, commentEnd: number): number | undefined {
    this.moveTo(commentStart + 1);
    while (this.continuation && this.continuation.index <= commentEnd + this.removed) {
      const { index, 0: joint } = this.continuation;
      HARMLESS_LINE.lastIndex = index + joint.length;
      if (!HARMLESS_LINE.test(this.text)) return index;
      this.skipContinuation();
    }
    return undefined;
  }

  private skipContinuation(): void {
    this.removed += this.continuation?.[0].length ?? 0;
    this.continuation = this.continuations.next().value;
  }

  moveTo(joinedOffset: number): number {
    while (this.continuation && this.continuation.index <= joinedOffset + this.removed) this.skipContinuation();
    const offset = joinedOffset + this.removed;
    for (; this.lineEnd < offset; this.line++) this.lineEnd = endOfLine(this.text, this.lineEnd + 1);
    return offset;
  }
}
