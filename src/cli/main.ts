import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { ExitStatus } from "./exit-status";
import { addGraphCommand } from "./graph";
import { addLtlCommand } from "./ltl";
import { addMergeCommand } from "./merge";
import { addExamples, usageMessage } from "./options";
import { showProblem } from "./output";
import { addReplayCommand } from "./replay";
import { addSimulateCommand } from "./simulate";
import { addSpinCommand } from "./spin-command";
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
addLtlCommand(program);
addGraphCommand(program);
addMergeCommand(program);
addExamples(
  program,
  "whorl verify lock.pml                  check every property",
  "whorl verify lock.pml --ltl '<> done'  check one formula",
  "whorl test models --watch              compare verdicts with the models' expectations",
  "whorl help verify                      list a command's options",
);
addSpinCommand(program);

// A reader such as `head` may leave early; the verdict still decides the exit status.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

program.parseAsync().catch(async (error: unknown) => {
  const json = process.argv.includes("--json");
  if (!(error instanceof CommanderError)) {
    process.exitCode = ExitStatus.Bug;
    await showProblem(`this is a bug in Whorl: ${error instanceof Error ? error.message : error}`, json);
    console.error(error);
  } else if (error.exitCode !== 0) {
    process.exitCode = ExitStatus.BadInput;
    if (error.code !== "commander.help") await showProblem(usageMessage(error), json);
  }
});
