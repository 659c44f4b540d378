import type { Diagnostic } from "../base/diagnostic";
import { loadModelSource, type ModelSource } from "../node/model-file";
import { checkNames } from "../verify/checks";
import type { SourceOptions } from "./options";
import type { Refusal } from "./subject";

export interface ParsedModel {
  readonly kind: "parsed";
  /** The main file first, then what it includes. */
  readonly files: readonly string[];
  readonly proctypes: readonly string[];
  /** The checks that `verify` makes by default. */
  readonly checks: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

/** Finds every mistake that `verify` would refuse the model for, without a search. */
export function parse(source: ModelSource, { defines, includeDirectories }: SourceOptions = {}): ParsedModel | Refusal {
  const loaded = loadModelSource(source, { defines, includeDirectories });
  if (loaded.kind === "refused") return loaded;
  const { model, warnings } = loaded;
  return {
    kind: "parsed",
    files: model.files.map(({ path }) => path),
    proctypes: model.processTypes.map(({ name }) => name),
    checks: checkNames(model),
    warnings,
  };
}
