import type { Problems } from "../../base/problems";
import { MAX_NESTING } from "../limits";
import { BINARY_PRECEDENCE } from "./precedence";
import { type Token, unquote } from "./token";

/** The preprocessor computes in 64 bits, signed unless an operand is unsigned. */
interface Value {
  readonly number: bigint;
  readonly unsigned: boolean;
}

function value(number: bigint | boolean, unsigned = false): Value {
  return { number: unsigned ? BigInt.asUintN(64, BigInt(number)) : BigInt.asIntN(64, BigInt(number)), unsigned };
}

const OPERATIONS: Readonly<Record<string, (left: bigint, right: bigint) => bigint | boolean>> = {
  "||": (left, right) => left !== 0n || right !== 0n,
  "&&": (left, right) => left !== 0n && right !== 0n,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "&": (left, right) => left & right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "<<": (left, right) => (right > 64n ? 0n : left << right),
  ">>": (left, right) => (right < -64n ? 0n : left >> right),
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => (right === 0n ? 0n : left / right),
  "%": (left, right) => (right === 0n ? 0n : left % right),
};

const PREFIX_OPERATIONS: ReadonlyMap<string, (operand: Value) => Value> = new Map([
  ["!", ({ number }: Value) => value(number === 0n)],
  ["!!", ({ number }: Value) => value(number !== 0n)],
  ["~", ({ number, unsigned }: Value) => value(~number, unsigned)],
  ["-", ({ number, unsigned }: Value) => value(-number, unsigned)],
  ["+", (operand: Value) => operand],
]);

const INTEGER = /^(?:(0x[\da-f]{1,16}|0b[01]{1,64}|[1-9]\d{0,19})|(0[0-7]{0,22}))(u?l{0,2}|l{1,2}u)$/i;

/** Whether the expression of an `#if` or `#elif` is true. Its macros and `defined` are already replaced. */
export function evaluateCondition(directive: Token, tokens: readonly Token[], problems: Problems): boolean {
  let at = 0;
  let depth = 0;

  function expected(what: string): never {
    const found = at < tokens.length ? `'${tokens[at].text}'` : "the end of the line";
    return problems.fatal(tokens[at] ?? directive, `expected ${what} in this #${directive.text}, but found ${found}`);
  }

  function accept(text: string): boolean {
    const found = tokens[at]?.text === text;
    if (found) at++;
    return found;
  }

  function nested(read: () => Value): Value {
    if (++depth > MAX_NESTING) problems.fatal(directive, `this is nested past the limit of ${MAX_NESTING} levels`);
    const result = read();
    depth--;
    return result;
  }

  /** `live` is false in an operand that `&&`, `||` or `?:` skips, where dividing by zero is no error. */
  function conditional(live: boolean): Value {
    const condition = binary(1, live);
    if (!accept("?")) return condition;
    const chosen = condition.number !== 0n;
    const whenTrue = nested(() => conditional(live && chosen));
    if (!accept(":")) expected("':'");
    const whenFalse = nested(() => conditional(live && !chosen));
    return value((chosen ? whenTrue : whenFalse).number, whenTrue.unsigned || whenFalse.unsigned);
  }

  function binary(loosest: number, live: boolean): Value {
    let left = operand(live);
    for (;;) {
      const level = BINARY_PRECEDENCE.get(tokens[at]?.text) ?? 0;
      if (level < loosest) return left;
      const operator = tokens[at++];
      const skipped = operator.text === (left.number === 0n ? "&&" : "||");
      const right = binary(level + 1, live && !skipped);
      if (live && right.number === 0n && "/%".includes(operator.text)) problems.fatal(operator, "division by zero");
      const isShift = operator.text === "<<" || operator.text === ">>";
      const unsigned = left.unsigned || (right.unsigned && !isShift);
      const result = OPERATIONS[operator.text](
        value(left.number, unsigned).number,
        value(right.number, unsigned).number,
      );
      left = value(result, unsigned && typeof result === "bigint");
    }
  }

  function operand(live: boolean): Value {
    if (accept("(")) {
      const inner = nested(() => conditional(live));
      return accept(")") ? inner : expected("')'");
    }
    const prefix = PREFIX_OPERATIONS.get(tokens[at]?.text);
    const result = prefix ?? literal(tokens[at]) ?? expected("a number");
    at++;
    return typeof result === "function" ? result(nested(() => operand(live))) : result;
  }

  const result = conditional(true);
  if (at < tokens.length) expected("an operator");
  return result.number !== 0n;
}

function literal(token: Token | undefined): Value | undefined {
  if (token?.kind === "name") return value(0n);
  if (token?.kind === "character") return value(BigInt(unquote(token.text).codePointAt(0) ?? 0));
  const match = token && INTEGER.exec(token.text);
  if (!match) return undefined;
  const number = BigInt(match[1] ?? `0o${match[2]}`);
  return value(number, /u/i.test(match[3]) || number >= 1n << 63n);
}
