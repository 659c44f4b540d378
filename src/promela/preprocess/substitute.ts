import type { Problems } from "../../base/problems";
import type { Origin } from "../../base/span";
import type { Budget } from "../budget";
import { MAX_BUILT_TOKEN_LENGTH } from "../limits";
import type { Macro } from "./macro";
import { copyToken, spell, type Token, weight } from "./token";
import { scanToken } from "./tokenize";

export interface MacroCall {
  readonly macro: Macro;
  /** The macro's name where it is used. */
  readonly use: Token;
  readonly arguments: readonly (readonly Token[])[];
  readonly expandedArgument: (position: number) => readonly Token[];
}

/** A macro's body with its arguments put in and `#` and `##` carried out (C99, 6.10.3.1 to 6.10.3.3). */
export function substitute(call: MacroCall, problems: Problems, budget: Budget): Token[] {
  const { macro, use } = call;
  const { body, parameters } = macro;
  const origin: Origin = { kind: "macro", name: use.text, usedAt: use };
  const subject = `expanding the macro '${use.text}'`;
  const result: Token[] = [];

  function build(place: Token, kind: Token["kind"], text: string): Token {
    if (text.length > MAX_BUILT_TOKEN_LENGTH) {
      problems.fatal(
        use,
        `${subject} passes the limit of ${MAX_BUILT_TOKEN_LENGTH.toLocaleString("en-US")} characters in one token`,
      );
    }
    budget.spend(weight([{ text }]), use, subject);
    return { ...place, kind, text, frozen: false };
  }

  function paste(left: Token, right: Token): Token[] {
    const text = left.text + right.text;
    const { kind, end } = scanToken(text, 0);
    return end === text.length ? [build(left, kind, text)] : [left, copyToken(right, right.origin, use.line, false)];
  }

  let operandStart = 0;
  for (let at = 0; at < body.length; at++) {
    if (body[at].text === "##") continue;
    const pasted = body[at - 1]?.text === "##";
    const written = copyToken(body[at], origin, use.line, result.length === 0 ? use.spaced : body[at].spaced);
    const stringified = written.text === "#" && parameters !== undefined;
    if (stringified) at++;
    const position = parameters?.get(body[at].text);
    let piece: readonly Token[] = [written];
    if (position !== undefined) {
      const raw = call.arguments[position];
      if (stringified) piece = [build(written, "string", quote(raw))];
      else piece = pasted || body[at + 1]?.text === "##" ? raw : call.expandedArgument(position);
      // GNU C: in `, ## __VA_ARGS__` the comma goes when there are no further arguments.
      const dropsComma = pasted && macro.variadic && position === call.arguments.length - 1 && raw.length === 0;
      if (dropsComma && body[at - 2].text === ",") result.pop();
    }
    budget.spend(weight(piece) + 1, use, subject);
    if (!pasted) operandStart = result.length;
    piece.forEach((token, index) => {
      const left = index === 0 && result.length > operandStart ? result.pop() : undefined;
      if (left) result.push(...paste(left, token));
      else if (token === written) result.push(token);
      else result.push(copyToken(token, token.origin, use.line, index === 0 ? written.spaced : token.spaced));
    });
  }
  return result;
}

function quote(tokens: readonly Token[]): string {
  return `"${spell(tokens).replace(/["\\]/g, "\\$&")}"`;
}
