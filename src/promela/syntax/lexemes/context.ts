import type { TokenType } from "chevrotain";
import { checkpoint } from "../../../base/limits";
import { type Lexeme, lexeme, retype } from "./lexeme";
import { T } from "./vocabulary";

/** What the reading of a formula needs to know about the model. */
export interface ModelNames {
  /** Every name that occurs outside formulas. */
  readonly used: ReadonlySet<string>;
  readonly proctypes: ReadonlySet<string>;
}

export interface ModelText {
  readonly lexemes: readonly Lexeme[];
  readonly names: ModelNames;
}

const STATEMENT_ENDINGS = new Set<TokenType>([
  ...[T.CloseRound, T.CloseSquare, T.CloseBrace, T.Fi, T.Od, T.ElseOrBreak, T.Step],
  ...[T.Name, T.Number, T.NamedConstant, T.SystemValue],
]);

/**
 * Settles what depends on the context in text whose brackets are matched: which line ends separate statements,
 * which names are types or keywords, and which colons belong to remote references.
 */
export function resolveContext(input: readonly Lexeme[]): ModelText {
  const lexemes: Lexeme[] = [];
  const used = new Set<string>();
  const proctypes = new Set<string>();
  const typedefs = new Set<string>();
  /** Braces around a list of values, fields or mtype names, in which a line end means nothing. */
  const lists = new Set<Lexeme>();
  /** In a process, a name stands for a proctype only after that proctype's heading. */
  const proctypeUses = new Set<Lexeme>();
  for (let at = 0; at < input.length; at++) {
    checkpoint();
    const current = input[at];
    const previous = lexemes.at(-1);
    // SPIN drops the separators before a closing brace, even that of a list.
    while (current.text === "}" && lexemes.at(-1)?.tokenType === T.Semicolon) lexemes.pop();
    if (current.tokenType === T.Name) {
      used.add(current.text);
      if (previous?.tokenType === T.Proctype) proctypes.add(current.text);
      else if (previous?.tokenType === T.Typedef) typedefs.add(current.text);
      else if (proctypes.has(current.text)) proctypeUses.add(current);
      else if (typedefs.has(current.text)) retype(current, T.TypedefName);
      else if (current.text === "in" && isAfterLoopCounter(input, at)) retype(current, T.In);
    }
    if (current.text === "{" && ["=", "of", "mtype"].includes(previous?.text ?? "")) lists.add(current);
    if (previous && current.afterLineEnd && endsStatement(previous, current, lists) && !isRunOf(lexemes, current)) {
      const separator = lexeme(T.LineEnd, "", {
        span: previous.span,
        site: previous.site,
        spaced: false,
        afterLineEnd: false,
      });
      separator.enclosing = current.enclosing;
      lexemes.push(separator);
    }
    lexemes.push(current);
  }
  markRemoteReferences(lexemes, (name) => proctypeUses.has(name));
  return { lexemes, names: { used, proctypes } };
}

/** As in SPIN, what the next line starts with makes no difference, except that `unless` never starts a statement. */
function endsStatement(last: Lexeme, next: Lexeme, lists: ReadonlySet<Lexeme>): boolean {
  const { enclosing } = next;
  if (!enclosing || enclosing.text === "(" || enclosing.text === "[" || lists.has(enclosing)) return false;
  return STATEMENT_ENDINGS.has(last.tokenType) && next.tokenType !== T.Unless;
}

function isRunOf(before: readonly Lexeme[], current: Lexeme): boolean {
  return current.text === "(" && before.at(-2)?.tokenType === T.Run;
}

function isAfterLoopCounter(input: readonly Lexeme[], at: number): boolean {
  const { enclosing } = input[at];
  if (enclosing?.text !== "(") return false;
  return input[at - 1].tokenType === T.Name || input[at - 1].tokenType === T.CloseSquare;
}

/** Tells the colon of `P:v` and `P[i]:v` from those of labels and conditional expressions. */
export function markRemoteReferences(lexemes: readonly Lexeme[], isProctype: (name: Lexeme) => boolean): void {
  const pidBrackets = new Set<Lexeme | undefined>();
  for (let at = 1; at < lexemes.length; at++) {
    const current = lexemes[at];
    const previous = lexemes[at - 1];
    if (current.text === "[" && isProctype(previous)) pidBrackets.add(current);
    if (current.tokenType !== T.Colon) continue;
    if (previous.text === "]" ? pidBrackets.has(previous.enclosing) : isProctype(previous))
      retype(current, T.RemoteColon);
  }
}
