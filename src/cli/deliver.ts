import { writeAtomically } from "../node/text-file";
import { htmlPieces } from "../report/html/html";
import { reportPage } from "../report/html/page-data";
import type { Report } from "../report/report";
import type { SourceFile } from "../source/span";
import { exitStatusOf } from "./exit-status";
import type { ViewFlags } from "./options";
import { showReport } from "./output";

/** Writes a command's report wherever the flags say, and sets the exit status. */
export async function deliver(found: Report, sources: readonly SourceFile[], flags: ViewFlags): Promise<void> {
  const error = flags.html && writeAtomically(flags.html, "the page", htmlPieces(reportPage(found, sources)));
  const report = { ...found, errors: error ? [...found.errors, error] : found.errors };
  process.exitCode = exitStatusOf(report);
  await showReport(report, flags.json ? "json" : flags.trace);
}
