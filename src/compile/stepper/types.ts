import type { Sequence } from "../../base/sequence";
import type { Variable } from "../../ir/expression";
import type { Action, ChannelDeclaration, ProcessType, Transition } from "../../ir/model";
import type { Fault } from "../../system/term";
import type { SparseState } from "../../system/valuation";

/** A state between two statements. Immutable and opaque: ask the `Stepper`. */
export interface StepState {
  readonly words: SparseState;
  /** Who is inside an atomic sequence or d_step, and where; 0 if nobody is. */
  readonly control: number;
}

export interface Actor {
  readonly pid: number;
  readonly type: ProcessType;
  readonly transition: Transition;
}

export interface Failure {
  readonly kind: Fault["kind"];
  /** In the model's terms, such as "index 3 is out of bounds for a[3]". */
  readonly message: string;
}

/** One statement, or one rendezvous. */
export interface Move extends Actor {
  /** The receiver of a rendezvous. */
  readonly partner?: Actor;
  /** What a print shows, or the message that is sent or received. */
  readonly values: readonly number[];
  /** The number of the channel used, or 0. */
  readonly channel: number;
  readonly failure?: Failure;
  /** For a choice with `upTo`: the number of rounds that it stands for. */
  readonly times?: number;
  /** Undefined after a run-time error. */
  readonly next: StepState | undefined;
}

export interface Moves {
  readonly moves: readonly Move[];
  /** One process keeps control, so a search does not store this state and no property sees it. */
  readonly exclusive: boolean;
  /** Where that is much cheaper than listing them all. */
  find?(choice: Choice): Move | undefined;
  /** One of the moves as a choice with `upTo` means it, if it can be made so. */
  countOn?(move: Move, upTo: number): Move | undefined;
}

export interface Favourite {
  readonly pid: number;
  readonly fraction: number;
}

/** Takes random steps, overwriting one state. */
export interface Walker {
  /**
   * False if there is no move. The first of the `favourites` that can move does so. Otherwise the 32 `bits` choose a
   * process, each that can move being as likely. The fraction chooses its move.
   */
  step(bits: number, fraction: number, favourites?: readonly Favourite[]): boolean;
  /** These describe the latest step. After a failure, the state is of no use. */
  readonly kind: Action["kind"];
  readonly actor: Actor;
  readonly partner: Actor | undefined;
  readonly values: readonly number[];
  readonly hasFailed: boolean;
  state(): StepState;
}

export interface Snapshot {
  readonly globals: ReadonlyMap<Variable, readonly number[]>;
  /** By pid. */
  readonly processes: readonly {
    readonly type: ProcessType;
    readonly location: number;
    readonly priority: number;
    readonly locals: ReadonlyMap<Variable, readonly number[]>;
  }[];
  /** Where the `trace` or `notrace` block is, unless it has lost track. */
  readonly monitor?: { readonly type: ProcessType; readonly location: number };
  /** By number - 1. `owner` is a pid, or undefined for a global channel. */
  readonly channels: readonly {
    readonly declaration: ChannelDeclaration;
    readonly owner: number | undefined;
    readonly messages: readonly (readonly number[])[];
  }[];
}

/** A model's transitions, one statement at a time and with every variable's true value. */
export interface Stepper {
  /** A failure if an initial value cannot be computed. */
  initial(): StepState | Failure;
  /** Given a pid, it may leave out the moves of the others. */
  moves(state: StepState, pid?: number): Moves;
  /** Lets `use` take steps from the state. */
  walk<Result>(state: StepState, use: (walker: Walker) => Result): Result;
  snapshot(state: StepState): Snapshot;
  /** The values of the probe expressions that the stepper was made with; undefined where one is a run-time error. */
  probe(state: StepState): (number | undefined)[];
  /**
   * One step of the claim that the stepper was made with, on a state that is not exclusive: the states that differ
   * from it in the claim's location and variables. A failed assertion of the claim leads to its final location.
   */
  claimSteps(state: StepState): { readonly next: StepState; readonly location: number }[];
  /** Equal for two states exactly when the claim is at the same location with the same values. */
  claimState(state: StepState): readonly number[];
}

/** A move by name. Transitions keep their ids under every reduction. */
export interface Choice {
  readonly pid: number;
  readonly transition: number;
  readonly partner?: { readonly pid: number; readonly transition: number };
  /** The transition is the increment of a `CountingLoop`, which goes round until its counter has this value. */
  readonly upTo?: number;
}

/** A run from the initial state. */
export interface Run {
  readonly choices: Sequence<Choice>;
  /** The index of the choice that begins the cycle. It is `choices.length` if a stopped run repeats its last state. */
  readonly cycleStart?: number;
}
