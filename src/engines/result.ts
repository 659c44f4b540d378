import { type Diagnostic, diagnostic } from "../base/diagnostic";
import type { LimitReason } from "../base/limits";
import type { Span } from "../base/span";
import type { Run } from "../compile/stepper/types";
import type { Expression } from "../ir/expression";
import type { Coverage } from "../machine/search";
import type { Census } from "../system/census";

/** "structural" is no engine to choose: it stands for the state equation of a net. */
export type EngineName = "explicit" | "symbolic" | "smt" | "structural";

export type InconclusiveReason =
  | LimitReason
  | "lossy-store"
  | "thread-died"
  | "formula-too-large"
  | "endless-claim"
  /** For a net. */
  | "unbounded"
  | "too-many-tokens"
  /** The engine that was named cannot take the check. */
  | "unsupported"
  /** Not searched to the end because of `failFast`. */
  | "skipped";

/** An expression whose value a trace follows. With `valueNames` it is a number, and otherwise a condition. */
export interface Watched {
  readonly text: string;
  readonly expression: Expression;
  readonly valueNames?: ReadonlyMap<number, string>;
}

/** What a run shows, where that takes more than the run to know. */
export interface Account {
  readonly summary: string;
  readonly watched?: readonly Watched[];
}

export type Verdict =
  | { readonly kind: "holds"; readonly witness?: Run; readonly account?: Account }
  | { readonly kind: "violated"; readonly run: Run; readonly account?: Account }
  | { readonly kind: "inconclusive"; readonly reason: InconclusiveReason; readonly coverage?: Coverage };

/** Each is 0 where an engine does not count it. */
export interface Figures {
  /** Rounded above 2^53. */
  readonly states: number;
  readonly transitions: number;
  readonly depth: number;
  readonly bytes: number;
}

/** Why a check holds, in the model's own names. */
export interface Proof {
  /** Conditions that are true at the start, and that together stay true after every step. */
  readonly invariant: readonly string[];
  /** Where they are true, so many steps without a violation are never followed by one. With 0 they exclude it outright. */
  readonly induction: number;
  /** Each counterexample of an abstraction that the model does not have, and the predicates that ruled it out. */
  readonly refinements: readonly { readonly steps: number; readonly predicates: readonly string[] }[];
}

export interface CheckResult extends Figures {
  readonly check: string;
  readonly verdict: Verdict;
  /** From 2 on, in the further results of a check for which several counterexamples were asked. */
  readonly counterexample?: number;
  /** The engine that decided the check, or whose figures these are. None if no engine began it. */
  readonly engine?: EngineName;
  /** `states` in decimal digits, if a search or a fixpoint was complete. */
  readonly exactStates?: string;
  /** From an engine that proves a check without counting states. */
  readonly proof?: Proof;
  readonly stateBytes: number;
  readonly seconds: number;
  /** Sentences for the user: why a reduction was off, that fairness would help, what to try next. */
  readonly notes: readonly string[];
  /** Only for a `CensusCheck`. */
  readonly census?: Census;
}

export interface Verification {
  readonly results: readonly CheckResult[];
  readonly warnings: readonly Diagnostic[];
  /** Statements that no run executes. Present only after a complete, exact search without a claim. */
  readonly unreached?: readonly { readonly process: string; readonly span: Span; readonly text: string }[];
}

export const NO_FIGURES = { states: 0, transitions: 0, depth: 0, bytes: 0, stateBytes: 0, seconds: 0 } as const;

export function unsearched(check: string, reason: InconclusiveReason, notes: readonly string[] = []): CheckResult {
  return { check, verdict: { kind: "inconclusive", reason }, ...NO_FIGURES, notes };
}

/** A violation does not count until its run is known and has been executed. */
export function unconfirmed(result: CheckResult, reason: InconclusiveReason): CheckResult {
  const note = "A violation was found, but the limit came before its counterexample could be confirmed.";
  return { ...result, verdict: { kind: "inconclusive", reason }, notes: [...result.notes, note] };
}

export function vacuityWarning(check: string, span: Span): Diagnostic {
  return diagnostic(span, `the premise of an implication in ${check} is never true, so that part holds vacuously`);
}

/** Tells the results of one model apart. */
export function resultName({ check, counterexample }: Pick<CheckResult, "check" | "counterexample">): string {
  return counterexample ? `${check} (${counterexample})` : check;
}
