import { lineText, type Position, positionOf, type Span } from "./span";

export interface Excerpt extends Position {
  readonly message: string;
  /** The line that `line` names, and how many characters to underline from `column`. */
  readonly source: string;
  readonly length: number;
}

/** An error or warning about the input, as plain data. */
export interface Diagnostic extends Excerpt {
  /** Related places: the macro uses, inline calls and includes that led here, or an unclosed opening. */
  readonly notes: readonly Excerpt[];
  /** If `file` names an option instead, the model that was being checked. */
  readonly model?: string;
}

export function excerpt(span: Span, message: string): Excerpt {
  const position = positionOf(span);
  const source = lineText(span.file, position.line);
  const length = Math.max(1, Math.min(span.end - span.start, source.length - position.column + 1));
  return { ...position, message, source, length };
}

const ORIGIN_WORDS = { macro: "in the macro", inline: "in the inline", include: "in the included file" } as const;
const MAX_ORIGIN_NOTES = 8;

export function diagnostic(span: Span, message: string, related: readonly Excerpt[] = []): Diagnostic {
  const notes: Excerpt[] = [];
  for (let origin = span.origin; origin && notes.length < MAX_ORIGIN_NOTES; origin = origin.usedAt.origin) {
    notes.push(excerpt(origin.usedAt, `${ORIGIN_WORDS[origin.kind]} '${origin.name}', used here`));
  }
  return { ...excerpt(span, message), notes: [...related, ...notes] };
}

/** For a fault that has no place in a text, such as a missing file or a bad option. Its line and column are 0. */
export function unplacedDiagnostic(file: string, message: string): Diagnostic {
  return { file, line: 0, column: 0, message, source: "", length: 0, notes: [] };
}

/** One of each message at each place. */
export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return [
    ...new Map(diagnostics.map((item) => [`${item.file}:${item.line}:${item.column} ${item.message}`, item])).values(),
  ];
}

/** A formula or macro from the command line has its option for a file name. */
export function isInFile({ file }: Pick<Position, "file">): boolean {
  return file !== "" && file !== "-D" && !file.startsWith("--");
}
