import type { Diagnostic } from "../../src/base/diagnostic";
import type { Model } from "../../src/ir/model";
import { type LoadResult, loadModel, type ModelInput } from "../../src/promela/load";

export function load(text: string, input: Partial<ModelInput> = {}): LoadResult {
  return loadModel({ path: "model.pml", text, ...input });
}

export function modelOf(text: string, input: Partial<ModelInput> = {}): Model {
  const result = load(text, input);
  if (result.kind === "refused") throw new Error(`refused: ${result.errors[0].message}`);
  return result.model;
}

function brief({ line, message }: Diagnostic): string {
  return `${line}: ${message}`;
}

/** Each as "line: message". */
export function errorsOf(text: string): string[] {
  const result = load(text);
  return result.kind === "refused" ? result.errors.map(brief) : [];
}

export function warningsOf(text: string): string[] {
  return load(text).warnings.map(brief);
}
