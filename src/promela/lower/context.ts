import type { Problems } from "../../base/problems";
import type { Span } from "../../base/span";
import type { Reference, Variable } from "../../ir/expression";
import type { Action, ChannelDeclaration, Initializer } from "../../ir/model";
import type { Budget } from "../budget";
import type { Storage } from "../check/data-types";
import type { ExclusiveUse } from "../check/exclusive";
import type { Names } from "../check/names";
import type { Name } from "../syntax/ast";

/** The globals, or the locals of one process type, as they are collected. */
export interface ScopeDraft {
  readonly kind: Variable["scope"];
  readonly variables: Variable[];
  readonly channels: ChannelDeclaration[];
  readonly initializers: Initializer[];
  /** The constant initial values that later declarations of the same variables give. */
  readonly replacedValues: Map<Variable, Initializer["values"]>;
  /** The first declaration of each name in any block, for remote references. */
  readonly byName: Map<string, Storage>;
}

export function scopeDraft(kind: ScopeDraft["kind"]): ScopeDraft {
  return { kind, variables: [], channels: [], initializers: [], replacedValues: new Map(), byName: new Map() };
}

/** What others may know of a proctype. It is filled in when the proctype is lowered. */
export interface ProcessSignature {
  readonly index: number;
  readonly name: Name;
  readonly locals: ScopeDraft;
  readonly parameters: Reference[];
}

export type RunAction = Extract<Action, { kind: "run" }>;

/** What the lowering of one model shares. */
export interface ModelDraft {
  readonly problems: Problems;
  readonly processes: ReadonlyMap<string, ProcessSignature>;
  readonly globals: ScopeDraft;
  readonly inlineParameters: ReadonlySet<string>;
  readonly mtypes: Map<string, string[]>;
  /** Checked at the end, since a proctype may be declared after its first `run`. */
  readonly runs: { readonly process: ProcessSignature; readonly action: RunAction; readonly span: Span }[];
  /** `locations` is filled in at the end: naming a label can change which locations there are. */
  readonly remoteLabels: Map<
    string,
    { readonly process: ProcessSignature; readonly label: Name; readonly locations: number[] }
  >;
  /** The globals that a never claim assigns, each with a place where it does. */
  readonly claimedGlobals: Map<Variable, Name>;
  readonly exclusiveUses: ExclusiveUse[];
  readonly controlPoints: Budget;
  readonly quantifiedParts: Budget;
  readonly spinTexts: boolean;
  /** SPIN names the exit of each loop by its number. */
  loopCount: number;
  usesPriorities: boolean;
  variableCount: number;
  valueCount: number;
  passedCount: number;
}

/** Where a piece of text stands. */
export interface Context {
  readonly model: ModelDraft;
  readonly names: Names;
  readonly scope: ScopeDraft;
  /** "global" covers formulas and declarations outside any body. */
  readonly owner: "global" | "process" | "never" | "trace";
  /** The index of the proctype, if the owner is a process. */
  readonly processType?: number;
  /** Set where `run` may appear: it collects the runs, which then go before their statement. */
  readonly hoistedRuns?: RunAction[];
}
