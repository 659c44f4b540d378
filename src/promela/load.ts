import type { Diagnostic } from "../base/diagnostic";
import { Problems } from "../base/problems";
import type { Atom, Model } from "../ir/model";
import { checkMessages } from "./check/messages";
import { type LoweringOptions, lowerProgram } from "./lower/program";
import type { Program } from "./syntax/ast";
import { type ProgramSource, parseProgram } from "./syntax/parse";

export type ModelInput = Pick<ProgramSource, "path" | "text"> & Partial<ProgramSource> & LoweringOptions;

export type LoadResult =
  | {
      readonly kind: "loaded";
      readonly model: Model;
      /** The input's `expressions`, over the model's global state. */
      readonly expressions: Atom[];
      /** The check names of the input's `ltl` and `ctl` formulas, which end `model.properties`. */
      readonly requested: string[];
      /** Kept only with `spinTexts`. */
      readonly syntax?: Program;
      /** The text of each macro without parameters that the model ends with. */
      readonly macros?: ReadonlyMap<string, string>;
      /** By name, a warning for each of the input's `defines` that is never used. */
      readonly unusedDefines?: ReadonlyMap<string, Diagnostic>;
      readonly warnings: Diagnostic[];
    }
  | { readonly kind: "refused"; readonly errors: Diagnostic[]; readonly warnings: Diagnostic[] };

/** From Promela text to the intermediate representation. */
export function loadModel(input: ModelInput): LoadResult {
  const {
    defines = [],
    includeDirectories = [],
    readFile = () => undefined,
    ltl = [],
    ctl = [],
    expressions = [],
  } = input;
  const parsed = parseProgram({ ...input, defines, includeDirectories, readFile, ltl, ctl, expressions });
  if (!parsed.program) {
    return { kind: "refused", errors: [...parsed.errors], warnings: [...parsed.warnings] };
  }
  const problems = new Problems();
  const { program, files, macros, unusedDefines } = parsed;
  const lowered = problems.attempt(() => {
    const result = lowerProgram(program, files, input, problems);
    if (!problems.failed) checkMessages(result.model, problems);
    return result;
  });
  const warnings = [...parsed.warnings, ...problems.warnings];
  return lowered
    ? { kind: "loaded", ...lowered, macros, unusedDefines, ...(input.spinTexts && { syntax: program }), warnings }
    : { kind: "refused", errors: problems.errors, warnings };
}
