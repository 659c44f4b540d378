import type { Diagnostic } from "../base/diagnostic";
import type { Span } from "../base/span";
import type { Run } from "../compile/stepper/types";
import type { Expression } from "../ir/expression";
import type { Refinement } from "../ir/refinement";
import type { Machine } from "../machine/machine";
import type { Coverage, Fairness, SearchStatistics, SearchThread, StoreKind } from "../machine/search";

export interface VerifyOptions {
  /** Names from `checkNames`; all of them by default. */
  readonly checks?: readonly string[];
  /** From `loadRefinement`. It adds the check "refinement". */
  readonly refinement?: Refinement;
  readonly fairness?: Fairness;
  /** False turns every reduction off. */
  readonly reduce?: boolean;
  readonly store?: StoreKind;
  /** For the search's own structures. */
  readonly maxBytes?: number;
  /** Epoch milliseconds. */
  readonly deadline?: number;
  readonly signal?: AbortSignal;
  readonly failFast?: boolean;
  /** More than one needs `startThread`. */
  readonly workers?: number;
  readonly startThread?: () => SearchThread;
  /** Part `index` (from 1) of a swarm. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** Called before each search, to give back the memory of those before it. */
  readonly reclaimMemory?: () => Promise<void>;
  readonly onProgress?: (progress: Progress) => void;
  /** Receives each piece of generated JavaScript. */
  readonly onCode?: (source: string) => void;
  /** Lets tests drive small models down the paths that large ones take. */
  readonly tuning?: {
    /** Narrow the layout once a search has stored this many states. */
    readonly narrowFrom?: number;
    /** See `SearchSettings.largeFrom`. */
    readonly largeFrom?: number;
    /** Stands between each search and the main thread's machine, to watch it or make it fail. */
    readonly wrapMachine?: (machine: Machine) => Machine;
  };
}

export interface Progress extends SearchStatistics {
  readonly checks: readonly string[];
  readonly seconds: number;
}

export type InconclusiveReason =
  | "time-limit"
  | "memory-limit"
  | "cancelled"
  | "lossy-store"
  | "thread-died"
  | "formula-too-large"
  | "endless-claim"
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

export interface CheckResult {
  readonly check: string;
  readonly verdict: Verdict;
  readonly states: number;
  readonly transitions: number;
  readonly depth: number;
  readonly bytes: number;
  readonly stateBytes: number;
  readonly seconds: number;
  /** Sentences for the user: why a reduction was off, that fairness would help, what to try next. */
  readonly notes: readonly string[];
}

export interface Verification {
  /** In the order of the checks asked for. */
  readonly results: readonly CheckResult[];
  readonly warnings: readonly Diagnostic[];
  /** Statements that no run executes. Present only after a complete, exact search without a claim. */
  readonly unreached?: readonly { readonly process: string; readonly span: Span; readonly text: string }[];
}
