import { type Command, Option } from "commander";
import { ENGINE_CHOICES } from "../library/options";
import { jsonPieces } from "../report/json";
import type { EngineChoice } from "../verify/options";
import { addLimitOptions, type LimitFlags } from "./check-options";
import { ExitStatus } from "./exit-status";
import { commandHost } from "./host";
import { interruptible } from "./interrupt";
import { addExamples, addSourceOptions, type SourceFlags } from "./options";
import { showProblems, terminalOf, write } from "./output";
import { ProgressText, StatusLine } from "./status-line";

interface StatsFlags extends SourceFlags, LimitFlags {
  readonly engine: EngineChoice;
  readonly json?: boolean;
}

export function addStatsCommand(program: Command): void {
  const command = program
    .command("stats")
    .description("tell how large the unreduced state space is, and why")
    .argument("<model>", "a model's file")
    .addOption(new Option("--engine <name>", "how to find the states").choices(ENGINE_CHOICES).default("auto"))
    .option("--json", "print one JSON object instead of text");
  addLimitOptions(addSourceOptions(command)).action(stats);
  addExamples(command, "whorl stats lock.pml -D N=4", "whorl stats large.pml --max-time 10");
}

async function stats(file: string, flags: StatsFlags): Promise<void> {
  const { statsWithSources } = await import("../library/stats");
  const { statsLines } = await import("../report/text/stats-view");
  const status = new StatusLine();
  const progressText = new ProgressText();
  const { report } = await interruptible((signal) =>
    statsWithSources(
      commandHost(),
      { file },
      {
        ...{ ...flags, signal, defines: flags.define, includeDirectories: flags.include },
        onProgress: (progress) => status.show(progressText.with(progress)),
      },
    ),
  ).finally(() => status.clear());
  const { results, errors, warnings } = report;
  if (errors.length > 0) process.exitCode = ExitStatus.BadInput;
  else if (!results[0].complete) process.exitCode = ExitStatus.Inconclusive;
  if (flags.json) return write(process.stdout, jsonPieces(report));
  await showProblems(errors, warnings);
  for (const result of results) await write(process.stdout, statsLines(result, terminalOf(process.stdout)), "\n");
}
