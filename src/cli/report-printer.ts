import type { Report, Result } from "../report/report";
import { traceOf } from "../report/report";
import { evidenceLines, problemLines, reportLines } from "../report/text/report-view";
import type { TraceView } from "../report/text/trace-view";
import type { Trace } from "../trace/trace";
import { terminalOf, write } from "./output";
import type { StatusLine } from "./status-line";

/** Prints a report piece by piece while it is being made, so that nothing that is known waits for a longer search. */
export class ReportPrinter {
  private readonly shown = new Set<Trace | undefined>();
  private isGapDue = false;

  constructor(
    private readonly view: TraceView,
    private readonly status: StatusLine,
  ) {}

  violation(result: Result): void {
    this.shown.add(traceOf(result));
    this.print(evidenceLines(result, this.view, terminalOf(process.stdout)));
  }

  part(report: Report): void {
    if (report.errors.length + report.warnings.length > 0) {
      this.status.clear();
      void write(process.stderr, problemLines(report, terminalOf(process.stderr)), "\n");
    }
    if (report.results.length === 0) return;
    this.print(reportLines(report, this.view, terminalOf(process.stdout), this.shown));
    this.isGapDue = true;
  }

  private print(lines: Iterable<string>): void {
    this.status.clear();
    if (this.isGapDue) void write(process.stdout, ["\n"]);
    this.isGapDue = false;
    void write(process.stdout, lines, "\n");
  }
}
