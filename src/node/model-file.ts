import { type LoadResult, loadModel, type ModelInput } from "../promela/load";
import { loadRefinement, type RefinementLoad } from "../refine/load";
import { type Diagnostic, unplacedDiagnostic } from "../source/diagnostic";
import { readTextFile } from "./text-file";

export type ModelFileOptions = Partial<Omit<ModelInput, "path" | "text" | "readFile">>;

function readIncluded(path: string): string | undefined {
  const text = readTextFile(path, "an included file");
  return typeof text === "string" ? text : undefined;
}

function readModelFile(path: string, options: ModelFileOptions): ModelInput | Diagnostic {
  const text = readTextFile(path, "the model");
  return typeof text === "string" ? { ...options, path, text, readFile: readIncluded } : text;
}

export function loadModelFile(path: string, options: ModelFileOptions): LoadResult {
  const input = readModelFile(path, options);
  return "text" in input ? loadModel(input) : { kind: "refused", errors: [input], warnings: [] };
}

/** Loads a model and, if it `refines` one, the specification with the same macros. */
export function loadSubject(
  path: string,
  options: ModelFileOptions,
  {
    refines,
    map,
    hide,
  }: { readonly refines?: string; readonly map?: readonly string[]; readonly hide?: readonly string[] },
): RefinementLoad {
  const refuse = (errors: Diagnostic[]): RefinementLoad => ({ kind: "refused", errors, warnings: [] });
  if (refines === undefined) {
    return map || hide
      ? refuse([unplacedDiagnostic(path, "--map and --hide need --refines")])
      : loadModelFile(path, options);
  }
  const implementation = readModelFile(path, options);
  const specification = readModelFile(refines, { ...options, ltl: [], ctl: [] });
  if ("text" in implementation && "text" in specification) {
    return loadRefinement({ implementation, specification, maps: map, hide });
  }
  return refuse([implementation, specification].filter((input) => "message" in input));
}
