import { EMPTY_REPORT } from "../report/report";
import { printableOutput } from "../report/text/terminal";
import type { Diagnostic } from "../source/diagnostic";
import { showReport, write } from "./output";

/** SPIN's status for bad input. As in SPIN, a search ends with 0 whatever it finds. */
export const FAILED = 1;

/** A run's text is written, and a reader that has left is noticed, after this many pieces. */
const PIECES_AT_ONCE = 4096;

export function showLines(lines: readonly string[]): Promise<void> {
  return write(process.stdout, lines.map(printableOutput), "\n");
}

export function showWarnings(warnings: readonly Diagnostic[]): Promise<void> {
  return showReport({ ...EMPTY_REPORT, warnings }, "none");
}

export async function failWith(errors: readonly Diagnostic[]): Promise<number> {
  await showReport({ ...EMPTY_REPORT, errors }, "none");
  return FAILED;
}

export async function fail(program: "spin" | "pan", reason: string): Promise<number> {
  await write(process.stderr, [printableOutput(`${program}: error: ${reason}\n`)]);
  return FAILED;
}

/** Gives the generator's exit status. */
export async function showRun(pieces: Generator<string, number>): Promise<number> {
  let text = "";
  for (let count = 1; ; count++) {
    const next = pieces.next();
    if (!next.done) text += next.value;
    if (!next.done && count % PIECES_AT_ONCE !== 0) continue;
    const error = text && (await new Promise((resolve) => process.stdout.write(printableOutput(text), resolve)));
    if (next.done || error) return next.done ? next.value : 0;
    text = "";
  }
}
