import { type Command, Option } from "commander";
import type { Diagnostic, Excerpt } from "../base/diagnostic";
import { sourceFile } from "../base/span";
import { type AutomatonFormat, formatAutomaton, translateLtl } from "../library/ltl";
import { readTextFile } from "../node/text-file";
import { addExamples } from "./options";
import { showProblems, write } from "./output";

interface LtlFlags {
  readonly format: AutomatonFormat;
  readonly file?: string;
}

export function addLtlCommand(program: Command): void {
  const command = program
    .command("ltl")
    .description("print the Büchi automaton that accepts the runs which satisfy a formula")
    .argument("[formula]", "an LTL formula")
    .addOption(new Option("--format <format>", "how it is written").choices(["never", "hoa", "dot"]).default("never"))
    .option("--file <file>", "translate each line of this file instead")
    .action((formula: string | undefined, { file, format }: LtlFlags) => {
      if (formula !== undefined && file === undefined) return print(formula, format, (diagnostic) => diagnostic);
      if (formula === undefined && file !== undefined) return printFile(file, format);
      return command.error("give either a formula or --file");
    });
  addExamples(command, "whorl ltl '![] (request -> <> reply)'", "whorl ltl --file formulas.txt --format hoa");
}

async function printFile(file: string, format: AutomatonFormat): Promise<void> {
  const text = readTextFile(file, "the formulas");
  if (typeof text !== "string") return showProblems([text], []);
  for (const [index, source] of sourceFile(file, text).text.split("\n").entries()) {
    if (/^\s*(#|$)/.test(source)) continue;
    const place = (excerpt: Excerpt): Excerpt => ({
      ...excerpt,
      file,
      source,
      line: index + 1,
      column: excerpt.column || 1,
    });
    await print(source, format, (diagnostic) => ({ ...place(diagnostic), notes: diagnostic.notes.map(place) }));
  }
}

async function print(
  formula: string,
  format: AutomatonFormat,
  place: (found: Diagnostic) => Diagnostic,
): Promise<void> {
  const translated = translateLtl(formula);
  await showProblems(translated.kind === "refused" ? translated.errors.map(place) : [], translated.warnings.map(place));
  if (translated.kind === "translated") await write(process.stdout, [formatAutomaton(translated, format)]);
}
