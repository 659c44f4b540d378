/** The requests about names, in the protocol's terms. */

import {
  CompletionItemKind,
  type Connection,
  type DocumentSymbol,
  type Location,
  LSPErrorCodes,
  ResponseError,
  SemanticTokensBuilder,
  type SemanticTokensLegend,
  SymbolKind,
  type TextDocumentPositionParams,
  type TextEdit,
} from "vscode-languageserver";
import type { Span } from "../base/span";
import { completionsAt } from "../editor/completion";
import { type Hover, hoverAt } from "../editor/hover";
import { KEYWORD_NOTES } from "../editor/keywords";
import type { Definition, NameKind } from "../editor/names/definitions";
import { placesOfName, renameObstacle } from "../editor/rename";
import type { Checks } from "./checks";
import { rangeOf, type Workspace } from "./workspace";

const KINDS: Readonly<Record<NameKind, readonly [token: string, SymbolKind, CompletionItemKind]>> = {
  variable: ["variable", SymbolKind.Variable, CompletionItemKind.Variable],
  channel: ["event", SymbolKind.Event, CompletionItemKind.Event],
  parameter: ["parameter", SymbolKind.Variable, CompletionItemKind.Variable],
  placeholder: ["parameter", SymbolKind.TypeParameter, CompletionItemKind.Variable],
  field: ["property", SymbolKind.Field, CompletionItemKind.Field],
  mtype: ["enumMember", SymbolKind.EnumMember, CompletionItemKind.EnumMember],
  type: ["struct", SymbolKind.Struct, CompletionItemKind.Struct],
  label: ["label", SymbolKind.Key, CompletionItemKind.Reference],
  proctype: ["class", SymbolKind.Class, CompletionItemKind.Class],
  inline: ["function", SymbolKind.Function, CompletionItemKind.Function],
  macro: ["macro", SymbolKind.Constant, CompletionItemKind.Constant],
  property: ["interface", SymbolKind.Boolean, CompletionItemKind.Interface],
};

const TOKEN_TYPES = [...new Set(Object.values(KINDS).map(([token]) => token))];
export const TOKEN_LEGEND: SemanticTokensLegend = { tokenTypes: TOKEN_TYPES, tokenModifiers: ["declaration"] };

