import type { Command } from "commander";

export function addSpinCommand(program: Command): void {
  // Otherwise the main command would take flags such as -V for its own.
  program.enablePositionalOptions();
  program
    .command("spin")
    .description("take SPIN's own flags and print SPIN's own report")
    .argument("[args...]", "as for spin; 'whorl spin --help' lists them")
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .action(async (args: string[]) => {
      const { spin } = await import("./spin");
      process.exitCode = await spin(args);
    });
}
