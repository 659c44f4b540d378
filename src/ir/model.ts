import type { SourceFile, Span } from "../base/span";
import type { Expression, ReceiveField, Reference, ScalarType, Variable } from "./expression";
import type { CtlFormula, LtlFormula } from "./formula";
import type { Condition, Net } from "./net";

export const MAX_PROCESSES = 255;
export const MAX_CHANNELS = 255;
export const MAX_PRIORITY = 255;

/** A whole model as data. Nothing after this point knows Promela's syntax. */
export interface Model {
  /** The main file first, then what it includes. */
  readonly files: readonly SourceFile[];
  readonly globals: Scope;
  readonly processTypes: readonly ProcessType[];
  /** The processes alive at the start, in pid order. */
  readonly initialProcesses: readonly { readonly processType: number; readonly priority: number }[];
  /** Whether any priority is declared, set or read. If so, each process's priority is part of the state. */
  readonly usesPriorities: boolean;
  /** The names of each mtype by subtype ("" for the plain one). The name of value v is at index v - 1. */
  readonly mtypes: ReadonlyMap<string, readonly string[]>;
  readonly properties: readonly Property[];
  /**
   * A `trace` or `notrace` block. Its actions are sends, receives and true guards (jumps), which match any
   * event. Each value of a send is a constant, which must match, or a read, which matches anything.
   */
  readonly eventMonitor?: { readonly kind: "trace" | "notrace"; readonly body: ProcessType };
  /**
   * Variables that stay out of stored states. "scratch" ones are always written before they are read between two
   * stored states; "dropped" ones decide nothing, so writes to them are skipped and reads give 0.
   */
  readonly unstored?: ReadonlyMap<Variable, "scratch" | "dropped">;
  /** If the model is a Petri net, as `netModel` makes it. */
  readonly net?: Net;
  /** Only the runs count that are fair to each statement with one of these labels, in each process that has it. */
  readonly fairSteps?: readonly { readonly label: string; readonly isStrong: boolean }[];
}

/** What exists once for the model, or once for each process. */
export interface Scope {
  readonly variables: readonly Variable[];
  /** In order of creation, which gives channels their numbers. Created before the initializers run. */
  readonly channels: readonly ChannelDeclaration[];
  /** Run in order when the scope is created, after parameters are bound. Every other variable starts at 0. */
  readonly initializers: readonly Initializer[];
}

/** Element i gets `values[i]`; the last value also fills the elements after it. */
export interface Initializer {
  readonly variable: Variable;
  readonly values: readonly Expression[];
}

export interface ChannelDeclaration {
  /** The element of a `chan` variable that receives the new channel's number. */
  readonly variable: Variable;
  readonly element: number;
  /** 0 for a rendezvous channel. */
  readonly capacity: number;
  /** Structures flattened. */
  readonly fields: readonly MessageField[];
}

export interface MessageField {
  readonly type: ScalarType;
  /** Which of the declared fields this is, or is a part of. */
  readonly position: number;
  /** For a part of a structure, its name within it, such as `key` or `rest[1]`. */
  readonly member?: string;
}

/** The automaton of a proctype, of `init`, of a never claim or of a trace block. */
export interface ProcessType {
  readonly name: string;
  readonly span: Span;
  readonly locals: Scope;
  /** Scalars among `locals.variables`; a structure parameter gives one entry for each element of each field. */
  readonly parameters: readonly Reference[];
  readonly provided?: Expression;
  /** A `D_proctype`: having more than one executable step is an error. */
  readonly deterministic: boolean;
  /** Indexed by location number. */
  readonly locations: readonly Location[];
  /** Indexed by `Transition.id`. */
  readonly transitions: readonly Transition[];
  /** For each place where a label is written, the ids of the transitions with which its statement can begin. */
  readonly labelled?: readonly { readonly label: string; readonly transitions: readonly number[] }[];
  readonly start: number;
  /** The closing brace. A process offers one `exit` there; a claim or trace block offers nothing. */
  readonly final: number;
}

