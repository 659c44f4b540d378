import { checkpoint } from "../../../base/limits";
import { isCloser } from "./brackets";
import { type Lexeme, retype } from "./lexeme";
import { T } from "./vocabulary";

const TYPES = new Map([
  ["forall", T.Quantifier],
  ["exists", T.Quantifier],
  ["count", T.Count],
]);

/**
 * Marks each `forall`, `exists` and `count` that is followed by `(name : from .. to)`. Nothing else can stand there, so
 * a model keeps its own names. The brackets get types of their own, since the closing one ends no operand or statement.
 */
export function markQuantifiers(lexemes: readonly Lexeme[]): void {
  const openings = new Map<Lexeme | undefined, number>();
  for (let at = 0; at < lexemes.length; at++) {
    const current = lexemes[at];
    if (current.text === "(" && TYPES.has(lexemes[at - 1]?.text) && lexemes[at + 2]?.text === ":")
      openings.set(current, at);
    const open = openings.size > 0 ? openings.get(current.enclosing) : undefined;
    if (open === undefined) continue;
    if (current.tokenType === T.Range) {
      retype(lexemes[open - 1], TYPES.get(lexemes[open - 1].text) ?? T.Name);
      retype(lexemes[open], T.RangeStart);
      retype(lexemes[open + 2], T.RangeColon);
    } else if (current.text === ")" && lexemes[open].tokenType === T.RangeStart) retype(current, T.RangeEnd);
  }
}

const ENDINGS = new Set([T.Semicolon, T.Arrow, T.LineEnd, T.Option, T.Comma]);

function endsExpression(lexeme: Lexeme): boolean {
  return isCloser(lexeme) || ENDINGS.has(lexeme.tokenType);
}

/** The index of the next such lexeme directly within these brackets. */
function nextIn(lexemes: readonly Lexeme[], from: number, brackets: Lexeme | undefined, test = isCloser): number {
  let at = from;
  for (; at < lexemes.length && !(lexemes[at].enclosing === brackets && test(lexemes[at])); at++) checkpoint();
  return at;
}

/**
 * The index of the last use of the name that the quantifier at `start` binds, before its expression ends. Another
 * quantifier with that name takes it over to the end of its own expression or, for `count`, of its brackets.
 */
export function lastUseOf(lexemes: readonly Lexeme[], start: number): number {
  const { enclosing } = lexemes[start];
  const name = lexemes[start + 2].text;
  let last = start;
  for (let at = start + 3; at < lexemes.length; at++) {
    checkpoint();
    const [previous, current] = [lexemes[at - 1], lexemes[at]];
    if (current.enclosing === enclosing && endsExpression(current)) break;
    if (current.text !== name || [".", "@"].includes(previous.text) || previous.tokenType === T.RemoteColon) continue;
    const other = lexemes[at - 2];
    if (previous.tokenType !== T.RangeStart) last = at;
    else if (other.tokenType === T.Count) {
      const body = nextIn(lexemes, at, previous) + 1;
      at = nextIn(lexemes, body, lexemes[body]);
    } else if (other.enclosing === enclosing) break;
    else at = nextIn(lexemes, at, other.enclosing, endsExpression);
  }
  return last;
}
