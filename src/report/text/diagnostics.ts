import type { Diagnostic, Excerpt } from "../../base/diagnostic";
import { paint, printable, type Style, shortened, type Terminal, widthOf } from "./terminal";

const STYLES: Readonly<Record<"error" | "warning" | "note", Style>> = { error: "red", warning: "yellow", note: "cyan" };

/** In the form that compilers use and editors follow, with the source line and a caret. */
export function diagnosticLines(diagnostic: Diagnostic, severity: "error" | "warning", terminal: Terminal): string[] {
  return [
    ...excerptLines(diagnostic, severity, terminal),
    ...diagnostic.notes.flatMap((note) => excerptLines(note, "note", terminal)),
  ];
}

function excerptLines(excerpt: Excerpt, severity: keyof typeof STYLES, terminal: Terminal): string[] {
  const { file, line, column, message } = excerpt;
  const place = line > 0 ? `${file}:${line}:${column}` : file;
  const prefix = place === "" ? "" : `${paint(terminal, "bold", `${printable(place)}:`)} `;
  const heading = `${prefix}${paint(terminal, STYLES[severity], `${severity}:`)} ${printable(message)}`;
  return line > 0 ? [heading, ...underlined(excerpt, STYLES[severity], terminal)] : [heading];
}

/** A long line is cut to the part around the caret. */
function underlined({ line, column, length, source }: Excerpt, style: Style, terminal: Terminal): string[] {
  const gutter = String(line).padStart(5);
  const width = terminal.columns - gutter.length - 3;
  const lead = printable(source.slice(0, column - 1));
  const overflows = widthOf(printable(source)) > width && widthOf(lead) > width / 2;
  const before = overflows ? `…${[...lead.slice(-width)].slice(-Math.floor(width / 3)).join("")}` : lead;
  const marked = widthOf(printable(source.slice(column - 1, column - 1 + length)));
  const carets = "^".repeat(Math.max(1, Math.min(marked, width - widthOf(before))));
  return [
    `${paint(terminal, "dim", `${gutter} |`)} ${shortened(before + printable(source.slice(column - 1)), width)}`.trimEnd(),
    `${paint(terminal, "dim", `${" ".repeat(gutter.length)} |`)} ${" ".repeat(widthOf(before))}${paint(terminal, style, carets)}`,
  ];
}
