import type { Diagnostic } from "../base/diagnostic";
import { checkNames } from "../verify/checks";
import { type Files, loadModelSource, type ModelSource } from "./model-source";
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

export function parse(files: Files, source: ModelSource, options: SourceOptions = {}): ParsedModel | Refusal {
  const { defines, includeDirectories, readFile } = options;
  const loaded = loadModelSource(files, source, { defines, includeDirectories, readFile });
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
