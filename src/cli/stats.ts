import { type Command, Option } from "commander";
import { ENGINE_CHOICES } from "../library/options";
import { writeOutput } from "../node/output-file";
import { jsonPieces } from "../report/json";
import type { EngineChoice } from "../verify/options";
import { addLimitOptions, type LimitFlags } from "./check-options";
import { ExitStatus } from "./exit-status";
import { commandHost } from "./host";
import { interruptible } from "./interrupt";
import { addExamples, addSourceOptions, type SourceFlags } from "./options";
import { showProblems, terminalOf, write } from "./output";
import { REPORT_FILES, refusesOutputs } from "./output-plan";
import { ProgressText, StatusLine } from "./status-line";

interface StatsFlags extends SourceFlags, LimitFlags {
  readonly engine: EngineChoice;
  readonly json?: boolean;
  readonly html?: string;
}

export function addStatsCommand(program: Command): void {
  const command = program
    .command("stats")
    .description("tell how large the unreduced state space is, and why")
    .argument("<model>", "a model's file")
    .addOption(new Option("--engine <name>", "how to find the states").choices(ENGINE_CHOICES).default("auto"))
    .option("--json", "print one JSON object instead of text")
    .option("--html <file>", "also write a page with the figures beside the source");
  addLimitOptions(addSourceOptions(command)).action(stats);
  addExamples(command, "whorl stats lock.pml -D N=4", "whorl stats large.pml --max-time 10");
}

async function stats(file: string, flags: StatsFlags): Promise<void> {
  if (await refusesOutputs({ ...flags, trace: "none" }, [file])) return;
  const { statsPieces } = await import("../report/html/stats-page");
  const { statsWithSources } = await import("../library/stats");
  const { statsLines } = await import("../report/text/stats-view");
  const status = new StatusLine();
  const progressText = new ProgressText();
  const { report, sources } = await interruptible((signal) =>
    statsWithSources(
      commandHost(),
      { file },
      {
        ...{ ...flags, signal, defines: flags.define, includeDirectories: flags.include },
        onProgress: (progress) => status.show(progressText.with(progress)),
      },
    ),
  ).finally(() => status.clear());
  const { results, warnings } = report;
  const unwritten =
    flags.html && results[0] && writeOutput(flags.html, REPORT_FILES.html, statsPieces(results[0], sources));
  const errors = unwritten ? [...report.errors, unwritten] : report.errors;
  if (errors.length > 0) process.exitCode = ExitStatus.BadInput;
  else if (!results[0].complete) process.exitCode = ExitStatus.Inconclusive;
  if (flags.json) return write(process.stdout, jsonPieces({ ...report, errors }));
  await showProblems(errors, warnings);
  for (const result of results) await write(process.stdout, statsLines(result, terminalOf(process.stdout)), "\n");
}
