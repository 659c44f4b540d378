import { dirname, isAbsolute, join } from "node:path";
import { Command, CommanderError } from "commander";
import { type Diagnostic, diagnostic } from "../base/diagnostic";
import { sourceFile } from "../base/span";
import { readTextFile } from "../node/text-file";
import { addPropertyOptions, addSearchOptions, type CheckFlags, verifyOptionsOf } from "./check-options";
import { type Expectation, expectationsIn } from "./expect/expectation";
import type { Run } from "./expect/run";
import { type SourceFlags, usageMessage } from "./options";

/** The runs that a model asks for. The command's own -D and -I come before those of each comment. */
export function runsOf(model: string, common: SourceFlags): Run[] {
  const text = readTextFile(model, "the model");
  const expectations = typeof text === "string" ? expectationsIn(sourceFile(model, text)) : [text];
  return expectations.map((item) => ("words" in item ? runOf(model, item, common) : faultyRun(model, item)));
}

function faultyRun(model: string, fault: Diagnostic, optionText = ""): Run {
  return { model, comment: fault, optionText, options: {}, violated: [], fault };
}

/** Options that write files are left out, so that testing a stranger's model changes nothing. */
function runOf(model: string, { span, optionText, words, violated }: Expectation, common: SourceFlags): Run {
  const command = addSearchOptions(addPropertyOptions(new Command("whorl-test")))
    .helpOption(false)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  try {
    command.parse(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return faultyRun(model, diagnostic(span, usageMessage(error)), optionText);
  }
  const flags = command.opts<CheckFlags>();
  const besideModel = (path: string): string => (isAbsolute(path) ? path : join(dirname(model), path));
  const options = verifyOptionsOf({
    ...flags,
    define: [...(common.define ?? []), ...(flags.define ?? [])],
    include: [...(common.include ?? []), ...(flags.include ?? []).map(besideModel)],
    formulas: flags.formulas && besideModel(flags.formulas),
    refines: flags.refines && besideModel(flags.refines),
  });
  return { model, comment: diagnostic(span, ""), optionText, options, violated };
}
