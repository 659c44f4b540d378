import type { SourceFile } from "../base/span";
import type { Report } from "../report/report";
import { exitStatusOf } from "./exit-status";
import type { ReportFlags } from "./options";
import { showReport } from "./output";
import { publish } from "./report-files";

/** Writes a command's report wherever the flags say, and sets the exit status. */
export async function deliver(found: Report, sources: readonly SourceFile[], flags: ReportFlags): Promise<void> {
  const report = { ...found, errors: [...found.errors, ...(await publish(found, sources, flags))] };
  process.exitCode = exitStatusOf(report);
  await showReport(report, flags.json ? "json" : flags.trace);
}
