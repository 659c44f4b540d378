import { readFileSync } from "node:fs";
import { type LoadResult, loadModel, type ModelInput } from "../promela/load";
import { unplacedDiagnostic } from "../source/diagnostic";

export type ModelFileOptions = Partial<Omit<ModelInput, "path" | "text" | "readFile">>;

function readText(path: string): string | Error {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    return error as Error;
  }
}

function readIncluded(path: string): string | undefined {
  const text = readText(path);
  return typeof text === "string" ? text : undefined;
}

export function loadModelFile(path: string, options: ModelFileOptions): LoadResult {
  const text = readText(path);
  if (typeof text !== "string") {
    const reason = /^\w+: ([^,]+)/.exec(text.message)?.[1] ?? text.message;
    return { kind: "refused", errors: [unplacedDiagnostic(path, `cannot read the model: ${reason}`)], warnings: [] };
  }
  const { defines = [], includeDirectories = [], ltl = [], ctl = [], expressions = [] } = options;
  return loadModel({ path, text, readFile: readIncluded, defines, includeDirectories, ltl, ctl, expressions });
}
