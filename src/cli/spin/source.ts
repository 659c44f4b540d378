import { unplacedDiagnostic } from "../../base/diagnostic";
import { type LoadResult, loadModel } from "../../promela/load";

/** How a model is read. */
export interface Source {
  readonly path: string;
  readonly text: string;
  readonly defines: readonly string[];
  readonly includeDirectories?: readonly string[];
  /** Formulas that must hold. */
  readonly ltl: readonly string[];
  /** A file with a never claim, as the model would name it in an `#include`. */
  readonly claimFile?: string;
}

/** A model with every file that it includes, so that later changes to those files do not reach it. */
export interface Sealed extends Source {
  readonly included: readonly (readonly [path: string, text: string])[];
}

export function loadSource(source: Source, readFile: (path: string) => string | undefined): LoadResult {
  const { path, defines, includeDirectories = [], ltl, claimFile } = source;
  if (claimFile !== undefined && /["\r\n]/.test(claimFile)) {
    const error = unplacedDiagnostic(claimFile, "the name of a claim's file cannot hold a quote or a line end");
    return { kind: "refused", errors: [error], warnings: [] };
  }
  const text = claimFile === undefined ? source.text : `${source.text}\n\n#include "${claimFile}"\n`;
  return loadModel({ path, text, defines, includeDirectories, ltl, readFile, spinTexts: true });
}

export function loadSealed(sealed: Sealed): LoadResult {
  const files = new Map(sealed.included);
  return loadSource(sealed, (path) => files.get(path));
}
