import type { Trace } from "../../trace/trace";
import { outline } from "../outline";
import { CYCLE_WORDS, counted, STOP_WORDS } from "../words";
import { paint, shortened, type Terminal } from "./terminal";

/** More rows than this are folded, except by `--trace steps`. */
export const MAX_ROWS = 80;

/** What all views of a run have in common: step numbers, the bracket around the cycle, and folding. */
export class Frame {
  /** The columns that are left for a row's own text. */
  readonly width: number;
  private readonly digits: number;

  constructor(
    private readonly trace: Trace,
    private readonly terminal: Terminal,
  ) {
    this.digits = Math.max("step".length, String(trace.length).length) + 2;
    this.width = terminal.columns - this.digits - 3;
  }

  *header(lines: readonly string[]): Generator<string> {
    for (const [place, line] of lines.entries()) {
      yield this.line(place === lines.length - 1 ? "step" : "", " ", paint(this.terminal, "bold", line.trimEnd()));
    }
  }

  *body<Row extends { readonly index: number }>(
    rows: readonly Row[],
    maxRows: number,
    draw: (row: Row) => readonly string[],
  ): Generator<string> {
    const mark = (edge: string, words: string): string =>
      this.line("", edge, paint(this.terminal, "magenta", shortened(words, this.width)));
    for (const item of outline(this.trace, rows, maxRows)) {
      switch (item.kind) {
        case "row":
          for (const [place, text] of draw(item.row).entries()) {
            yield this.line(place === 0 ? String(item.row.index + 1) : "", item.inCycle ? "┃" : " ", text);
          }
          break;
        case "gap": {
          const words = shortened(`${counted(item.steps, "step")} left out; --trace steps shows all`, this.width);
          yield this.line("⋮", item.inCycle ? "┃" : " ", paint(this.terminal, "dim", words));
          break;
        }
        case "cycle-start":
          yield mark("┏", CYCLE_WORDS);
          break;
        case "cycle-end":
          yield mark("┗", `back to step ${(this.trace.cycleStart ?? 0) + 1}`);
          break;
        case "stop":
          yield mark("■", STOP_WORDS);
      }
    }
  }

  private line(number: string, edge: string, text: string): string {
    const bracket = edge === " " ? edge : paint(this.terminal, "magenta", edge);
    return `${paint(this.terminal, "dim", number.padStart(this.digits))} ${bracket} ${text}`.trimEnd();
  }
}
