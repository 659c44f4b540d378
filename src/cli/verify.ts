import { join } from "node:path";
import type { Command } from "commander";
import type { Diagnostic } from "../base/diagnostic";
import { verifyWithSources } from "../library/verify";
import { writeOutput } from "../node/output-file";
import { addPropertyOptions, addSearchOptions, type CheckFlags, verifyOptionsOf } from "./check-options";
import { deliver } from "./deliver";
import { commandHost } from "./host";
import { interruptible } from "./interrupt";
import { addExamples, addReportOptions, type ReportFlags, stepsNeeded } from "./options";
import { refusesOutputs } from "./output-plan";
import { ReportPrinter } from "./report-printer";
import { ProgressText, StatusLine } from "./status-line";

interface VerifyFlags extends CheckFlags, ReportFlags {
  readonly trailDir?: string;
  readonly dumpCode?: string;
}

export function addVerifyCommand(program: Command): void {
  const command = program
    .command("verify")
    .description("check every property of each model")
    .argument("<model...>", "Promela files or Petri nets");
  addCommonOptions(addPropertyOptions(command)).action(verify);
  addExamples(
    command,
    "whorl verify lock.pml",
    "whorl verify lock.pml -D N=4 --check deadlock",
    "whorl verify lock.pml --ltl '[] (waiting -> <> inside)' --fair weak",
    "whorl verify large.pml --store bitstate --max-memory 2G --max-time 600",
  );
}

export function addRefineCommand(program: Command): void {
  const command = program
    .command("refine")
    .description("check that a specification allows every behaviour of an implementation")
    .argument("<implementation>", "a Promela file")
    .argument("<specification>", "a Promela file, whose globals are what is observed");
  addCommonOptions(command).action((path: string, refines: string, flags: VerifyFlags) =>
    verify([path], { ...flags, refines }),
  );
  addExamples(command, "whorl refine am-pm-clock.pml hour-clock.pml --map 'h = (am -> h : h + 12)'");
}

function addCommonOptions(command: Command): Command {
  return addReportOptions(addSearchOptions(command))
    .option("--trail-dir <dir>", "save each counterexample in this folder")
    .option("--dump-code <dir>", "save the JavaScript that is generated from the model in this folder");
}

async function verify(paths: readonly string[], flags: VerifyFlags): Promise<void> {
  if (await refusesOutputs(flags, [...paths, ...[flags.refines ?? [], flags.formulas ?? []].flat()])) return;
  const status = new StatusLine();
  const progressText = new ProgressText();
  const printer = flags.json ? undefined : new ReportPrinter(flags.trace, status);
  const dumps: (Diagnostic | undefined)[] = [];
  const dumpIn = (folder: string) => (source: string) => {
    if (dumps.some(Boolean)) return;
    dumps.push(writeOutput(join(folder, `machine-${dumps.length + 1}.js`), "the code", [source]));
  };
  const { report, sources } = await interruptible((signal) =>
    verifyWithSources(
      commandHost(),
      paths.map((file) => ({ file })),
      {
        ...verifyOptionsOf(flags),
        signal,
        maxSteps: stepsNeeded(flags),
        trailDirectory: flags.trailDir,
        onProgress: (progress) => status.show(progressText.with(progress)),
        onViolation: printer && ((result) => printer.violation(result)),
        onPart: (part) => printer?.part(part),
        // Asking for the code makes even a small search generate it.
        onCode: flags.dumpCode === undefined ? undefined : dumpIn(flags.dumpCode),
      },
    ),
  ).finally(() => status.clear());
  const unwritten = dumps.filter((error) => error !== undefined);
  await deliver({ ...report, errors: [...report.errors, ...unwritten] }, sources, flags, printer && report);
}
