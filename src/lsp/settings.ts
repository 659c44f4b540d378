import { FAIRNESS_KINDS } from "../library/options";
import type { Fairness } from "../machine/search";

export interface Settings {
  readonly defines: readonly string[];
  /** Relative to the first folder of the workspace. */
  readonly includeDirectories: readonly string[];
  readonly fairness: Fairness;
}

export const DEFAULT_SETTINGS: Settings = { defines: [], includeDirectories: [], fairness: "none" };

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** From what an editor sends, with or without a `whorl` around it. A text says what is wrong. */
export function readSettings(sent: unknown): Settings | string {
  const outer: Record<string, unknown> = { ...(sent as object) };
  const given: Record<string, unknown> = { ...DEFAULT_SETTINGS, ...((outer.whorl ?? outer) as object) };
  const { defines, includeDirectories } = given;
  const fairness = FAIRNESS_KINDS.find((kind) => kind === given.fairness);
  if (!isTexts(defines)) return 'defines must be a list such as ["N=3", "FIX"]';
  if (!isTexts(includeDirectories)) return "includeDirectories must be a list of folders";
  return fairness ? { defines, includeDirectories, fairness } : `fairness must be one of ${FAIRNESS_KINDS.join(", ")}`;
}
