import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { Interrupted, limitAllWork } from "../base/limits";
import { memoryGuard } from "../node/memory-guard";
import { addEditorCommands } from "./editors";
import { ExitStatus } from "./exit-status";
import { addGraphCommand } from "./graph";
import { addLtlCommand } from "./ltl";
import { addMergeCommand } from "./merge";
import { addExamples, usageMessage } from "./options";
import { showProblem, watchStandardStreams } from "./output";
import { addReplayCommand } from "./replay";
import { addSimulateCommand } from "./simulate";
import { addSpinCommand } from "./spin-command";
import { addStatsCommand } from "./stats";
import { addTestCommand } from "./test";
import { addRefineCommand, addVerifyCommand } from "./verify";

const program = new Command("whorl")
  .description("A model checker for Promela.")
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => {} });
addVerifyCommand(program);
addTestCommand(program);
addRefineCommand(program);
addReplayCommand(program);
addSimulateCommand(program);
addStatsCommand(program);
addLtlCommand(program);
addGraphCommand(program);
addMergeCommand(program);
addEditorCommands(program);
addExamples(
  program,
  "whorl verify lock.pml                  check every property",
  "whorl verify lock.pml --ltl '<> done'  check one formula",
  "whorl test models --watch              compare verdicts with the models' expectations",
  "whorl help verify                      list a command's options",
);
addSpinCommand(program);

async function reportBug(error: unknown): Promise<void> {
  process.exitCode = ExitStatus.Bug;
  await showProblem(`this is a bug in Whorl: ${error instanceof Error ? error.message : error}`, isJson);
  console.error(error);
}

const isJson = process.argv.includes("--json");
watchStandardStreams();
// For the commands that have no limits of their own.
limitAllWork(memoryGuard(Infinity));
// Node's own status for this is 1, which would mean a violation.
process.once("uncaughtException", (error) => reportBug(error).finally(() => process.exit()));
program.parseAsync().catch(async (error: unknown) => {
  if (error instanceof Interrupted) {
    process.exitCode = ExitStatus.Inconclusive;
    await showProblem(
      "Node's heap is too small for this; NODE_OPTIONS=--max-old-space-size=MEGABYTES raises it",
      isJson,
    );
  } else if (!(error instanceof CommanderError)) await reportBug(error);
  else if (error.exitCode !== 0) {
    process.exitCode = ExitStatus.BadInput;
    if (error.code !== "commander.help") await showProblem(usageMessage(error), isJson);
  }
});
