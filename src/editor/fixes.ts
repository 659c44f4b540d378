import type { Diagnostic, Excerpt } from "../base/diagnostic";

/** A change within one line. Lines and columns count from 1. */
export interface Fix extends Pick<Excerpt, "file" | "line" | "column" | "length"> {
  readonly title: string;
  readonly text: string;
}

/** What a message may suggest; what must then be found from the marked place on; and what takes its place. */
const SUGGESTIONS: readonly (readonly [message: RegExp, found: RegExp, text: string])[] = [
  [/did you mean '==' for '='\?$/, /(?<![=!<>])=(?!=)/, "=="],
  [/did you mean '(\w+)'(?: here)?\?$/, /^\w+/, "$1"],
  [/is local to \w+; write (\w+:\w+)$/, /^\w+/, "$1"],
  [/to compare, write '=='$/, /^=/, "=="],
  [/^Promela has no ':='/, /^:=/, "="],
  [/^declarations with a type each are separated by ';'/, /^,/, ";"],
  [/^this backslash continues the comment/, /^\\/, ""],
  [/^this '\*\/' closes no comment/, /^\*\//, ""],
];

/** The edits that carry out what a diagnostic suggests. The tests keep these patterns in step with the messages. */
export function fixesFor(diagnostic: Diagnostic): Fix[] {
  return [diagnostic, ...diagnostic.notes].flatMap((place) => replacement(place) ?? assignment(place) ?? []);
}

function replacement({ file, line, column, source, message }: Excerpt): Fix | undefined {
  for (const [suggestion, pattern, template] of SUGGESTIONS) {
    const suggested = suggestion.exec(message);
    const found = suggested && pattern.exec(source.slice(column - 1));
    if (!found) continue;
    const text = template.replace("$1", suggested[1]);
    const title = text === "" ? `Remove '${found[0]}'` : `Change '${found[0]}' to '${text}'`;
    return { title, file, line, column: column + found.index, length: found[0].length, text };
  }
  return undefined;
}

/** From `x += y` to `x = x + y`, where the statement is simple enough to be found on its line. */
function assignment({ file, line, column, source, message }: Excerpt): Fix | undefined {
  const operator = /^Promela has no '(.+)='; write x = x/.exec(message)?.[1];
  if (!operator || !source.startsWith(`${operator}=`, column - 1)) return undefined;
  const target = /(?:^|[;{:>])\s*(\w+(?:\.\w+|\[[^[\];]*\])*)\s*$/.exec(source.slice(0, column - 1))?.[1];
  const [rest] = source.slice(column + operator.length).split(/;|->|::|}|\/[/*]|\b(?:fi|od|unless)\b/, 1);
  const value = rest.trim();
  if (!target || !/[\w)\]]$/.test(value) || value.split("(").length !== value.split(")").length) return undefined;
  const text = `= ${target} ${operator} ${/^[\w.]+$/.test(value) ? value : `(${value})`}`;
  const length = operator.length + 1 + rest.trimEnd().length;
  return { title: `Write '${target} ${text}'`, file, line, column, length, text };
}
