import type { Problem } from "../../base/problems";
import { didYouMean } from "../../base/suggest";
import type { Lexeme } from "./lexemes/lexeme";
import { KEYWORDS, T } from "./lexemes/vocabulary";

export const TOP_LEVEL_ITEM = "a declaration, proctype, init, inline, never or ltl";

/** A place where parsing failed. */
interface Failure {
  /** The first two lexemes of the statement or item. */
  readonly first: Lexeme;
  readonly second: Lexeme | undefined;
  /** The two lexemes before `found`, whichever statement they belong to. */
  readonly earlier: Lexeme | undefined;
  readonly previous: Lexeme | undefined;
  readonly found: Lexeme;
  readonly next: Lexeme | undefined;
  readonly wanted: string;
  /** "; did you mean ...?" if the word is near a keyword, a typedef or an inline. */
  readonly suggest: (word: Lexeme) => string;
}

/** The message for a statement that starts at `start`, and in which `wanted` was needed at `stop`. */
export function explain(lexemes: readonly Lexeme[], start: number, stop: number, wanted: string): Problem {
  if (stop >= lexemes.length) {
    const last = lexemes[lexemes.length - 1];
    return at(last, `expected ${wanted} after ${quoted(last)}, but the text ends there`);
  }
  const found = lexemes[stop];
  const failure: Failure = {
    first: lexemes[start],
    second: lexemes[start + 1],
    earlier: lexemes[stop - 2],
    previous: lexemes[stop - 1],
    found,
    next: lexemes[stop + 1],
    wanted,
    suggest: ({ text }) => (text.length > 2 ? didYouMean(text, declaredWords(lexemes, stop).concat(KEYWORDS)) : ""),
  };
  for (const recognise of [strayText, misusedName, operatorFromC, constructFromC, misplacedText, unknownWord]) {
    const fault = recognise(failure);
    if (fault) return fault;
  }
  return at(found, `expected ${wanted}, but found ${quoted(found)}`);
}

