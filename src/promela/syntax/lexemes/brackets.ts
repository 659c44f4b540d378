import { checkpoint } from "../../../base/limits";
import type { Problems } from "../../../base/problems";
import { MAX_ERRORS } from "../../../base/problems";
import { MAX_BLOCK_NESTING, MAX_NESTING } from "../../limits";
import { mismatched, unclosed } from "./bracket-faults";
import { type Lexeme, lexeme, MAX_FAULTS, retype } from "./lexeme";
import { CLOSERS, T, TYPES_BY_SPELLING } from "./vocabulary";

const OPENERS: ReadonlyMap<string, string> = new Map([...CLOSERS].map(([opener, closer]) => [closer, opener]));
const TOP_LEVEL_TYPES = new Set([T.Active, T.Proctype, T.Init, T.Claim, T.Logic, T.Typedef]);

export function isCloser({ text, tokenType }: Lexeme): boolean {
  return OPENERS.has(text) && tokenType !== T.Stray;
}

export function startsTopLevelItem({ tokenType }: Lexeme): boolean {
  return TOP_LEVEL_TYPES.has(tokenType);
}

function opensFormula(opener: Lexeme, lexemes: readonly Lexeme[]): boolean {
  const at = lexemes.lastIndexOf(opener);
  return opener.text === "{" && [at - 1, at - 2].some((before) => lexemes[before]?.tokenType === T.Logic);
}

/**
 * Pairs up brackets, `if` with `fi` and `do` with `od`, and sets each lexeme's `enclosing`. A mistake becomes a
 * fault and is repaired, so that the parser always sees balanced text and can go on to find other mistakes.
 */
export function matchBrackets(input: readonly Lexeme[], problems: Problems): Lexeme[] {
  const output: Lexeme[] = [];
  const open: Lexeme[] = [];
  /** By length of `open`. Brackets that only group take less of the parser's stack, and count for less. */
  const depths = [0];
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
    faults++;
    if (innermost && (surplus[innermost.text] > 0 || (surplus[wanted] >= 0 && innermost.text !== "{"))) {
      open.pop();
      pushCloser(innermost, closer).fault = mismatched(innermost, closer);
    } else {
      retype(closer, T.Stray);
      closer.enclosing = innermost;
      closer.fault = { span: closer.span, message: `this '${closer.text}' has no '${wanted}' to close` };
      output.push(closer);
    }
    surplus[wanted]++;
  }

  for (const current of input) {
    checkpoint();
    if (faults > MAX_FAULTS) break;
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
    if (!CLOSERS.has(current.text)) continue;
    const groups = current.text === "(" && !/^\w/.test(output.at(-2)?.text ?? "");
    depths[open.length + 1] = depths[open.length] + (groups ? MAX_BLOCK_NESTING / MAX_NESTING : 1);
    if (depths[open.push(current)] > MAX_BLOCK_NESTING) {
      problems.fatal(
        current.span,
        `this is nested past the limit of ${groups ? MAX_NESTING : MAX_BLOCK_NESTING} levels`,
      );
    }
  }
  const last = input[input.length - 1];
  if (open.length === 1 && opensFormula(open[0], output)) {
    problems.warn(open[0].span, "this '{' is never closed; as in SPIN, the formula ends with the text");
    pushCloser(open[0], last);
  } else abandonFrom(0, last);
  return output;
}
