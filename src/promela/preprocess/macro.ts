import type { Problems } from "../../base/problems";
import type { Token } from "./token";

export interface Macro {
  readonly name: Token;
  /** Each parameter's position. Absent for a macro that is used without brackets. */
  readonly parameters?: ReadonlyMap<string, number>;
  /** The last parameter takes all remaining arguments. */
  readonly variadic: boolean;
  readonly body: readonly Token[];
}

/** Reads what follows `#define NAME`. */
export function readMacro(name: Token, rest: readonly Token[], problems: Problems): Macro | undefined {
  const takesArguments = rest[0]?.text === "(" && !rest[0].spaced;
  const macro = takesArguments ? readFunctionMacro(name, rest, problems) : { name, variadic: false, body: rest };
  if (!macro) return undefined;
  const { body, parameters } = macro;
  const loosePaste = [body.at(0), body.at(-1)].find((token) => token?.text === "##");
  const looseHash = parameters && body.find(({ text }, at) => text === "#" && !parameters.has(body[at + 1]?.text));
  if (loosePaste) problems.error(loosePaste, "'##' needs a token on each side");
  else if (looseHash) problems.error(looseHash, "'#' must be followed by a parameter of the macro");
  else return macro;
  return undefined;
}

function readFunctionMacro(name: Token, rest: readonly Token[], problems: Problems): Macro | undefined {
  const parameters = new Map<string, number>();
  if (rest[1]?.text === ")") return { name, parameters, variadic: false, body: rest.slice(2) };
  let at = 0;
  do {
    const parameter = rest.at(++at);
    const named = parameter?.kind === "name";
    if (named ? parameters.has(parameter.text) : parameter?.text !== "...") break;
    parameters.set(named ? parameter.text : "__VA_ARGS__", parameters.size);
    if (named) at++;
    const variadic = rest[at]?.text === "...";
    if (variadic) at++;
    if (rest[at]?.text === ")") return { name, parameters, variadic, body: rest.slice(at + 1) };
    if (variadic) break;
  } while (rest[at]?.text === ",");
  problems.error(rest[at] ?? rest[0], `the parameters of '${name.text}' must be different names, as in (a, b)`);
  return undefined;
}
