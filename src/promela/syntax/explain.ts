import { closestWord } from "../../source/suggest";
import type { Fault, Lexeme } from "./lexemes/lexeme";
import { KEYWORDS, T } from "./lexemes/vocabulary";

/** A place where parsing failed. */
interface Failure {
  /** The first lexeme of the statement or item. */
  readonly first: Lexeme;
  readonly earlier: Lexeme | undefined;
  readonly previous: Lexeme | undefined;
  readonly found: Lexeme;
  readonly next: Lexeme | undefined;
  readonly wanted: string;
  /** The words that a misspelt one could have been. */
  readonly knownWords: () => string[];
}

/** The message for a statement that starts at `start`, and in which `wanted` was needed at `at`. */
export function explain(lexemes: readonly Lexeme[], start: number, at: number, wanted: string): Fault {
  if (at >= lexemes.length) {
    const last = lexemes[lexemes.length - 1];
    return { span: last.span, message: `expected ${wanted} after '${shorten(last.text)}', but the text ends there` };
  }
  const failure: Failure = {
    first: lexemes[start],
    earlier: lexemes[at - 2],
    previous: lexemes[at - 1],
    found: lexemes[at],
    next: lexemes[at + 1],
    wanted,
    knownWords: () => [...KEYWORDS, ...lexemes.flatMap(declaredWord)],
  };
  for (const recognise of [strayText, habitFromC, misplacedWord, unknownWord]) {
    const fault = recognise(failure);
    if (fault) return fault;
  }
  const { found } = failure;
  const description = found.tokenType === T.LineEnd ? "the end of the line" : `'${shorten(found.text)}'`;
  return { span: found.span, message: `expected ${wanted}, but found ${description}` };
}

function declaredWord({ tokenType, text }: Lexeme, at: number, all: readonly Lexeme[]): string[] {
  if (tokenType === T.InlineCall) return [text.split(/[ (]/, 1)[0]];
  return tokenType === T.Typedef && at + 1 < all.length ? [all[at + 1].text] : [];
}

function shorten(text: string): string {
  return text.length > 40 ? `${text.slice(0, 40)}...` : text;
}

function at({ span }: Lexeme, message: string): Fault {
  return { span, message };
}

function strayText({ found, previous }: Failure): Fault | undefined {
  const { text, tokenType } = found;
  if (tokenType !== T.Stray) return undefined;
  if (text.startsWith('"')) return at(found, "this string is not closed on its line");
  if (text.startsWith("'")) return at(found, "single quotes hold one character, as in 'a'");
  if (/^\d/.test(text)) return at(found, `'${shorten(text)}' is not a number: Promela has only decimal integers`);
  if (text === "#") return at(found, "a directive such as #define must start its line");
  if (text === "[]" && previous?.tokenType === T.Name) return at(found, "an array needs its length, as in a[4]");
  if (["[]", "<>", "<->", "/\\", "\\/"].includes(text)) return at(found, `'${text}' is allowed only in a formula`);
  if (/^[!-~]/.test(text)) return undefined;
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return at(found, `the character U+${code} is allowed only in comments and strings`);
}

function habitFromC({ found, previous, earlier, next, wanted }: Failure): Fault | undefined {
  if (found.text === "=" && previous && !found.spaced && /^([-+*/%&|^]|<<|>>)$/.test(previous.text)) {
    return at(previous, `Promela has no '${previous.text}='; write x = x ${previous.text} y`);
  }
  if (found.text === "=" && wanted === "an operator or ';'") {
    return at(found, "only a variable can be assigned to; to compare, write '=='");
  }
  if (found.text === "=" && (wanted === "')'" || wanted === "']'" || wanted === "an operator")) {
    return at(found, "an assignment cannot be part of an expression; to compare, write '=='");
  }
  if (found.tokenType === T.Step && wanted !== "a name") {
    return at(found, `'${found.text}' cannot be part of an expression; write x${found.text} as a statement of its own`);
  }
  if (found.text === "[" && previous?.text === "]") {
    return at(found, "an array has one dimension; for more, make an array of a typedef that holds an array");
  }
  if (found.text === "?" && wanted === "')'") {
    return at(
      found,
      "a receive cannot be part of an expression; c?[...] tests for a message, and (test -> a : b) chooses a value",
    );
  }
  if (previous?.text === "," && found.enclosing?.text === "(" && wanted === "a name" && next?.tokenType === T.Name) {
    return at(previous, "parameters with a type each are separated by ';', as in (byte a; chan c)");
  }
  if (earlier?.tokenType === T.Number && previous?.text === "." && found.tokenType === T.Number) {
    return at(earlier, "Promela has only integers");
  }
  return undefined;
}

function misplacedWord({ found, previous, first, wanted }: Failure): Fault | undefined {
  if (wanted === "a name" && KEYWORDS.includes(found.text)) {
    return at(found, `'${found.text}' is a keyword, and cannot be used as a name`);
  }
  if (wanted === "a name" && found.tokenType === T.TypedefName) {
    return at(found, `'${found.text}' is the name of a typedef, and cannot name anything else`);
  }
  if (found.tokenType === T.Option && found.enclosing?.text === "{") {
    return at(found, "'::' starts an option, and belongs directly inside 'if' or 'do'");
  }
  if (found.tokenType === T.InlineCall && wanted !== "';'" && found.enclosing) {
    return at(
      found,
      "an inline is a statement, or the whole right side of an assignment; a macro can stand for a value",
    );
  }
  if (found.tokenType === T.RemoteColon || (previous?.tokenType === T.RemoteColon && wanted === "a name")) {
    return at(first, `'${first.text}' is the name of a proctype, and cannot be a label`);
  }
  if (
    found === first &&
    found.afterLineEnd &&
    found.enclosing &&
    (found.tokenType === T.OtherInfix || /^[<>,=]$/.test(found.text))
  ) {
    const advice = `put '${found.text}' at the end of that line, or put brackets around the whole expression`;
    return at(found, `the statement ended with the line before; ${advice}`);
  }
  return undefined;
}

function unknownWord({ found, previous, first, wanted, knownWords }: Failure): Fault | undefined {
  const startsWithName = first.tokenType === T.Name && (first === previous || (first === found && !found.enclosing));
  const wantsKeyword = /^'\w+'$|^a type$/.test(wanted) || (wanted === "')'" && previous?.text === "(");
  const suspects = [
    startsWithName && first,
    found.tokenType === T.Name && (wantsKeyword || found.text.length > 4) && found,
  ];
  for (const suspect of suspects) {
    if (!suspect) continue;
    if (suspect.text === "while")
      return at(suspect, "Promela has no 'while'; write do :: test -> ... :: else -> break od");
    const closest = suspect.text.length > 2 ? closestWord(suspect.text, knownWords()) : undefined;
    if (closest) return at(suspect, `'${suspect.text}' is not known here; did you mean '${closest}'?`);
  }
  if (previous?.tokenType === T.Name && found.text === "(" && found.enclosing) {
    return at(previous, `no inline or macro named '${shorten(previous.text)}' is defined before this point`);
  }
  if (
    found.tokenType === T.Name &&
    (wanted === "a type" || (found === first && !found.enclosing && wanted.includes("proctype")))
  ) {
    return at(found, `expected ${wanted}, but '${shorten(found.text)}' is not a type defined before this point`);
  }
  return undefined;
}
