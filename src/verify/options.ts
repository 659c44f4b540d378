import type { Limits } from "../base/limits";
import type { Engine } from "../engines/engine";
import type { SearchOptions } from "../engines/explicit/options";
import type { CheckResult, EngineName, Figures } from "../engines/result";
import type { Refinement } from "../ir/refinement";
import type { Fairness } from "../machine/search";
import type { EngineThread } from "./thread-runner";

export type EngineChoice = "auto" | Exclude<EngineName, "structural">;

export interface VerifyOptions extends SearchOptions {
  /** "explicit" by default. */
  readonly engine?: EngineChoice;
  /** In the place of `RIVALS`. */
  readonly rivals?: readonly Engine[];
  /** It must serve the same rivals. */
  readonly startEngineThread?: () => EngineThread | undefined;
  /** Names from `checkNames`; all of them by default. */
  readonly checks?: readonly string[];
  /** From `loadRefinement`. It adds the check "refinement". */
  readonly refinement?: Refinement;
  readonly fairness?: Fairness;
  /** False turns every reduction off. */
  readonly reduce?: boolean;
  /** For the engines' own structures, all together. */
  readonly maxBytes?: number;
  readonly signal?: AbortSignal;
  /** Epoch milliseconds. */
  readonly deadline?: number;
  /** Those of the host, besides the deadline and the signal. */
  readonly limits?: Limits;
  readonly onProgress?: (progress: Progress) => void;
  /** Receives each violation as soon as it is confirmed. Its figures and notes may yet grow. */
  readonly onViolation?: (result: CheckResult) => void;
}

export interface Progress extends Figures {
  readonly engine: EngineName;
  readonly checks: readonly string[];
  readonly seconds: number;
}

/** All that can stop a verification from outside. */
export function limitsOf({ limits, signal, deadline = Infinity }: VerifyOptions): Limits {
  return () => {
    const reached = limits?.();
    return signal?.aborted ? "cancelled" : Date.now() > deadline ? "time-limit" : reached;
  };
}
