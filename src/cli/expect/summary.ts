import { counted } from "../../base/grouped";
import { checksIn } from "../../report/report";
import { diagnosticLines } from "../../report/text/diagnostics";
import { evidenceLines } from "../../report/text/report-view";
import { paint, printable, type Terminal } from "../../report/text/terminal";
import { paragraph, type TraceView } from "../../report/text/trace-view";
import type { JudgedRun } from "./judge";

function titleOf({ run }: JudgedRun): string {
  return printable(`${run.model} ${run.optionText}`.trimEnd());
}

/** The line that is printed as soon as a run is over. */
export function runLine(judged: JudgedRun, terminal: Terminal): string {
  const { passed, run } = judged;
  if (!passed) return `${paint(terminal, "red", "✗")} ${titleOf(judged)}`;
  const expected = run.violated.length > 0 ? `, ${new Set(run.violated).size} violated as expected` : "";
  const figures = paint(terminal, "dim", counted(checksIn(judged.report.results).length, "check") + expected);
  return `${paint(terminal, "green", "✓")} ${titleOf(judged)}  ${figures}`;
}

/** Each surprise with its counterexample, and then the totals. */
export function* summaryLines(
  runs: readonly JudgedRun[],
  seconds: number,
  view: TraceView,
  terminal: Terminal,
): Generator<string> {
  const failed = runs.filter(({ passed }) => !passed);
  yield "";
  for (const judged of failed) {
    yield `${paint(terminal, "red", "FAIL")} ${titleOf(judged)}`;
    for (const error of judged.report.errors) yield* [...diagnosticLines(error, "error", terminal), ""];
    for (const { status, message, result } of judged.cases) {
      if (status === "passed" || status === "bad-input") continue;
      if (result?.verdict === "violated") yield* evidenceLines(result, view, terminal);
      const isEvident = result?.verdict === "violated" && message.includes(result.trace.explanation.summary);
      if (!isEvident) yield* [...paragraph(message, terminal, "yellow"), ""];
    }
  }
  const failures = failed.length > 0 ? `${paint(terminal, "red", `${failed.length} failed`)}, ` : "";
  const passes = paint(terminal, failed.length > 0 ? "plain" : "green", `${runs.length - failed.length} passed`);
  const models = counted(new Set(runs.map(({ run }) => run.model)).size, "model");
  const checks = counted(runs.flatMap(({ report }) => checksIn(report.results)).length, "check");
  yield `${counted(runs.length, "run")}: ${failures}${passes}  (${models}, ${checks}, ${seconds.toFixed(2)} s)`;
}
