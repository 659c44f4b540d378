import type { SourceStep } from "../command";
import type { StateVariable } from "../variable";
import type { FlatTerm, Terms } from "./terms";

export interface Write {
  readonly slot: number;
  readonly value: FlatTerm;
}

/** A guard and a parallel assignment, which writes each slot at most once and only values within its range. */
export interface Rule {
  readonly guard: FlatTerm;
  readonly writes: readonly Write[];
}

/** A statement, and whether it is made together with the one before, as a receive with its send. */
export interface FlatStep extends SourceStep {
  readonly joins: boolean;
}

/** One way through one step of the system. */
export interface FlatCommand extends Rule {
  /** By the guard and the values, in rising order. */
  readonly reads: readonly number[];
  /** Whose turn it is, or `NO_PROCESS` if the command goes on with a step from an inner state. */
  readonly process: number;
  readonly steps: readonly FlatStep[];
}

export const NO_PROCESS = -1;

/** Where something happens in the course of a step, and in whose turn, as for a command. */
export interface Occurrence {
  readonly guard: FlatTerm;
  readonly process: number;
}

/** Where a step fails an assertion or is a run-time error. The last of the statements is to blame. */
export interface FlatFault extends Occurrence {
  readonly steps: readonly FlatStep[];
  readonly isError: boolean;
}

/** A term of the system. Its value means nothing where it fails. */
export interface Observation {
  readonly value: FlatTerm;
  readonly fails: FlatTerm;
}

/** A value for each slot of the system's variables. */
export type FlatState = Int32Array;

/**
 * A transition system as a finite list of commands without computed indices, queues, priorities or loops.
 *
 * It rests on guesses, such as which processes come to exist, and is right on every run up to the first state in which
 * one of `outgrown` is true. Whoever reaches such a state must give it to `Flattener.learn` and start again.
 *
 * A step that loops on data, or has very many ways through it, is cut into several commands. Between them the system is
 * in an *inner* state, which is none of the model's and which no property sees.
 */
export interface FlatSystem {
  readonly terms: Terms;
  /** The slots that can vary, in rising order. No term reads any other. */
  readonly slots: readonly number[];
  /** By slot. */
  readonly variables: readonly StateVariable[];
  /** None if computing them is a run-time error. */
  readonly initial: readonly FlatState[];
  readonly failsAtStart: boolean;
  readonly commands: readonly FlatCommand[];
  readonly faults: readonly FlatFault[];
  readonly outgrown: readonly FlatTerm[];
  /** True in inner states. It is the constant 0 if no step is cut. */
  readonly isInner: FlatTerm;
  /** True in the states, none of them inner, in which nothing is executable and that are no valid end. */
  readonly isDeadlock: FlatTerm;
  /** For each event that is ever marked, the conditions under which it is. */
  readonly marks: ReadonlyMap<number, readonly Occurrence[]>;
  readonly invariants: readonly Observation[];
  readonly labels: readonly Observation[];
  /** The claim's step, and where it has ended. No commands if the step has to be cut. */
  readonly claim?: { readonly commands: readonly Rule[] | undefined; readonly ended: FlatTerm };
}

/** Its message names the construct that is in the way, such as "a step with very many cases". */
export class Unsupported extends Error {}
