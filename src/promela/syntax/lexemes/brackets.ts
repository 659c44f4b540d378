import { excerpt } from "../../../source/diagnostic";
import { lineText, positionOf } from "../../../source/span";
import { closestWord } from "../../../source/suggest";
import { MAX_ERRORS, MAX_NESTING } from "../../limits";
import type { Problems } from "../../preprocess/problems";
import { type Fault, type Lexeme, lexeme, retype } from "./lexeme";
import { T, TYPES_BY_SPELLING } from "./vocabulary";

const CLOSERS: ReadonlyMap<string, string> = new Map(
  Object.entries({ "(": ")", "[": "]", "{": "}", if: "fi", do: "od" }),
);
const OPENERS: ReadonlyMap<string, string> = new Map([...CLOSERS].map(([opener, closer]) => [closer, opener]));
const TOP_LEVEL_TYPES = new Set([T.Active, T.Proctype, T.Init, T.Claim, T.Logic, T.Typedef]);

export function isOpener({ text }: Lexeme): boolean {
  return CLOSERS.has(text);
}

export function isCloser({ text, tokenType }: Lexeme): boolean {
  return OPENERS.has(text) && tokenType !== T.Stray;
}

export function startsTopLevelItem({ tokenType }: Lexeme): boolean {
  return TOP_LEVEL_TYPES.has(tokenType);
}

/**
 * Pairs up brackets, `if` with `fi` and `do` with `od`, and sets each lexeme's `enclosing`. A mistake becomes a
 * fault and is repaired, so that the parser always sees balanced text and can go on to find other mistakes.
 */
export function matchBrackets(input: readonly Lexeme[], problems: Problems): Lexeme[] {
  const output: Lexeme[] = [];
  const open: Lexeme[] = [];
  let faults = 0;
  /** Openers less closers in the whole text. It tells a missing closer from a wrong or extra one. */
  const surplus = Object.fromEntries([...CLOSERS.keys()].map((opener) => [opener, 0]));
  for (const { text } of input) {
    const opener = OPENERS.get(text);
    if (opener) surplus[opener]--;
    else if (CLOSERS.has(text)) surplus[text]++;
  }

  function pushCloser(opener: Lexeme, place: Lexeme): Lexeme {
    const text = CLOSERS.get(opener.text) ?? "";
    const closer = lexeme(TYPES_BY_SPELLING.get(text) ?? T.Stray, text, place);
    closer.enclosing = opener;
    output.push(closer);
    surplus[opener.text]--;
    return closer;
  }

  function abandonFrom(depth: number, noticedAt: Lexeme): void {
    for (const opener of open.splice(depth).reverse()) {
      if (faults++ < MAX_ERRORS) opener.fault = unclosed(opener, output.slice(output.lastIndexOf(opener)), noticedAt);
      pushCloser(opener, noticedAt);
    }
  }

  function close(closer: Lexeme, wanted: string): void {
    const depth = open.findLastIndex(({ text }) => text === wanted);
    const innermost = open.at(-1);
    if (depth >= 0 && (depth === open.length - 1 || surplus[wanted] >= 0)) {
      if (depth < open.length - 1) abandonFrom(depth + 1, closer);
      closer.enclosing = open.pop();
      output.push(closer);
      return;
    }
    if (innermost && (surplus[innermost.text] > 0 || (surplus[wanted] >= 0 && innermost.text !== "{"))) {
      open.pop();
      pushCloser(innermost, closer).fault = faults++ < MAX_ERRORS ? mismatched(innermost, closer) : undefined;
    } else {
      retype(closer, T.Stray);
      closer.enclosing = innermost;
      closer.fault = { span: closer.span, message: `this '${closer.text}' has no '${wanted}' to close` };
      output.push(closer);
    }
    surplus[wanted]++;
  }

  for (const current of input) {
    const wanted = OPENERS.get(current.text);
    if (wanted) {
      close(current, wanted);
      continue;
    }
    if (surplus["{"] > 0 && startsTopLevelItem(current)) abandonFrom(0, current);
    while (current.text === ";" && open.length > 1 && "([".includes(open[open.length - 1].text)) {
      if (surplus[open[open.length - 1].text] <= 0) break;
      abandonFrom(open.length - 1, current);
    }
    current.enclosing = open.at(-1);
    output.push(current);
    if (isOpener(current) && open.push(current) > MAX_NESTING) {
      problems.fatal(current.span, `this is nested past the limit of ${MAX_NESTING} levels`);
    }
  }
  abandonFrom(0, input[input.length - 1]);
  return output;
}

function mismatched(opener: Lexeme, closer: Lexeme): Fault {
  const wanted = `'${CLOSERS.get(opener.text)}' to close the '${opener.text}' on line ${positionOf(opener.span).line}`;
  return {
    span: closer.span,
    message: `expected ${wanted}, but found '${closer.text}'`,
    related: [excerpt(opener.span, `the '${opener.text}' is opened here`)],
  };
}

function unclosed(opener: Lexeme, inside: readonly Lexeme[], noticedAt: Lexeme): Fault {
  const closer = CLOSERS.get(opener.text) ?? "";
  // An inner one that lacks its closer takes the outer one's, and only the indentation shows it.
  const taken = inside.find(
    ({ text, afterLineEnd, enclosing, span }) =>
      text === closer && afterLineEnd && enclosing && indentation(span) < indentation(enclosing.span),
  );
  const blamed = taken?.enclosing ?? opener;
  const typo = inside.findLast(
    ({ tokenType, text, enclosing, afterLineEnd }) =>
      tokenType === T.Name && afterLineEnd && enclosing === blamed && text.length <= 3 && isNear(text, closer),
  );
  const note = typo
    ? excerpt(typo.span, `did you mean '${closer}' here?`)
    : excerpt((taken ?? noticedAt).span, `expected '${closer}' by here`);
  return {
    span: blamed.span,
    message: `this '${opener.text}' is never closed: '${closer}' is missing`,
    related: [note],
  };
}

function isNear(word: string, keyword: string): boolean {
  return keyword.length > 1 && closestWord(word, [keyword]) !== undefined;
}

function indentation(span: Lexeme["span"]): number {
  const line = lineText(span.file, positionOf(span).line).slice(0, 200);
  return line.replaceAll("\t", "    ").search(/\S/);
}
