import { type CodeAction, type Diagnostic, DiagnosticSeverity, type Location, type Range } from "vscode-languageserver";
import { type Excerpt, isInFile, type Diagnostic as Problem } from "../base/diagnostic";
import type { Analysis } from "../editor/analysis";
import { fixesFor } from "../editor/fixes";
import type { Workspace } from "./workspace";

/** A diagnostic with the document that shows it. */
export interface Mark {
  readonly uri: string;
  readonly diagnostic: Diagnostic;
}

type Stretch = Pick<Excerpt, "file" | "line" | "column" | "length">;

function rangeOfStretch({ line, column, length }: Stretch): Range {
  const start = { line: Math.max(0, line - 1), character: Math.max(0, column - 1) };
  return { start, end: { ...start, character: start.character + length } };
}

export function locationOfStretch(workspace: Workspace, stretch: Stretch): Location {
  return { uri: workspace.uriOf(stretch.file), range: rangeOfStretch(stretch) };
}

export function markAt({ uri, range }: Location, diagnostic: Omit<Diagnostic, "range">): Mark {
  return { uri, diagnostic: { source: "whorl", range, ...diagnostic } };
}

function isPlaced(excerpt: Excerpt): boolean {
  return isInFile(excerpt) && excerpt.line > 0;
}

/** A fault in a macro, an inline or an included file is also marked where the main file leads to it. */
export function marksOf(workspace: Workspace, model: Analysis, problem: Problem, severity: DiagnosticSeverity): Mark[] {
  const { message } = problem;
  const notes = problem.notes.filter(isPlaced);
  const related = (excerpts: readonly Excerpt[]): Diagnostic["relatedInformation"] =>
    excerpts.map((note) => ({ location: locationOfStretch(workspace, note), message: note.message }));
  const use = notes.findLast((note) => note.message.endsWith(", used here"));
  if (!isPlaced(problem)) {
    const location = locationOfStretch(workspace, use ?? { file: model.path, line: 1, column: 1, length: 0 });
    return [markAt(location, { severity, message: problem.file === "-D" ? `in the defines: ${message}` : message })];
  }
  const own = markAt(locationOfStretch(workspace, problem), { severity, message, relatedInformation: related(notes) });
  if (!use) return [own];
  const echo = { severity, message: `${use.message.replace(", used here", "")}: ${message}` };
  return [own, markAt(locationOfStretch(workspace, use), { ...echo, relatedInformation: related([problem]) })];
}

function problemsOf({ loaded }: Analysis): (readonly [Problem, DiagnosticSeverity])[] {
  return [
    ...(loaded.kind === "refused" ? loaded.errors : []).map((error) => [error, DiagnosticSeverity.Error] as const),
    ...loaded.warnings.map((warning) => [warning, DiagnosticSeverity.Warning] as const),
  ];
}

export function problemMarks(workspace: Workspace, model: Analysis): Mark[] {
  return problemsOf(model).flatMap(([problem, severity]) => marksOf(workspace, model, problem, severity));
}

export function sharesLine(one: Range, other: Range): boolean {
  return one.start.line <= other.end.line && other.start.line <= one.end.line;
}

export function quickFixes(workspace: Workspace, { uri, range }: Location): CodeAction[] {
  const model = workspace.modelOf(uri);
  return problemsOf(model).flatMap(([problem, severity]) => {
    const marks = marksOf(workspace, model, problem, severity).filter((mark) => mark.uri === uri);
    const diagnostics = marks.map(({ diagnostic }) => diagnostic);
    return fixesFor(problem).flatMap((fix) => {
      const edit = locationOfStretch(workspace, fix);
      const places = [...diagnostics, ...(edit.uri === uri ? [edit] : [])];
      if (!isInFile(fix) || !places.some((place) => sharesLine(place.range, range))) return [];
      const changes = { [edit.uri]: [{ range: edit.range, newText: fix.text }] };
      return { title: fix.title, kind: "quickfix", isPreferred: true, diagnostics, edit: { changes } };
    });
  });
}