/** A model's text stays text: it cannot bring a link or an image into the editor. */
function markdown(parts: Hover["parts"]): string {
  const fenced = (code: string): string => {
    const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), 3));
    return `${fence}promela\n${code}\n${fence}`;
  };
  const prose = (text: string): string => text.replace(/[\\`*_[\]<>#|~&]/g, "\\$&");
  return parts.map(({ kind, text }) => (kind === "code" ? fenced(text) : prose(text))).join("\n\n");
}

function refusal(message: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}

function isWritten({ file }: Span): boolean {
  return file.path !== "";
}

export function serveNames(connection: Connection, workspace: Workspace, checks: Checks): void {
  const at = ({ textDocument, position }: TextDocumentPositionParams) => {
    const { model, place } = workspace.placeOf(textDocument.uri, position);
    return { model, names: model.names, place, occurrence: model.names.occurrenceAt(place) };
  };
  const everyPlace = (span: Span): Span[] => placesOfName(span, (path) => workspace.modelsWith(path));

  connection.onHover((request) => {
    const { model, names, place, occurrence } = at(request);
    const hover = hoverAt(names, place);
    if (!hover) return null;
    const values = occurrence ? (checks.replayOf(model)?.valuesOf(occurrence) ?? []) : [];
    const range = rangeOf({ file: model.file(place.path), start: hover.start, end: hover.end });
    return { range, contents: { kind: "markdown", value: markdown([...hover.parts, ...values]) } };
  });

  connection.onDefinition((request): Location[] => {
    const { model, names, place, occurrence } = at(request);
    const token = names.tokenAt(place);
    const included = token && names.written.includes.get(token);
    if (included) return [workspace.locationOf({ file: model.file(included), start: 0, end: 0 })];
    const spans = [...(occurrence?.meanings ?? [])].map(({ span }) => span);
    return spans.filter(isWritten).map((span) => workspace.locationOf(span));
  });

  connection.onReferences((request) => {
    const { model, occurrence } = at(request);
    const isWanted = (span: Span): boolean =>
      isWritten(span) && (request.context.includeDeclaration || !model.occurrencesAt(span)[0]?.declares);
    return (
      occurrence && everyPlace(occurrence.span).flatMap((span) => (isWanted(span) ? workspace.locationOf(span) : []))
    );
  });

  connection.onDocumentHighlight((request) => {
    const { names, place, occurrence } = at(request);
    const same = occurrence ? names.sameName(occurrence) : [];
    return same.flatMap(({ span }) => (span.file.path === place.path ? { range: rangeOf(span) } : []));
  });

  const renamedSpan = (request: TextDocumentPositionParams): Span => {
    const { occurrence } = at(request);
    const isKeyword = occurrence?.declares?.kind !== "macro" && KEYWORD_NOTES.has(occurrence?.declares?.name ?? "");
    if (!occurrence || isKeyword) throw refusal("There is no declared name here.");
    return occurrence.span;
  };
  connection.onPrepareRename((request) => rangeOf(renamedSpan(request)));
  connection.onRenameRequest((request) => {
    const spans = everyPlace(renamedSpan(request));
    const paths = new Set(spans.filter(isWritten).map(({ file }) => file.path));
    const models = new Set([...paths].flatMap((path) => workspace.modelsWith(path)));
    const obstacle = renameObstacle(spans, request.newName, [...models]);
    if (obstacle) throw refusal(obstacle);
    const changes: Record<string, TextEdit[]> = {};
    for (const { uri, range } of spans.map((span) => workspace.locationOf(span))) {
      changes[uri] ??= [];
      changes[uri].push({ range, newText: request.newName });
    }
    return { changes };
  });

  connection.onCompletion((request) => {
    const { names, place } = at(request);
    return completionsAt(names, place).map(({ label, kind, detail }) => ({
      ...{ label, detail, kind: kind === "keyword" ? CompletionItemKind.Keyword : KINDS[kind][2] },
      sortText: `${kind === "keyword" ? 1 : 0}${label}`,
    }));
  });

  connection.onDocumentSymbol(({ textDocument }) => {
    const { model, place } = workspace.placeOf(textDocument.uri);
    const isShown = ({ kind, span }: Definition): boolean => kind !== "placeholder" && span.file.path === place.path;
    const symbolOf = (definition: Definition): DocumentSymbol => {
      const { name, kind, detail, span, extent, members } = definition;
      const inside = (one: Definition): boolean => one.span.start >= extent.start && one.span.end <= extent.end;
      const children = [...members].filter((one) => isShown(one) && inside(one)).map(symbolOf);
      const range = rangeOf({ file: span.file, ...extent });
      return { name, detail, kind: KINDS[kind][1], range, selectionRange: rangeOf(span), children };
    };
    const declared = model.names.occurrences.in(place.path).flatMap(({ declares }) => declares ?? []);
    return declared.filter((one) => isShown(one) && !one.owner && !one.detail.startsWith("#ifdef")).map(symbolOf);
  });

  connection.languages.semanticTokens.on(({ textDocument }) => {
    const { model, place } = workspace.placeOf(textDocument.uri);
    const builder = new SemanticTokensBuilder();
    for (const { span, meanings, declares } of model.names.occurrences.in(place.path)) {
      const [{ kind, name }] = meanings;
      // Keywords, `init` and `never` among them, are left to the editor's grammar.
      if (kind !== "macro" && KEYWORD_NOTES.has(name)) continue;
      const { line, character } = rangeOf(span).start;
      builder.push(line, character, span.end - span.start, TOKEN_TYPES.indexOf(KINDS[kind][0]), declares ? 1 : 0);
    }
    return builder.build();
  });
}
