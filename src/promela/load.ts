import type { Atom, Model } from "../ir/model";
import type { Diagnostic } from "../source/diagnostic";
import { checkMessages } from "./check/messages";
import { Problems } from "./check/problems";
import { lowerProgram } from "./lower/program";
import { type ProgramSource, parseProgram } from "./syntax/parse";

export type ModelInput = Pick<ProgramSource, "path" | "text"> & Partial<ProgramSource>;

export type LoadResult =
  | {
      readonly kind: "loaded";
      readonly model: Model;
      /** The input's `expressions`, over the model's global state. */
      readonly expressions: Atom[];
      /** The check names of the input's `ltl` and `ctl` formulas, which end `model.properties`. */
      readonly requested: string[];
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
  const lowered = lowerProgram(parsed.program, parsed.files, problems);
  if (!problems.failed) checkMessages(lowered.model, problems);
  const warnings = [...parsed.warnings, ...problems.warnings()];
  return problems.failed
    ? { kind: "refused", errors: problems.errors(), warnings }
    : { kind: "loaded", ...lowered, warnings };
}
