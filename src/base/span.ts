export interface SourceFile {
  readonly path: string;
  /** Without a byte-order mark, and with every line end as `\n`. */
  readonly text: string;
}

/** Where a piece of text was written, and how it got to where it is used. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly origin?: Origin;
}

export interface Origin {
  readonly kind: "macro" | "inline" | "include";
  readonly name: string;
  readonly usedAt: Span;
}

/** Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

const LINE_FEED = 10;
const lineStartsByFile = new WeakMap<SourceFile, Int32Array>();

function lineStarts(file: SourceFile): Int32Array {
  const known = lineStartsByFile.get(file);
  if (known) return known;
  const { text } = file;
  // Room for the most lines there can be: the part that stays unwritten takes no memory.
  const room = new Int32Array(text.length + 1);
  let count = 1;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) === LINE_FEED) room[count++] = at + 1;
  const starts = room.subarray(0, count);
  lineStartsByFile.set(file, starts);
  return starts;
}

export function positionOf({ file, start }: Span): Position {
  const starts = lineStarts(file);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= start) low = middle;
    else high = middle - 1;
  }
  return { file: file.path, line: low + 1, column: start - starts[low] + 1 };
}

/** The text that a reader would point at: a macro's use and not its definition, but an inline's own body. */
export function statementSpan(span: Span): Span {
  let shown = span;
  while (shown.origin?.kind === "macro") shown = shown.origin.usedAt;
  return shown;
}

export function statementPosition(span: Span): Position {
  return positionOf(statementSpan(span));
}

export function lineText(file: SourceFile, line: number): string {
  const starts = lineStarts(file);
  return file.text.slice(starts[line - 1], line < starts.length ? starts[line] - 1 : undefined);
}

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}

const PIECE_LENGTH = 1 << 15;

/** In pieces, since replacing millions of line ends at once takes many times the memory of the text. */
function withPlainLineEnds(text: string): string {
  if (!text.includes("\r")) return text;
  const pieces: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    if (text[end] === "\n") end++;
    pieces.push(text.slice(start, end).split("\r\n").join("\n").split("\r").join("\n"));
  }
  return pieces.join("");
}

/** The one place where byte-order marks and line ends are normalised. */
export function sourceFile(path: string, text: string): SourceFile {
  return { path, text: withPlainLineEnds(text.replace(/^\uFEFF/, "")) };
}
