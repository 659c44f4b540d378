import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { type LoadResult, loadModel, type ModelInput } from "../promela/load";
import type { Host } from "./host";

/** A model's file, or its text. With both, `file` only names the text and says where its includes are. */
export type ModelSource =
  { readonly file: string; readonly text?: string } | { readonly file?: string; readonly text: string };

export type ReadOptions = Partial<Omit<ModelInput, "path" | "text">>;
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

export function readModel(files: Files, source: ModelSource, options: ReadOptions): ModelInput | Diagnostic {
  const { readFile } = options;
  const path = pathOf(source);
  const absent = (): Diagnostic => unplacedDiagnostic(path, "cannot read the model: readFile does not have it");
  const text = source.text ?? (readFile ? (readFile(path) ?? absent()) : files.readText(path, "the model"));
  return typeof text === "string" ? { ...options, path, text, readFile: readFile ?? includeReader(files) } : text;
}

export function loadModelSource(files: Files, source: ModelSource, options: ReadOptions): LoadResult {
  const input = readModel(files, source, options);
  return "text" in input ? loadModel(input) : { kind: "refused", errors: [input], warnings: [] };
}
