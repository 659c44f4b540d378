import { counted, grouped } from "../../base/grouped";
import { entry } from "../../base/memo";
import type { SourceFile } from "../../base/span";
import type { StatementFigures } from "../../system/census";
import type { Stats } from "../stats";
import { statsHeadline, statsTables, type Table } from "../stats-tables";
import { printableOutput } from "../text/terminal";
import { pageHead } from "./html";
import statsStyle from "./page/stats.css?raw" with { type: "text" };

/** Users' text stays text. */
function escaped(text: string): string {
  return printableOutput(text).replace(/[<>&"']/g, (found) => `&#${found.charCodeAt(0)};`);
}

function tableOf({ heads, rows, numeric }: Table): string {
  const row = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell, at) => `<${tag}${numeric.includes(at) ? ' class="number"' : ""}>${escaped(cell)}</${tag}>`).join("")}</tr>\n`;
  return `<table>\n${row("th", heads)}${rows.map((cells) => row("td", cells)).join("")}</table>\n`;
}

/** Each line is as dark as its busiest statement, and marked if none of them is ever taken. */
function* listing({ path, text }: SourceFile, all: readonly StatementFigures[]): Generator<string> {
  const most = all.reduce((highest, { taken }) => Math.max(highest, taken), 1);
  const byLine = new Map<number, StatementFigures[]>();
  for (const statement of all) if (statement.file === path) entry(byLine, statement.line, () => []).push(statement);
  if (byLine.size === 0) return;
  yield `<table class="listing">\n<tr><th class="number">taken from</th><th></th><th>${escaped(path)}</th></tr>\n`;
  for (const [index, line] of text.replace(/\n$/, "").split("\n").entries()) {
    const statements = byLine.get(index + 1) ?? [];
    const busiest = statements.reduce((highest, { taken }) => Math.max(highest, taken), 0);
    const idle = statements.length > 0 && busiest === 0 ? ' class="idle"' : "";
    const details = statements.map(({ process, text, taken }) => `${process}: ${text} (${counted(taken, "state")})`);
    const attributes = `${idle} style="--heat:${(busiest / most).toFixed(2)}" title="${escaped(details.join("\n"))}"`;
    yield statements.length > 0 ? `<tr${attributes}><td class="number">${grouped(busiest)}</td>` : "<tr><td></td>";
    yield `<td class="number line">${index + 1}</td><td>${escaped(line)}</td></tr>\n`;
  }
  yield "</table>\n";
}

/** The figures beside the source, as one self-contained page without a script. */
export function* statsPieces(stats: Stats, sources: readonly SourceFile[]): Generator<string> {
  const totals = `<p class="totals is-${stats.complete ? "remark" : "inconclusive"}">${escaped(statsHeadline(stats))}</p>`;
  yield `${pageHead(statsStyle)}<body>
<header class="masthead"><span class="brand">Whorl</span><h1>${escaped(stats.model)}</h1>${totals}</header>
<div class="stats">
<section>
${statsTables(stats).map(tableOf).join("")}</section>
<section>
`;
  for (const file of sources) yield* listing(file, stats.statements);
  yield "</section>\n</div>\n</body>\n</html>\n";
}
