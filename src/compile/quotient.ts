import type { Machine, Miss } from "../machine/machine";
import type { Bounds } from "../system/variable";
import type { Generated } from "./codegen/generate";
import type { Explainer } from "./explainer";
import type { StateCodec } from "./layout/codec";
import type { SystemSource } from "./source";

/** A way to search one state of each class of equivalent ones. */
export interface Quotient extends Pick<SystemSource, "system" | "reduced"> {
  /** What to generate code for. They include the bounds that it was asked for. */
  readonly bounds: Bounds;
  /**
   * Given the bounds without their guesses, and a machine with neither representatives nor stubborn sets. It may throw
   * `Outgrown`.
   */
  allowsStubbornSets(widest: Bounds, plain: Generated, machine: Machine): boolean;
  /** The same code, but with each successor replaced by the representative of its class. */
  over(plain: Generated): Generated;
  /** For the paths of that code, given a machine without the replacement. */
  explainer(plain: Generated & Pick<SystemSource, "system">, codec: StateCodec, machine: Machine): Explainer;
}

export interface QuotientSource {
  /** Undefined if no equivalence can be proved within the bounds, or none coarser than the incumbent. */
  under(bounds: Bounds, incumbent?: Quotient): Quotient | undefined;
  /** Whether the miss is that of an assumption of the latest quotient, which the next one then drops. */
  isRefutedBy(miss: Miss): boolean;
}
