import type { Expression } from "../../ir/expression";
import type { Cell, ProcessInstance, System } from "../../ir/instance";
import type { ProcessType, Transition } from "../../ir/model";
import { Status } from "../../machine/machine";
import type { AmplePlan } from "../../por/plan";
import type { Layout } from "../layout/layout";
import type { Coverage } from "./coverage";
import type { Program } from "./program";

export interface Claim {
  readonly body: ProcessType;
  /** Whether it goes on reading the last state of a run that stops. */
  readonly stutter?: boolean;
  /** In the place of the machine's own. */
  readonly invariants?: readonly Expression[];
}

export interface GenerateOptions {
  /** "search" runs whole atomic sequences and appends successors; "step" reports each statement to a callback. */
  readonly mode: "search" | "step";
  /** A run has one of these from start to end, and each state says which. */
  readonly claims?: readonly Claim[];
  readonly invariants?: readonly Expression[];
  readonly probes?: readonly Expression[];
  readonly plan?: AmplePlan;
  /** Report which processes are enabled. */
  readonly fair?: boolean;
  /** Report each written value to `observe`. */
  readonly profile?: boolean;
  /** Look turns up in a `TurnMemo`, which pays in a large search. */
  readonly memoize?: boolean;
  readonly everyLocation?: boolean;
  /** Marks the transitions that run. Those that are marked already cost nothing. */
  readonly coverage?: Coverage;
}

export interface Failure {
  readonly kind: "assertion" | "trace" | "run-time error";
  /** In the model's terms, such as "index 3 is out of bounds for a[3]". */
  readonly message: string;
}

/** A place where the model can fail. `value` is the offending index or channel number. */
export type FailureSite = (value: number) => Failure;

/** Gives values the numbers by which generated code names them, from 1. */
export class Numbering<T> {
  readonly items: T[] = [];
  private readonly numbers = new Map<unknown, number>();

  of(item: T, key: unknown = item): number {
    let number = this.numbers.get(key);
    if (number === undefined) {
      number = this.items.push(item);
      this.numbers.set(key, number);
    }
    return number;
  }

  at(number: number): T {
    return this.items[number - 1];
  }
}

/** A process that goes on from a location without the state being stored. */
export interface Continuation {
  readonly process: ProcessInstance;
  readonly location: number;
  /** By a reduction's choice, rather than because of `atomic` or `d_step`. */
  readonly merged: boolean;
  /** The generated function that resumes it. */
  readonly code: string;
}

export interface Context {
  readonly system: System;
  readonly layout: Layout;
  readonly program: Program;
  readonly options: GenerateOptions;
  readonly usesTimeout: boolean;
  /** The model declares channels, and none has a buffer. */
  readonly onlyRendezvous: boolean;
  /** A property reads `timeout`, itself or through `enabled`. */
  readonly observesTimeout: boolean;
  readonly cells: Numbering<Cell>;
  readonly failures: Numbering<FailureSite>;
  readonly continuations: Numbering<Continuation>;
  readonly actors: Numbering<{ readonly process: ProcessInstance; readonly transition: Transition }>;
  /** The keys of the helper functions that are shared between sites. */
  readonly helpers: Numbering<string>;
}

/**
 * Numbers a run-time error. Code raises it with `fail(site, value)`, which sets `bad` and gives 0, a safe index;
 * the statement checks `bad` before it changes anything. Throwing instead would lose the state's other steps.
 */
export function errorSite(context: Context, describe: (value: number) => string): number {
  return context.failures.of((value) => ({ kind: "run-time error", message: describe(value) }));
}

/** Code that records a failure which the run steps over. */
export function flagFailure(context: Context, failure: Failure): string {
  return context.options.mode === "step"
    ? `failure = ${context.failures.of(() => failure)};`
    : `flags |= ${Status.Failed};`;
}
