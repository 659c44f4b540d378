import type { Logic } from "../formula";
import { FORMULA_INFIXES, temporalPrefixes } from "../temporal-operators";
import { type ModelNames, markRemoteReferences } from "./context";
import { type Lexeme, retype } from "./lexeme";
import { T } from "./vocabulary";

const OPERAND_STARTS = new Set([
  ...[T.Name, T.Number, T.NamedConstant, T.SystemValue, T.ChannelQuery, T.ProcessQuery],
  ...[T.OpenRound, T.Bang, T.Minus, T.OtherPrefix, T.Quantifier, T.Count],
]);
const OPERAND_ENDS = new Set([T.Name, T.Number, T.NamedConstant, T.SystemValue, T.CloseRound, T.CloseSquare]);
const TEMPORAL_INFIXES = new Set<string | undefined>(["until", "weakUntil", "release", "since"]);

/**
 * Marks the operators of a formula. A word is one only where a name could not stand, so a model keeps its own
 * `F`, `next` or `since`. The single doubt, `F - 1`, goes to the name if the model has it.
 */
export function markFormulaOperators(logic: Logic, lexemes: readonly Lexeme[], names: ModelNames): void {
  const quantified = logic === "ctl" ? markPathQuantifiers(lexemes) : new Set<Lexeme>();
  const operandFollows = findOperands(lexemes, names);
  markRemoteReferences(lexemes, ({ text }) => names.proctypes.has(text));
  lexemes.forEach((current, at) => {
    const previous = at > 0 ? lexemes[at - 1] : undefined;
    const inIndex = current.enclosing?.text === "[" && !quantified.has(current.enclosing);
    if (inIndex || current.tokenType === T.PathUntil) return;
    const isWord = current.tokenType === T.Name;
    const afterOperand = previous !== undefined && OPERAND_ENDS.has(previous.tokenType);
    if (FORMULA_INFIXES.has(current.text) && (afterOperand || !isWord)) retype(current, T.OtherInfix);
    else if (temporalPrefixes(current.text).length > 0) {
      const isMember = [".", "@", ":"].includes(previous?.text ?? "");
      if (!isWord || (operandFollows[at] && !isMember)) retype(current, T.OtherPrefix);
    }
  });
  markShortConnectives(lexemes);
}

function isTemporalOperator({ text, tokenType }: Lexeme): boolean {
  if (tokenType === T.OtherPrefix) return temporalPrefixes(text).length > 0;
  return tokenType === T.PathUntil || (tokenType === T.OtherInfix && TEMPORAL_INFIXES.has(FORMULA_INFIXES.get(text)));
}

/** `&` and `|` work on bits, unless one of those between the same brackets has a temporal formula beside it. */
function markShortConnectives(lexemes: readonly Lexeme[]): void {
  const temporalBrackets = new Set<Lexeme | undefined>();
  for (const operator of lexemes.filter(isTemporalOperator)) {
    for (let open = operator.enclosing; open && !temporalBrackets.has(open); open = open.enclosing) {
      temporalBrackets.add(open);
    }
  }
  const isBitwise = ({ text }: Lexeme): boolean => text === "&" || text === "|";
  const joinsFormulas = (at: number): boolean => {
    const before = lexemes[at - 1];
    if (before?.text === ")" && temporalBrackets.has(before.enclosing)) return true;
    let next = at + 1;
    while (lexemes[next]?.tokenType === T.Bang) next++;
    return next < lexemes.length && (temporalBrackets.has(lexemes[next]) || isTemporalOperator(lexemes[next]));
  };
  const brackets = new Set(
    lexemes.filter((one, at) => isBitwise(one) && joinsFormulas(at)).map((one) => one.enclosing),
  );
  for (const one of lexemes) if (isBitwise(one) && brackets.has(one.enclosing)) retype(one, T.ShortConnective);
}

/** For each position, whether an operand starts just after it. In `G U p` none follows `G`, and in `G U` one does. */
function findOperands(lexemes: readonly Lexeme[], { used }: ModelNames): boolean[] {
  const follows = lexemes.map(() => false);
  for (let at = lexemes.length - 2; at >= 0; at--) {
    const { text, tokenType } = lexemes[at + 1];
    if (text === "-") follows[at] = !used.has(lexemes[at].text);
    else if (FORMULA_INFIXES.has(text)) follows[at] = tokenType === T.Name && !follows[at + 1];
    else
      follows[at] = OPERAND_STARTS.has(tokenType) || tokenType === T.PathQuantifier || text === "[]" || text === "<>";
  }
  return follows;
}

/** Finds each `A[p U q]` and `E[p U q]`, and gives their opening brackets. Without the `U`, `A[i]` is an element. */
function markPathQuantifiers(lexemes: readonly Lexeme[]): Set<Lexeme> {
  const candidates = new Map<Lexeme | undefined, Lexeme>();
  const quantified = new Set<Lexeme>();
  for (let at = 1; at < lexemes.length; at++) {
    const current = lexemes[at];
    const previous = lexemes[at - 1];
    if (["[", "("].includes(current.text) && ["A", "E"].includes(previous.text)) candidates.set(current, previous);
    const quantifier = candidates.get(current.enclosing);
    if (quantifier && current.enclosing && FORMULA_INFIXES.get(current.text) === "until") {
      if (!OPERAND_ENDS.has(previous.tokenType)) continue;
      retype(quantifier, T.PathQuantifier);
      retype(current, T.PathUntil);
      quantified.add(current.enclosing);
    }
  }
  return quantified;
}
