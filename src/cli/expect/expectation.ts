import { type Diagnostic, diagnostic } from "../../base/diagnostic";
import type { SourceFile, Span } from "../../base/span";
import { isNet } from "../../pnml/load";

/** One `whorl-test:` comment. */
export interface Expectation {
  readonly span: Span;
  /** The options of `verify` as they are written, and as a shell would split them. */
  readonly optionText: string;
  readonly words: readonly string[];
  /** The checks that should be violated. */
  readonly violated: readonly string[];
}

/** Literals are matched only so that a comment's opening inside one is passed over. */
const COMMENT_OR_LITERAL = /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'/g;
/** A comment in XML cannot hold the `--` of an option, so a processing instruction serves too. */
const XML_COMMENT = /<!--[\s\S]*?(?:-->|$)|<\?whorl-test[\s\S]*?(?:\?>|$)/g;
const MARKER = /^<\?whorl-test\s*|^(?:<!--)?[/* \t]*whorl-test[ \t]*:[ \t]*/;
/** Spaces, the arrow, a piece of a word in each of a shell's four forms, or else a quote that is never closed. */
const PIECE = /(\s+)|(=>)|'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^'"])|./gs;

/** A model with no such comment is expected to hold as it stands. */
export function expectationsIn(file: SourceFile): (Expectation | Diagnostic)[] {
  const found: (Expectation | Diagnostic)[] = [];
  for (const { 0: comment, index } of file.text.matchAll(isNet(file) ? XML_COMMENT : COMMENT_OR_LITERAL)) {
    if (!/^[/<]/.test(comment)) continue;
    let lineStart = index;
    for (const line of (comment.startsWith("//") ? comment : comment.replace(/(\*\/|-->|\?>)$/, "")).split("\n")) {
      const marker = MARKER.exec(line)?.[0];
      if (marker) found.push(readExpectation({ file, start: lineStart + marker.length, end: lineStart + line.length }));
      lineStart += line.length + 1;
    }
  }
  return found.length > 0 ? found : [readExpectation({ file, start: 0, end: 0 })];
}

function readExpectation(span: Span): Expectation | Diagnostic {
  const text = span.file.text.slice(span.start, span.end);
  const words: string[] = [];
  let isInWord = false;
  for (const { 1: space, 2: arrow, 3: single, 4: double, 5: escaped, 6: plain, index } of text.matchAll(PIECE)) {
    if (arrow) {
      const violated = text.slice(index + arrow.length).match(/[^\s,]+/g) ?? [];
      return { span, optionText: text.slice(0, index).trim(), words, violated };
    }
    const piece = single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? plain;
    if (piece !== undefined) words.push((isInWord ? words.pop() : "") + piece);
    else if (!space) return diagnostic({ ...span, start: span.start + index }, "this quote is never closed");
    isInWord = !space;
  }
  return { span, optionText: text.trim(), words, violated: [] };
}