export interface Location {
  readonly span: Span;
  readonly labels: readonly string[];
  /** At an end label or at the closing brace. */
  readonly validEnd: boolean;
  readonly accept: boolean;
  readonly progress: boolean;
  /** After the first statement of a `d_step`: the first executable transition runs at once, and none is an error. */
  readonly insideDStep: boolean;
  /**
   * The escapes of `unless` from the outermost inwards, then the main sequence. The first level with an
   * executable transition supplies all steps. A transition may be offered at several locations.
   */
  readonly levels: readonly (readonly Transition[])[];
}

export interface Transition {
  readonly id: number;
  readonly action: Action;
  /** A location number; for `exit`, the final location. */
  readonly target: number;
  /** Executable only if nothing before it in its level is. Its action is a true guard. */
  readonly isElse: boolean;
  /** The step stays inside an atomic sequence, so the process keeps control if it can move again. */
  readonly atomic: boolean;
  /** Adjacent transitions that open the same `d_step` share a number; only the first executable one is taken. */
  readonly dStepEntry?: number;
  /** Variables whose values no longer matter after this step. Only the static reductions add them. */
  readonly resets?: readonly Variable[];
  readonly span: Span;
  /** The statement as the user would recognise it, on one line, with inline arguments substituted. */
  readonly text: string;
}

export type Action =
  /** An expression statement; also `skip`, `else` and a jump that is a step, as the constant 1. */
  | { readonly kind: "guard"; readonly condition: Expression }
  /** No target for `_ = value`. */
  | { readonly kind: "assign"; readonly target?: Reference; readonly value: Expression }
  /** A declaration after the first statement. */
  | { readonly kind: "initialize"; readonly initializers: readonly Initializer[] }
  /** A net's transition. Where a change has a `most`, a result above that or below 0 is a run-time error. */
  | {
      readonly kind: "fire";
      readonly condition: Expression;
      readonly changes: readonly { readonly variable: Variable; readonly by: number; readonly most?: number }[];
    }
  | { readonly kind: "assert"; readonly condition: Expression }
  /** `format` has its escapes decoded. `printm(e)` is the format `%e`. */
  | { readonly kind: "print"; readonly format: string; readonly values: readonly Expression[] }
  | {
      readonly kind: "send";
      readonly channel: Expression;
      readonly values: readonly Expression[];
      /** `!!`: goes before the first message that is larger than the values as they are before being cut. */
      readonly sorted: boolean;
    }
  | {
      readonly kind: "receive";
      readonly channel: Expression;
      readonly fields: readonly ReceiveField[];
      /** `??` */
      readonly random: boolean;
      /** `?<...>`: the message stays. */
      readonly peek: boolean;
    }
  /** `x = run P()` is a `d_step` of a `run` and `x = _nr_pr - 1`. One argument for each entry of `parameters`. */
  | {
      readonly kind: "run";
      readonly processType: number;
      readonly arguments: readonly Expression[];
      readonly priority: number;
    }
  /** `checked` for `set_priority`, where giving a live process a value outside 1 to `MAX_PRIORITY` is an error. */
  | { readonly kind: "setPriority"; readonly pid: Expression; readonly priority: Expression; readonly checked: boolean }
  | { readonly kind: "exit" };

/** An expression over the global state, with its text for reports. */
export interface Atom {
  readonly expression: Expression;
  /** For a net: the same, for any number of tokens. */
  readonly condition?: Condition;
  readonly text: string;
  readonly span: Span;
}

/** `check` is the name that users give to `--check`, such as `ltl:safe`, `ctl:recover` or `never`. */
export type Property = { readonly check: string; readonly span: Span } & (
  | { readonly kind: "ltl"; readonly formula: LtlFormula; readonly atoms: readonly Atom[]; readonly text: string }
  | { readonly kind: "ctl"; readonly formula: CtlFormula; readonly atoms: readonly Atom[]; readonly text: string }
  | { readonly kind: "never"; readonly claim: ProcessType }
);
