import {
  HighlightStyle,
  type IndentContext,
  indentService,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { RESERVED_WORDS, TYPE_WORDS, VALUE_WORDS } from "../../editor/keywords";

const WORD_STYLES = new Map([
  ...[...Object.keys(RESERVED_WORDS), "ctl"].map((word) => [word, "keyword"] as const),
  ...Object.keys(TYPE_WORDS).map((word) => [word, "typeName"] as const),
  ...Object.keys(VALUE_WORDS).map((word) => [word, "number"] as const),
]);

function token(stream: StringStream, state: { inComment: boolean }): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(?:\\.|[^"\\])*"?|^'\\?.'/)) return "string";
  if (stream.match(/^#\s*\w+/)) return "meta";
  if (stream.match(/^\d+/)) return "number";
  if (stream.match(/^(?:::|<?->|\[\]|<>)/)) return "keyword";
  if (stream.match(/^\w+/)) return WORD_STYLES.get(stream.current()) ?? null;
  stream.next();
  return null;
}

/** A new line goes inside a brace that was just opened, under an option's guard, or else under the line before. */
function indentation(context: IndentContext, position: number): number {
  const { text, from } = context.lineAt(position, -1);
  const outer = context.lineIndent(from, -1);
  if (/^\s*}/.test(context.textAfterPos(position))) return outer;
  return outer + (/^\s*::.*(;|->|{)\s*$/.test(text) ? 3 : 0) + (/{\s*$/.test(text) ? 2 : 0);
}

/** Colours by words alone, so that they follow each key at once. The classes are in playground.css. */
export const PROMELA: Extension = [
  StreamLanguage.define({
    startState: () => ({ inComment: false }),
    token,
    languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "{", '"'] } },
  }),
  indentService.of(indentation),
  syntaxHighlighting(
    HighlightStyle.define(
      (["keyword", "typeName", "number", "string", "comment", "meta"] as const).map((name) => ({
        tag: tags[name],
        class: `code-${name}`,
      })),
    ),
  ),
];