/** The typedefs declared and the inlines called before `end`. */
function declaredWords(lexemes: readonly Lexeme[], end: number): string[] {
  const words = new Set<string>();
  for (let index = 0; index < end; index++) {
    const { tokenType, text } = lexemes[index];
    if (tokenType === T.InlineCall) words.add(text.split(/[ (]/, 1)[0]);
    else if (tokenType === T.Typedef) words.add(lexemes[index + 1].text);
  }
  return [...words];
}

function quoted({ text, tokenType }: Lexeme): string {
  if (tokenType === T.LineEnd) return "the end of the line";
  return text.length > 40 ? `'${text.slice(0, 40)}...'` : `'${text}'`;
}

function at({ span }: Lexeme, message: string): Problem {
  return { span, message };
}

function strayText({ found, previous }: Failure): Problem | undefined {
  const { text, tokenType } = found;
  if (tokenType !== T.Stray) return undefined;
  if (text.startsWith("'")) return at(found, "single quotes hold one character, as in 'a'");
  if (/^\d/.test(text)) return at(found, `${quoted(found)} is not a number: Promela has only decimal integers`);
  if (text === "#") return at(found, "a directive such as #define must start its line");
  if (text === "[]" && previous?.tokenType === T.Name && !found.spaced) {
    return at(found, "an array needs a length or an index, as in a[4]");
  }
  if (["[]", "<>", "<->", "/\\", "\\/"].includes(text)) {
    return at(found, `'${text}' is allowed only in a formula, as in ltl name { [] p }`);
  }
  const offset = text.search(/[^!-~]/);
  if (offset < 0) return undefined;
  const code = (text.codePointAt(offset) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return at(found, `the character U+${code} is allowed only in comments and strings`);
}

function misusedName({ first, second, previous, found, next, wanted }: Failure): Problem | undefined {
  if (second?.tokenType === T.RemoteColon) return at(first, `${quoted(first)} is a proctype, and cannot be a label`);
  if (wanted !== "a name") return undefined;
  if (previous?.text === "," && next?.tokenType === T.Name && found.tokenType !== T.Name) {
    return at(previous, "declarations with a type each are separated by ';', as in byte a; chan c");
  }
  if (KEYWORDS.includes(found.text)) return at(found, `${quoted(found)} is a keyword, and cannot be used as a name`);
  if (found.tokenType === T.TypedefName)
    return at(found, `${quoted(found)} is a typedef, and cannot be used as a name`);
  return undefined;
}

function operatorFromC({ found, previous, next, wanted }: Failure): Problem | undefined {
  if (found.tokenType === T.Step && wanted !== "a name") {
    return at(found, `'${found.text}' cannot be part of an expression; write x${found.text} as a statement of its own`);
  }
  if (found.text === "?" && (wanted === "')'" || wanted === "';'")) {
    return at(found, "'?' cannot be part of an expression: c?[...] tests a channel, (test -> a : b) chooses a value");
  }
  if (found.text === "." && previous?.tokenType === T.Number && next?.tokenType === T.Number) {
    return at(previous, "Promela has only integers");
  }
  if (found.text !== "=") return undefined;
  if (previous && !found.spaced && /^([-+*/%&|^]|<<|>>)$/.test(previous.text)) {
    return at(previous, `Promela has no '${previous.text}='; write x = x ${previous.text} y`);
  }
  if (previous?.text === ":") return at(previous, "Promela has no ':='; write x = y");
  if (wanted === "an operator or ';'") return at(found, "only a variable can be assigned to; to compare, write '=='");
  if (["')'", "']'", "an operator"].includes(wanted)) {
    return at(found, "an assignment cannot be part of an expression; to compare, write '=='");
  }
  return undefined;
}

function constructFromC({ first, previous, found, wanted }: Failure): Problem | undefined {
  if (first.text === "while") return at(first, "Promela has no 'while'; write do :: test -> ... :: else -> break od");
  if (first.text === "for" && wanted === "':' or 'in'") {
    return at(found, "a loop is written for (i : 1 .. N) { ... } or for (i in array) { ... }");
  }
  if (found.text === "[" && previous?.text === "]") {
    return at(found, "an array has one dimension; for more, make an array of a typedef that holds an array");
  }
  if (found.text === "(" && previous?.tokenType === T.Name && wanted === TOP_LEVEL_ITEM) {
    return at(previous, "Promela has no functions; write a proctype or an inline");
  }
  return undefined;
}

function misplacedText({ first, earlier, previous, found, wanted }: Failure): Problem | undefined {
  if (!found.enclosing) return undefined;
  if (found.tokenType === T.Option && found.enclosing.text === "{") {
    const word = previous?.tokenType === T.LineEnd ? earlier : previous;
    const hint = word?.tokenType === T.Name && word.text.length > 1 ? didYouMean(word.text, ["if", "do"]) : "";
    return at(word && hint ? word : found, `'::' starts an option, and needs 'if' or 'do' before it${hint}`);
  }
  if (found.tokenType === T.InlineCall && wanted !== "';'") {
    return at(found, "an inline is a statement, or all the right side of an assignment; a macro can stand for a value");
  }
  if (found.tokenType === T.Typedef || found.tokenType === T.Inline || found.tokenType === T.Proctype) {
    return at(found, `${quoted(found)} belongs at the top level of the model`);
  }
  const continuesExpression = found.tokenType === T.OtherInfix || /^[+<>,=]$/.test(found.text);
  if (continuesExpression && found === first && previous?.tokenType === T.LineEnd) {
    const advice = `put '${found.text}' at the end of that line, or put brackets around the whole expression`;
    return at(found, `the statement ended with the line before; ${advice}`);
  }
  return undefined;
}

function unknownWord({ first, previous, found, wanted, suggest }: Failure): Problem | undefined {
  if (previous?.tokenType === T.Name && found.text === "(" && found.enclosing) {
    return at(
      previous,
      `no inline or macro named ${quoted(previous)} is defined before this point${suggest(previous)}`,
    );
  }
  const firstHint = first === previous && first.tokenType === T.Name ? suggest(first) : "";
  if (firstHint) return at(first, `${quoted(first)} is not known here${firstHint}`);
  if (found.tokenType !== T.Name) return undefined;
  const isTypeWanted = wanted === "a type" || wanted === TOP_LEVEL_ITEM;
  // A short name is near some keyword by chance too often.
  const hint = isTypeWanted || /^'\w+'$/.test(wanted) || found.text.length > 4 ? suggest(found) : "";
  if (hint) return at(found, `${quoted(found)} is not known here${hint}`);
  if (!isTypeWanted) return undefined;
  const advice = wanted === TOP_LEVEL_ITEM ? ", and statements belong inside a proctype or init" : "";
  return at(found, `${quoted(found)} is not a type defined before this point${advice}`);
}
