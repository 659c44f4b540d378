import { type LoadResult, loadModel, type ModelInput } from "../promela/load";
import { readTextFile } from "./text-file";

export type ModelFileOptions = Partial<Omit<ModelInput, "path" | "text" | "readFile">>;

function readIncluded(path: string): string | undefined {
  const text = readTextFile(path, "an included file");
  return typeof text === "string" ? text : undefined;
}

export function loadModelFile(path: string, options: ModelFileOptions): LoadResult {
  const text = readTextFile(path, "the model");
  if (typeof text !== "string") return { kind: "refused", errors: [text], warnings: [] };
  const { defines = [], includeDirectories = [], ltl = [], ctl = [], expressions = [] } = options;
  return loadModel({ path, text, readFile: readIncluded, defines, includeDirectories, ltl, ctl, expressions });
}
