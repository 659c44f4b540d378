import type { Span } from "../base/span";
import { FORMULA_WORDS, KEYWORD_NOTES } from "./keywords";
import type { Definition } from "./names/definitions";
import type { NameIndex, Place } from "./names/name-index";

export interface Hover {
  readonly start: number;
  readonly end: number;
  readonly parts: readonly { readonly kind: "code" | "prose"; readonly text: string }[];
}

const MAX_DEFINITIONS = 4;
/** A comment is looked for this far before a declaration. */
const MAX_COMMENT_LENGTH = 2000;
const LABEL_NOTES: readonly (readonly [string, string])[] = [
  ["end", "A process may rest here for ever without a deadlock."],
  ["accept", "A cycle through here violates the check 'acceptance'."],
  ["progress", "A cycle that avoids all progress labels violates the check 'progress'."],
];

export function hoverAt(names: NameIndex, place: Place): Hover | undefined {
  const token = names.tokenAt(place);
  if (token?.kind !== "name") return undefined;
  const { text, start, end } = token;
  const occurrence = names.occurrences.find(token);
  const meanings = [...(occurrence?.meanings ?? [])].slice(0, MAX_DEFINITIONS);
  const code = meanings.map(codeOf);
  const keywordNote = KEYWORD_NOTES.get(text) ?? (Object.hasOwn(FORMULA_WORDS, text) ? FORMULA_WORDS[text] : "");
  const prose = meanings.length > 0 ? meanings.flatMap((one) => [roleOf(one), commentOn(one)]) : [keywordNote];
  const expansion = meanings[0]?.kind === "macro" && !occurrence?.declares ? names.expansionOf(token) : "";
  const parts: Hover["parts"] = [
    { kind: "code", text: [...new Set(code)].join("\n") },
    ...[...new Set(prose)].map((sentence) => ({ kind: "prose", text: sentence }) as const),
    { kind: "prose", text: expansion && "Expands to" },
    { kind: "code", text: expansion },
  ];
  const shown = parts.filter((part) => part.text !== "");
  return shown.length > 0 ? { start, end, parts: shown } : undefined;
}

function codeOf({ kind, detail, members }: Definition): string {
  if (kind !== "type" || members.size === 0) return detail;
  return `${detail} {\n${[...members].map((field) => `  ${field.detail};\n`).join("")}}`;
}

function roleOf({ kind, name, owner, detail }: Definition): string {
  if (kind === "label") return LABEL_NOTES.find(([prefix]) => name.startsWith(prefix))?.[1] ?? `In ${owner?.name}.`;
  if (kind === "macro") return detail.startsWith("#define") ? "" : "The model does not define it. -D can.";
  if (kind === "field") return `A field of ${owner?.name}.`;
  if (kind === "parameter" || kind === "placeholder") return `A parameter of ${owner?.name}.`;
  if (kind === "variable" || kind === "channel") return owner ? `Local to ${owner.name}.` : "Global.";
  return "";
}

/** The comment at the end of the declaration's line, or else the one just above it. */
function commentOn({ kind, span, extent }: Definition): string {
  if (kind === "placeholder" || kind === "parameter" || kind === "label") return "";
  const comment = trailingComment(span) ?? leadingComment(span.file.text, extent.start) ?? "";
  return comment
    .replace(/^\s*(\/\/+|\*)/gm, "")
    .replace(/\s+/g, " ")
    .trim();
}

function trailingComment({ file: { text }, end }: Span): string | undefined {
  const [line] = text.slice(end, end + MAX_COMMENT_LENGTH).split("\n", 1);
  const match = /^[^"]*?(?:\/\/(.*)|\/\*(.*?)\*\/)/.exec(line);
  return match?.[1] ?? match?.[2];
}

function leadingComment(text: string, start: number): string | undefined {
  const lines = text
    .slice(Math.max(0, start - MAX_COMMENT_LENGTH), start)
    .split("\n")
    .slice(0, -1);
  if (!lines.at(-1)?.trimEnd().endsWith("*/")) {
    const comment = lines.slice(lines.findLastIndex((line) => !/^\s*\/\/(?!\s*whorl-test)/.test(line)) + 1);
    return comment.join("\n");
  }
  const opening = lines.findLastIndex((line) => line.includes("/*"));
  return /^\s*\/\*+([\s\S]*?)\*\//.exec(lines.slice(opening).join("\n"))?.[1];
}
