import { dirname, isAbsolute, join } from "node:path";
import { Command, CommanderError, InvalidArgumentError } from "commander";
import { type Diagnostic, diagnostic } from "../base/diagnostic";
import { sourceFile } from "../base/span";
import { readTextFile } from "../node/text-file";
import { addPropertyOptions, addSearchOptions, type CheckFlags, verifyOptionsOf } from "./check-options";
import { type Expectation, expectationsIn } from "./expect/expectation";
import type { Run } from "./expect/run";
import { addWarningOptions, type ReportFlags, type SourceFlags, usageMessage } from "./options";

type CommonFlags = SourceFlags & Pick<ReportFlags, "denyWarnings">;

const MAX_SWEPT_RUNS = 1000;
const SWEEP = /--sweep[ =]\s*\S+/g;

/** Multiplies the lists of definitions by one for each value. */
function sweep(text: string, earlier: readonly (readonly string[])[]): string[][] {
  const [, name, from, to] = /^([A-Za-z_]\w*)=(-?\d{1,10})\.\.(-?\d{1,10})$/.exec(text) ?? [];
  const count = Number(to) - Number(from) + 1;
  if (!(count >= 1)) throw new InvalidArgumentError("Give NAME=FROM..TO, such as N=2..4.");
  if (count * earlier.length > MAX_SWEPT_RUNS)
    throw new InvalidArgumentError(`That makes over ${MAX_SWEPT_RUNS} runs.`);
  return earlier.flatMap((defines) =>
    Array.from({ length: count }, (_, at) => [...defines, `${name}=${Number(from) + at}`]),
  );
}

/** The runs that a model asks for. The command's own -D and -I come before those of each comment. */
export function runsOf(model: string, common: CommonFlags): Run[] {
  const text = readTextFile(model, "the model");
  const expectations = typeof text === "string" ? expectationsIn(sourceFile(model, text)) : [text];
  return expectations.flatMap((item) => ("words" in item ? runsFor(model, item, common) : faultyRun(model, item)));
}

function faultyRun(model: string, fault: Diagnostic, optionText = ""): Run {
  return { model, comment: fault, optionText, options: {}, violated: [], fault };
}

/** Options that write files are left out, so that testing a stranger's model changes nothing. */
function runsFor(model: string, { span, optionText, words, violated }: Expectation, common: CommonFlags): Run[] {
  const command = addWarningOptions(addSearchOptions(addPropertyOptions(new Command("whorl-test"))))
    .option("--sweep <name=from..to>", "one run for each value", sweep, [[]])
    .helpOption(false)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  try {
    command.parse(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return [faultyRun(model, diagnostic(span, usageMessage(error)), optionText)];
  }
  const flags = command.opts<CheckFlags & CommonFlags & { readonly sweep: readonly string[][] }>();
  const besideModel = (path: string): string => (isAbsolute(path) ? path : join(dirname(model), path));
  const options = verifyOptionsOf({
    ...flags,
    define: [...(common.define ?? []), ...(flags.define ?? [])],
    include: [...(common.include ?? []), ...(flags.include ?? []).map(besideModel)],
    formulas: flags.formulas && besideModel(flags.formulas),
    refines: flags.refines && besideModel(flags.refines),
  });
  const denyWarnings = common.denyWarnings ?? flags.denyWarnings;
  return flags.sweep.map((swept) => {
    let shown = 0;
    return {
      ...{ model, comment: diagnostic(span, ""), violated, denyWarnings },
      optionText: swept.length === 0 ? optionText : optionText.replace(SWEEP, () => `-D ${swept[shown++]}`),
      options: { ...options, defines: [...(options.defines ?? []), ...swept] },
    };
  });
}
