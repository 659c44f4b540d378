import type { Logic } from "../formula";
import { isCloser } from "./brackets";
import { type Lexeme, retype } from "./lexeme";
import { T } from "./vocabulary";

export interface FormulaBlockText {
  readonly logic: Logic;
  /** From the keyword to the closing brace. */
  readonly lexemes: readonly Lexeme[];
  /** What is between the braces. */
  readonly formula: readonly Lexeme[];
}

/** Takes the `ltl` and `ctl` blocks out, to be read last. SPIN does so too, and so allows `ltl` even in a process. */
export function extractFormulaBlocks(input: readonly Lexeme[]): { rest: Lexeme[]; blocks: FormulaBlockText[] } {
  const rest: Lexeme[] = [];
  const blocks: FormulaBlockText[] = [];
  for (let at = 0; at < input.length; at++) {
    const keyword = input[at];
    const open = formulaBrace(input, at);
    if (open === undefined) {
      rest.push(keyword);
      continue;
    }
    let close = open + 1;
    while (input[close].enclosing !== input[open] || !isCloser(input[close])) close++;
    retype(keyword, T.Logic);
    for (const heading of input.slice(at, open + 1)) heading.enclosing = undefined;
    const logic = keyword.text as Logic;
    blocks.push({ logic, lexemes: input.slice(at, close + 1), formula: input.slice(open + 1, close) });
    if (close + 1 < input.length) input[close + 1].afterLineEnd ||= keyword.afterLineEnd;
    at = close;
  }
  return { rest, blocks };
}

/** If a block starts here, the index of its brace. `ctl` is a keyword only where it starts one at the top level. */
function formulaBrace(input: readonly Lexeme[], at: number): number | undefined {
  const { text, enclosing } = input[at];
  if (text !== "ltl" && (text !== "ctl" || enclosing || ["never", "typedef"].includes(input[at - 1]?.text))) {
    return undefined;
  }
  const open = input[at + 1]?.tokenType === T.Name ? at + 2 : at + 1;
  return input[open]?.text === "{" ? open : undefined;
}
