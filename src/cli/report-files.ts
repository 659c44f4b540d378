import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../package.json";
import type { Diagnostic } from "../base/diagnostic";
import type { SourceFile } from "../base/span";
import { writeOutput } from "../node/output-file";
import { inputPaths } from "../node/text-file";
import { type Case, casesOf } from "../report/ci/cases";
import { annotationLines } from "../report/ci/github";
import { junitPieces } from "../report/ci/junit";
import { sarifLog } from "../report/ci/sarif";
import { htmlPieces } from "../report/html/html";
import { reportPage, type TestedRun, testPage } from "../report/html/page-data";
import { jsonPieces } from "../report/json";
import type { Report } from "../report/report";
import type { ReportFlags } from "./options";
import { write } from "./output";
import { REPORT_FILES } from "./output-plan";

/** GitHub wants paths from the top of the repository, whichever folder a step runs in. */
function pathInRepository(path: string): string {
  return relative(process.env.GITHUB_WORKSPACE ?? ".", path).replaceAll(sep, "/");
}

function uriOf(path: string): string {
  const inside = pathInRepository(path);
  if (inside.startsWith("../") || isAbsolute(inside)) return pathToFileURL(path).href;
  return inside.split("/").map(encodeURIComponent).join("/");
}

/** Writes the files that the flags ask for, and annotations on GitHub Actions. Returns what could not be written. */
export async function publish(
  report: Report,
  sources: readonly SourceFile[],
  { html, junit, sarif }: ReportFlags,
  cases: readonly Case[] = casesOf(report),
  runs?: readonly TestedRun[],
): Promise<Diagnostic[]> {
  const { warnings } = report;
  const [firstInput = "."] = inputPaths;
  // The runner reads commands on both streams, and standard output may be JSON.
  if (process.env.GITHUB_ACTIONS) await write(process.stderr, annotationLines(cases, warnings, pathInRepository), "\n");
  return [
    html &&
      writeOutput(
        html,
        REPORT_FILES.html,
        htmlPieces(runs ? testPage(runs, report, sources) : reportPage(report, sources)),
      ),
    junit && writeOutput(junit, REPORT_FILES.junit, junitPieces(cases)),
    sarif &&
      writeOutput(sarif, REPORT_FILES.sarif, jsonPieces(sarifLog(cases, warnings, { version, uriOf, firstInput }))),
  ].filter((error) => typeof error === "object");
}
