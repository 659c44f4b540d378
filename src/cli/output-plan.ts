import { resolve } from "node:path";
import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { outputFault } from "../node/output-file";
import { isSameFile, statusOf } from "../node/protected-files";
import { noteInputs } from "../node/text-file";
import { EMPTY_REPORT } from "../report/report";
import { ExitStatus } from "./exit-status";
import type { ReportFlags } from "./options";
import { showReport } from "./output";

/** What messages call the file of each option. */
export const REPORT_FILES = { html: "the page", junit: "the JUnit report", sarif: "the SARIF log" } as const;

function areOneFile(one: string, other: string): boolean {
  const status = statusOf(one);
  return status ? status.isFile() && isSameFile(status, statusOf(other)) : resolve(one) === resolve(other);
}

function faultsOf(flags: ReportFlags): Diagnostic[] {
  const outputs = (["html", "junit", "sarif"] as const).flatMap((option) => {
    const path = flags[option];
    return path ? { path, option, what: REPORT_FILES[option] } : [];
  });
  return outputs.flatMap(({ path, what }, index) => {
    const rival = outputs.slice(0, index).find((earlier) => areOneFile(earlier.path, path));
    if (rival) return unplacedDiagnostic(path, `will not write ${what} here: --${rival.option} names it too`);
    if (path.endsWith(".trail") && statusOf(path)) {
      return unplacedDiagnostic(path, `will not write ${what} here: it is a trail`);
    }
    return outputFault(path, what) ?? [];
  });
}

/** Refuses the command before anything runs, if its reports would replace an input or cannot be written. */
export async function refusesOutputs(flags: ReportFlags, inputs: readonly string[]): Promise<boolean> {
  noteInputs(inputs);
  const errors = faultsOf(flags);
  if (errors.length === 0) return false;
  process.exitCode = ExitStatus.BadInput;
  await showReport({ ...EMPTY_REPORT, errors }, flags.json ? "json" : "none");
  return true;
}
