import { type Cases, type List, lazyCases, once } from "./lazy";
import { type Fault, failing, type Term, ZERO } from "./term";
import type { StateVariable } from "./variable";

/** A deterministic change. Updates run one after another, and each sees what those before it did. */
export type Update =
  | { readonly kind: "assign"; readonly variable: StateVariable; readonly index: Term; readonly value: Term }
  /** Assigns one value to the elements from `first` on. */
  | { readonly kind: "fill"; readonly variable: StateVariable; readonly first: number; readonly value: Term }
  /** Sets every element to 0. Unless its bounds admit 0, a variable is not read again before it is assigned. */
  | { readonly kind: "clear"; readonly variables: readonly StateVariable[] }
  /** Moves a queue's elements from `index` on up by one. The one at `index` keeps its value, and so does the length. */
  | { readonly kind: "insert"; readonly variable: StateVariable; readonly index: Term }
  /** Moves a queue's elements after `index` down by one, and clears the last. The length is not changed. */
  | { readonly kind: "remove"; readonly variable: StateVariable; readonly index: Term }
  | { readonly kind: "switch"; readonly on: Term; readonly cases: Cases<readonly Update[]> }
  /** Has no effect but that it may fail. */
  | { readonly kind: "evaluate"; readonly value: Term }
  /** The fault occurs if the condition is 0, and the step goes on. */
  | { readonly kind: "assert"; readonly condition: Term; readonly fault: Fault }
  /** Notes for the whole search that an event has happened, such as a statement's being executed. */
  | { readonly kind: "mark"; readonly event: Term }
  /** What a trace shows of the step: a message and its channel, or printed values. No search evaluates it. */
  | { readonly kind: "show"; readonly channel: number; readonly values: readonly Term[] };

/** The statement of the source that a part of a command stands for. */
export interface SourceStep {
  readonly pid: number;
  readonly transition: number;
}

/** A command that is made when it is first needed. It can be shared, and through `resume` lead back to itself. */
export interface Procedure {
  readonly body: () => Command;
  /** False if it is known to have only one caller. */
  readonly isShared: boolean;
  /** True if it is known to end its step after a few statements, with no choice on the way. */
  readonly isBrief: boolean;
}

/**
 * Guarded commands, after Nelson, "A generalization of Dijkstra's calculus", 1989. A command leads from a state to any
 * number of others. It is *executable* if it comes to a `take` or an `end`, or to a term that fails. Such a failure
 * is a run-time error, and ends its branch without a successor.
 */
export type Command =
  /** All of the options. Without any, it is blocked. */
  | { readonly kind: "choice"; readonly options: List<Command> }
  /** Only the first option that is executable. */
  | { readonly kind: "first"; readonly options: List<Command> }
  | { readonly kind: "if"; readonly condition: Term; readonly whenTrue: Command; readonly whenFalse: Command }
  | { readonly kind: "switch"; readonly on: Term; readonly cases: Cases<Command> }
  /** The updates count only if `next` is executable, as a sender's do in a rendezvous. */
  | { readonly kind: "do"; readonly updates: readonly Update[]; readonly next: Command }
  /** The guards have passed. Up to the following `end`, `resume` or `merge` there is no further choice. */
  | { readonly kind: "take"; readonly updates: readonly Update[]; readonly next: Command }
  /** Names the statement. If it `joins`, it is made together with the one named before, as a receive with its send. */
  | { readonly kind: "step"; readonly source: SourceStep; readonly joins: boolean; readonly next: Command }
  /** All that one process can do. */
  | { readonly kind: "turn"; readonly process: number; readonly next: Command }
  | { readonly kind: "call"; readonly procedure: Procedure }
  /**
   * One statement is over and the step goes on, as in an atomic sequence: with the procedure if that is executable,
   * and else with `otherwise`. Only here can a step go round a loop, and it may never come out.
   */
  | { readonly kind: "resume"; readonly procedure: Procedure; readonly otherwise: Command }
  /**
   * A reduction lets the step go on with the procedure. `otherwise` must follow if that comes to no `end` or may
   * loop for ever, and always may. Only a system with ample sets has any.
   */
  | { readonly kind: "merge"; readonly procedure: Procedure; readonly otherwise: Command }
  /** The state is a successor. */
  | { readonly kind: "end" };

export type CommandOf<Kind extends Command["kind"]> = Extract<Command, { kind: Kind }>;
export type UpdateOf<Kind extends Update["kind"]> = Extract<Update, { kind: Kind }>;

const NO_OPTIONS: readonly Command[] = [];
export const BLOCKED: Command = { kind: "choice", options: () => NO_OPTIONS };
export const END: Command = { kind: "end" };

function among(kind: "choice" | "first", commands: readonly Command[]): Command {
  const options = commands.filter((command) => command !== BLOCKED);
  return options.length <= 1 ? (options[0] ?? BLOCKED) : { kind, options: () => options };
}

export function choice(options: readonly Command[]): Command {
  return among("choice", options);
}

export function first(options: readonly Command[]): Command {
  return among("first", options);
}

export function when(condition: Term, whenTrue: Command, whenFalse = BLOCKED): Command {
  if (condition.kind === "constant") return condition.value === 0 ? whenFalse : whenTrue;
  return { kind: "if", condition, whenTrue, whenFalse };
}

export function switchCommand(on: Term, cases: (value: number) => Command): Command {
  return on.kind === "constant" ? cases(on.value) : { kind: "switch", on, cases: lazyCases(cases) };
}

export function perform(updates: readonly Update[], next: Command): Command {
  return updates.length === 0 ? next : { kind: "do", updates, next };
}

export function take(updates: readonly Update[], next: Command): Command {
  return { kind: "take", updates, next };
}

export function step(source: SourceStep, next: Command, joins = false): Command {
  return next === BLOCKED ? next : { kind: "step", source, joins, next };
}

export function procedure(create: () => Command, { isShared = true, isBrief = false } = {}): Procedure {
  return { body: once(create), isShared, isBrief };
}

export function call(called: Procedure): Command {
  return { kind: "call", procedure: called };
}

/** A run-time error. */
export function fail(fault: Fault, value = ZERO): Command {
  return take([evaluate(failing(fault, value))], BLOCKED);
}

export function assign(variable: StateVariable, value: Term, index = ZERO): Update {
  return { kind: "assign", variable, index, value };
}

export function evaluate(value: Term): Update {
  return { kind: "evaluate", value };
}
