import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { isNet, loadNet } from "../pnml/load";
import { type LoadResult, loadModel, type ModelInput } from "../promela/load";
import type { Host } from "./host";
import { readNetFormula } from "./net-formulas";

/** A model's file, or its text. With both, `file` only names the text and says where its includes are. */
export type ModelSource =
  { readonly file: string; readonly text?: string } | { readonly file?: string; readonly text: string };

export type ReadOptions = Partial<Omit<ModelInput, "path" | "text">> & { readonly formulas?: ModelSource };
export type Files = Pick<Host, "readText">;

export function pathOf({ file = "model.pml" }: ModelSource): string {
  return file;
}

export function includeReader(files: Files): (path: string) => string | undefined {
  return (path) => {
    const text = files.readText(path, "an included file");
    return typeof text === "string" ? text : undefined;
  };
}

export function readModel(
  files: Files,
  source: ModelSource,
  options: ReadOptions,
  what = "the model",
): ModelInput | Diagnostic {
  const { readFile } = options;
  const path = pathOf(source);
  const absent = (): Diagnostic => unplacedDiagnostic(path, `cannot read ${what}: readFile does not have it`);
  const text = source.text ?? (readFile ? (readFile(path) ?? absent()) : files.readText(path, what));
  return typeof text === "string" ? { ...options, path, text, readFile: readFile ?? includeReader(files) } : text;
}

/** A net or a Promela model, as its text shows. */
export function loadModelSource(files: Files, source: ModelSource, options: ReadOptions): LoadResult {
  const refused = (error: Diagnostic): LoadResult => ({ kind: "refused", errors: [error], warnings: [] });
  const input = readModel(files, source, options);
  if (!("text" in input)) return refused(input);
  if (!isNet(input)) {
    return options.formulas
      ? refused(unplacedDiagnostic(input.path, "--formulas is for a Petri net"))
      : loadModel(input);
  }
  const formulas =
    options.formulas && readModel(files, { file: "formulas.xml", ...options.formulas }, options, "the formulas");
  if (formulas && !("text" in formulas)) return refused(formulas);
  const loaded = loadNet({ ...input, formulas }, readNetFormula);
  return loaded.kind === "loaded" ? { ...loaded, expressions: [] } : loaded;
}
