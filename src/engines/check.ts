/** What an engine can be asked. A check is plain data, so that it can be sent to a thread with its model. */

import type { Span } from "../base/span";
import type { Expression } from "../ir/expression";
import type { LtlFormula } from "../ir/formula";
import type { Property } from "../ir/model";
import type { Refinement } from "../ir/refinement";

/** A check that single states decide. */
export type SafetyCheck =
  | { readonly kind: "assertions" | "deadlock"; readonly check: string }
  | {
      readonly kind: "invariant";
      readonly check: string;
      readonly span: Span;
      readonly invariant: Expression;
      /** Of its implications. One that is never true earns a `vacuityWarning`. */
      readonly premises: readonly Expression[];
    };

/** A formula that is more than an invariant. The checks `acceptance` and `progress` are formulas too. */
export interface LtlCheck {
  readonly kind: "ltl";
  readonly check: string;
  readonly span: Span;
  readonly formula: LtlFormula;
  readonly atoms: readonly Expression[];
  readonly premises: readonly Expression[];
  /** Whether a run that stops repeats its last state for ever. */
  readonly stutter: boolean;
}

export type NeverCheck = Extract<Property, { kind: "never" }>;
export type CtlCheck = Extract<Property, { kind: "ctl" }>;

export interface RefinementCheck {
  readonly kind: "refinement";
  readonly check: string;
  readonly refinement: Refinement;
}

/** Holds once every state has been seen. Its result has a `census`. */
export interface CensusCheck {
  readonly kind: "census";
  readonly check: string;
}

export const CENSUS_CHECK = "(stats)";

export type Check = CensusCheck | SafetyCheck | LtlCheck | NeverCheck | CtlCheck | RefinementCheck;

export function isSafety(check: Check): check is SafetyCheck {
  return check.kind === "assertions" || check.kind === "deadlock" || check.kind === "invariant";
}
