import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { fileFault, inChunks } from "../node/text-file";
import { jsonPieces } from "../report/json";
import { EMPTY_REPORT, type Report } from "../report/report";
import { problemLines, reportLines } from "../report/text/report-view";
import type { Terminal } from "../report/text/terminal";
import type { TraceView } from "../report/text/trace-view";
import { ExitStatus } from "./exit-status";

const DEFAULT_COLUMNS = 120;
const MIN_COLUMNS = 40;

export function terminalOf(stream: NodeJS.WriteStream): Terminal {
  const columns = stream.columns || Number(process.env.COLUMNS) || DEFAULT_COLUMNS;
  return { columns: Math.max(MIN_COLUMNS, columns), color: stream.isTTY === true && stream.hasColors() };
}

/** The chunk that a stream has not yet taken. It gives an error if it never will. */
let backlog: Promise<unknown> | undefined;

/**
 * Writes in large chunks and in the order of the calls. It waits only for a stream that falls behind, so a long output
 * is never held in memory, and a short one is out before the caller's synchronous work goes on.
 */
export async function write(stream: NodeJS.WriteStream, pieces: Iterable<string>, separator = ""): Promise<void> {
  while (backlog) await backlog;
  for (const chunk of inChunks(pieces, separator)) {
    const taken = new Promise((resolve) => stream.write(chunk, resolve));
    if (stream.writableLength === 0 && !stream.errored) continue;
    backlog = taken;
    const error = await taken;
    backlog = undefined;
    if (error) return;
  }
}

/** A reader such as `head` may leave early, and the verdict still decides the exit status. Any other failure does not. */
export function watchStandardStreams(): void {
  let hasFailed = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (hasFailed || error.code === "EPIPE" || error.code === "ECONNRESET") return;
      hasFailed = true;
      if (stream === process.stdout) void showProblems([fileFault("", "write to standard output", error)], []);
    });
  }
  process.on("exit", () => {
    if (hasFailed) process.exitCode = ExitStatus.BadInput;
  });
}

export async function showReport(report: Report, view: TraceView | "json"): Promise<void> {
  if (view === "json") return write(process.stdout, jsonPieces(report));
  if (report.errors.length + report.warnings.length > 0) {
    await write(process.stderr, problemLines(report, terminalOf(process.stderr)), "\n");
  }
  await write(process.stdout, reportLines(report, view, terminalOf(process.stdout)), "\n");
}

/** For a fault that belongs to no file. */
export function showProblem(message: string, json: boolean): Promise<void> {
  return showReport({ ...EMPTY_REPORT, errors: [unplacedDiagnostic("", message)] }, json ? "json" : "none");
}

/** For a command whose output is not a report. An error sets the exit status. */
export function showProblems(errors: readonly Diagnostic[], warnings: readonly Diagnostic[]): Promise<void> {
  if (errors.length > 0) process.exitCode = ExitStatus.BadInput;
  return showReport({ ...EMPTY_REPORT, errors, warnings }, "none");
}
