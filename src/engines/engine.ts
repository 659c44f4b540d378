import type { Limits } from "../base/limits";
import type { Model } from "../ir/model";
import type { Fairness } from "../machine/search";
import type { Check } from "./check";
import type { EngineName, Figures, Verification } from "./result";

export const DEFAULT_MAX_BYTES = 2 ** 32;

/** All that the verdicts depend on, as plain data. */
export interface Problem {
  readonly model: Model;
  readonly checks: readonly Check[];
  readonly fairness: Fairness;
  /** False asks for the unreduced states, so that counts are comparable. */
  readonly reduce: boolean;
}

/** "slight" is worth a try only once the search has gone on for long, or has run out of memory. */
export type Prospect = "good" | "slight" | "none";

/** A method of deciding checks. */
export interface Engine {
  readonly name: EngineName;
  /** Undefined if it can take the check. Otherwise a sentence that names the construct in the way. Must be quick. */
  obstacle(problem: Problem, check: Check): string | undefined;
  /** What it takes at once when it starts, too fast for a limit to be kept. */
  readonly leastBytes?: number;
  /** For an engine that counts no states, by which `auto` could judge it. Asked once, when a search proves large. */
  prospect?(problem: Problem): Prospect;
  /**
   * Reports each check's verdict as soon as it is known. "Holds" must be a proof. A violation is a run of source
   * steps, which is executed again before anyone sees it.
   *
   * It starts `within` the supervisor's limits and may let `Interrupted` pass: what it has not reported is then
   * inconclusive, with the figures of its progress.
   */
  decide(problem: Problem, supervisor: Supervisor): void | Promise<void>;
}

/** What an engine at work is told and tells. Other engines may be working on the same checks. */
export interface Supervisor {
  /** Says "cancelled" too once the checks of its latest progress are not wanted. */
  readonly limits: Limits;
  /** For the engine's own structures. */
  readonly maxBytes: number;
  /** For the engine that runs first: the bytes of `maxBytes`, and the workers, that others have at this moment. */
  lentBytes?(): number;
  lentWorkers?(): number;
  /** Only in a thread of its own: gives the module that `Z3` wraps, or a clause that says why it cannot. */
  loadSolver?(): Promise<object | string>;
  /** False once another engine has decided the check, or a violation has ended all of them. */
  isWanted(check: string): boolean;
  /** A later report of a check replaces an earlier one, to add figures or advice. */
  report(verification: Verification): void;
  /** Due several times a second, and before a search is given up for another. */
  progress(checks: readonly string[], figures: Figures): void;
  /** Lets timers, signals and other engines have their turn. An engine that can stop between slices awaits it there. */
  pause(): Promise<void>;
}
