import { grouped } from "../../base/grouped";
import { baseName } from "../../base/span";
import type { Stats } from "../stats";
import { statsHeadline, statsTables, type Table } from "../stats-tables";
import { padded, paint, printable, shortened, type Terminal, widest } from "./terminal";
import { paragraph } from "./trace-view";

function* tableLines({ heads, rows, numeric }: Table, terminal: Terminal): Generator<string> {
  const cells = [heads, ...rows].map((row) => row.map(printable));
  const widths = heads.map((_, column) => widest(cells.map((row) => row[column])));
  yield "";
  for (const [index, row] of cells.entries()) {
    const aligned = row.map((cell, at) =>
      numeric.includes(at) ? cell.padStart(widths[at]) : padded(cell, widths[at]),
    );
    yield paint(
      terminal,
      index === 0 ? "dim" : "plain",
      shortened(`  ${aligned.join("  ")}`.trimEnd(), terminal.columns),
    );
  }
}

export function* statsLines(stats: Stats, terminal: Terminal): Generator<string> {
  const { model, notes, statements, complete } = stats;
  yield paint(terminal, "bold", printable(model));
  yield* paragraph(statsHeadline(stats), terminal, complete ? "plain" : "yellow", "  ");
  for (const note of notes) yield* paragraph(note, terminal, "plain", "  ");
  for (const table of statsTables(stats)) yield* tableLines(table, terminal);
  const rows = statements.map(({ taken, file, line, process, text }) => [
    ...[grouped(taken), file === model ? `${line}` : `${baseName(file)}:${line}`],
    ...[process, text],
  ]);
  const heads = ["taken from", "line", "process", "statement"];
  if (rows.length > 0) yield* tableLines({ heads, rows, numeric: [0, 1] }, terminal);
}
