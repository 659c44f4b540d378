import type { Diagnostic } from "../base/diagnostic";
import { EMPTY_REPORT } from "../report/report";
import { printableOutput } from "../report/text/terminal";
import { ExitStatus } from "./exit-status";
import { showReport, write } from "./output";

/** SPIN's status for bad input. As in SPIN, a search ends with 0 whatever it finds. */
export const FAILED = 1;

export function showLines(lines: readonly string[]): Promise<void> {
  return write(process.stdout, lines.map(printableOutput), "\n");
}

export function showWarnings(warnings: readonly Diagnostic[]): Promise<void> {
  return showReport({ ...EMPTY_REPORT, warnings }, "none");
}

/** Scripts look for this form, and for SPIN's words for the commonest faults, and often ignore the status. */
function errorLine({ file, line, message }: Diagnostic): string {
  const undeclared = /^'(\w+)' is not declared/.exec(message)?.[1];
  const text = undeclared
    ? `undeclared variable: ${undeclared}`
    : /^expected |never closed|to close$/.test(message)
      ? `syntax error: ${message}`
      : message;
  return `spin: ${file}:${line}, Error: ${text}`;
}

export async function failWith(errors: readonly Diagnostic[]): Promise<number> {
  await showLines(errors.map(errorLine));
  await showReport({ ...EMPTY_REPORT, errors }, "none");
  return FAILED;
}

/** SPIN's own statuses have no way to say that a file could not be written. */
export async function statusAfterWriting(faults: readonly (Diagnostic | undefined)[]): Promise<number> {
  const errors = faults.filter((fault) => fault !== undefined);
  await showReport({ ...EMPTY_REPORT, errors }, "none");
  return errors.length > 0 ? ExitStatus.BadInput : 0;
}

export async function fail(program: "spin" | "pan", reason: string): Promise<number> {
  await showLines([`${program}: Error: ${reason}`]);
  if (!process.stdout.isTTY) await write(process.stderr, [printableOutput(`${program}: error: ${reason}\n`)]);
  return FAILED;
}

/** Gives the generator's exit status. */
export async function showRun(pieces: Generator<string, number> | AsyncGenerator<string, number>): Promise<number> {
  for (let next = await pieces.next(); ; next = await pieces.next()) {
    if (next.done) return next.value;
    const text = printableOutput(next.value);
    const hasReaderLeft = text && (await new Promise((resolve) => process.stdout.write(text, resolve)));
    if (hasReaderLeft) return 0;
  }
}
