import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { ExitStatus } from "./exit-status";
import { showProblem } from "./output";
import { addReplayCommand } from "./replay";
import { addSimulateCommand } from "./simulate";
import { addRefineCommand, addVerifyCommand } from "./verify";

const program = new Command("whorl")
  .description("A model checker for Promela.")
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => {} });
addVerifyCommand(program);
addRefineCommand(program);
addReplayCommand(program);
addSimulateCommand(program);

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
    if (error.code !== "commander.help")
      await showProblem(error.message.replace(/^error: /, "").replace("\n", " "), json);
  }
});
