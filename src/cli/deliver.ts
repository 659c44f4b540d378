import type { SourceFile } from "../base/span";
import type { Report } from "../report/report";
import { exitStatusOf } from "./exit-status";
import type { ReportFlags } from "./options";
import { showProblems, showReport } from "./output";
import { publish } from "./report-files";

/** Writes a command's report wherever the flags say, and sets the exit status. Only errors come after the `printed`. */
export async function deliver(
  found: Report,
  sources: readonly SourceFile[],
  flags: ReportFlags,
  printed?: Report,
): Promise<void> {
  const report = { ...found, errors: [...found.errors, ...(await publish(found, sources, flags))] };
  process.exitCode = exitStatusOf(report, flags.denyWarnings);
  if (printed) await showProblems(report.errors.slice(printed.errors.length), []);
  else await showReport(report, flags.json ? "json" : flags.trace);
}
