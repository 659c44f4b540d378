import type { Diagnostic } from "../base/diagnostic";
import { type LoadResult, loadModel, type ModelInput } from "../promela/load";
import { readTextFile } from "./text-file";

/** A model's file, or its text. With both, `file` only names the text and says where its includes are. */
export type ModelSource =
  { readonly file: string; readonly text?: string } | { readonly file?: string; readonly text: string };

export type ModelFileOptions = Partial<Omit<ModelInput, "path" | "text" | "readFile">>;

const UNNAMED = "model.pml";

export function readIncluded(path: string): string | undefined {
  const text = readTextFile(path, "an included file");
  return typeof text === "string" ? text : undefined;
}

export function readModel(source: ModelSource, options: ModelFileOptions): ModelInput | Diagnostic {
  const path = source.file ?? UNNAMED;
  const text = source.text ?? readTextFile(path, "the model");
  return typeof text === "string" ? { ...options, path, text, readFile: readIncluded } : text;
}

export function loadModelSource(source: ModelSource, options: ModelFileOptions): LoadResult {
  const input = readModel(source, options);
  return "text" in input ? loadModel(input) : { kind: "refused", errors: [input], warnings: [] };
}

export function loadModelFile(file: string, options: ModelFileOptions): LoadResult {
  return loadModelSource({ file }, options);
}
