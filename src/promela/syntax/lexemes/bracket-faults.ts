import type { Problem } from "../../../base/problems";
import { lineText, positionOf, type Span } from "../../../base/span";
import { closestWord } from "../../../base/suggest";
import type { Lexeme } from "./lexeme";
import { CLOSERS, T } from "./vocabulary";

export function mismatched(opener: Lexeme, closer: Lexeme): Problem {
  const wanted = `'${CLOSERS.get(opener.text)}' to close the '${opener.text}' on line ${positionOf(opener.span).line}`;
  return {
    span: closer.span,
    message: `expected ${wanted}, but found '${closer.text}'`,
    related: { span: opener.span, message: `the '${opener.text}' is opened here` },
  };
}

/** `inside` runs from the opener to the place where its closer was found to be missing. */
export function unclosed(opener: Lexeme, inside: readonly Lexeme[], noticedAt: Lexeme): Problem {
  const closer = CLOSERS.get(opener.text) ?? "";
  const taken = inside.find((candidate) => candidate.text === closer && seemsMeantForOuter(candidate, opener));
  const blamed = taken?.enclosing ?? opener;
  const isWord = opener.tokenType === T.If || opener.tokenType === T.Do;
  const typo = inside.findLast(
    ({ tokenType, text, enclosing, afterLineEnd }) =>
      isWord && tokenType === T.Name && afterLineEnd && enclosing === blamed && closestWord(text, [closer]),
  );
  const note = typo
    ? { span: typo.span, message: `did you mean '${closer}' here?` }
    : { span: (taken ?? noticedAt).span, message: `expected '${closer}' by here` };
  const form =
    isWord && inside[1]?.text !== "::" ? `; write ${opener.text} :: test -> ... :: else -> ... ${closer}` : "";
  const message = `this '${opener.text}' is never closed: '${closer}' is missing${form}`;
  return { span: blamed.span, message, related: note };
}

/** An inner opener that lacks its closer takes an outer one's, and only the layout shows it. */
function seemsMeantForOuter({ afterLineEnd, enclosing, span }: Lexeme, outer: Lexeme): boolean {
  if (!afterLineEnd || !enclosing) return false;
  const { column } = positionOf(span);
  const isUnderOuter = column === positionOf(outer.span).column && column < positionOf(enclosing.span).column;
  return isUnderOuter || indentation(span) < indentation(enclosing.span);
}

function indentation(span: Span): number {
  const line = lineText(span.file, positionOf(span).line).slice(0, 200);
  return line.replaceAll("\t", "    ").search(/\S/);
}
