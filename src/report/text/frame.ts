import type { Trace } from "../../trace/trace";
import { type OutlineRow, outline } from "../outline";
import { paint, printable, shortened, type Terminal, widest, wrapped } from "./terminal";

/** More rows than this are folded, except by `--trace steps`. */
export const MAX_ROWS = 80;

const EDGES = { "cycle-start": "┏", "cycle-end": "┗", stop: "■" } as const;

/** What all views of a run have in common: step numbers, the bracket around the cycle, and folding. */
export class Frame {
  /** The columns that are left for a row's own text. */
  readonly width: number;
  private readonly digits: number;
  private hasHinted = false;

  constructor(
    private readonly trace: Trace,
    private readonly terminal: Terminal,
  ) {
    this.digits = Math.max("step".length, String(trace.length).length) + 2;
    this.width = terminal.columns - this.digits - 3;
  }

  /** The remark follows the last line, or has its own if it must. */
  *header(names: readonly string[], remark = ""): Generator<string> {
    const lines = names.map((line) => paint(this.terminal, "bold", line.trimEnd()));
    const dimmed = paint(this.terminal, "dim", shortened(remark, this.width));
    if (remark !== "" && widest(names.slice(-1)) + 3 + remark.length > this.width) lines.unshift(dimmed);
    else if (remark !== "") lines[lines.length - 1] += `   ${dimmed}`;
    for (const [place, line] of lines.entries()) yield this.line(place === lines.length - 1 ? "step" : "", " ", line);
  }

  *body<Row extends OutlineRow>(
    rows: readonly Row[],
    maxRows: number,
    draw: (row: Row) => readonly string[],
  ): Generator<string> {
    for (const item of outline(this.trace, rows, maxRows)) {
      const edge = item.inCycle ? "┃" : " ";
      if (item.kind === "row") {
        const number = String(item.row.index + 1);
        for (const [place, text] of draw(item.row).entries()) yield this.line(place === 0 ? number : "", edge, text);
      } else if (item.kind === "gap") {
        yield this.line("⋮", edge, paint(this.terminal, "dim", this.withHint(printable(item.words))));
      } else {
        for (const words of wrapped(item.words, this.width)) {
          yield this.line("", EDGES[item.kind], paint(this.terminal, "magenta", words));
        }
      }
    }
  }

  private withHint(words: string): string {
    const hint = this.hasHinted || this.trace.limit ? "" : "; --trace steps shows all";
    this.hasHinted = true;
    return shortened(words + hint, this.width);
  }

  private line(number: string, edge: string, text: string): string {
    const bracket = edge === " " ? edge : paint(this.terminal, "magenta", edge);
    return `${paint(this.terminal, "dim", number.padStart(this.digits))} ${bracket} ${text}`.trimEnd();
  }
}
