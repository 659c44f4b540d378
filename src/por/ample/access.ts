import type { Expression, Variable } from "../../ir/expression";
import type { Values } from "../../ir/intervals";
import { TRUE } from "./conditions";

/**
 * A kind of shared thing; its elements are array elements or channel numbers.
 * - "head" and "tail": the two ends of a channel. Receives write the one and sends the other, so they do not conflict.
 * - "waiting": whether some process waits to receive from a rendezvous channel.
 * - "births" and "deaths": changes to the table of processes.
 * - "starts": that a process of a type may come of a `run`, if only through others. It conflicts with nothing.
 * - "everything": always in conflict.
 */
export type Space = Variable | "head" | "tail" | "waiting" | "births" | "deaths" | "starts" | "everything";

/** A read that matters only through the truth of one comparison. */
export interface Test {
  readonly expression: Expression;
  readonly orders: number;
  readonly bound: Values;
  /** The truth that the step needs, if a change to it can do nothing but make the step executable. */
  readonly wanted?: boolean;
}

export interface Access {
  readonly space: Space;
  readonly elements: Values;
  readonly write: boolean;
  /** The access happens only in states where this is true. */
  readonly when: Expression;
  /** Gives the element. */
  readonly selector?: Expression;
  /** What a write can store, if that is known. */
  readonly stored?: Values;
  /** For a write to a variable: reads the same element. */
  readonly target?: Expression;
  readonly test?: Test;
}

export function only(value: number): Values {
  return { min: value, max: value };
}

/** The access with nothing that depends on the state. */
export function unconditional(access: Access): Access {
  return { ...access, when: TRUE, selector: undefined, target: undefined, test: undefined };
}

function valuesKey(values: Values | undefined): string {
  return values ? `${values.min}:${values.max}:${values.only ?? ""}` : "";
}

/** Equal for accesses to one space that conflict with the same others. */
export function conflictKey({ elements, write, stored, test }: Access): string {
  const detail = write
    ? `w${valuesKey(stored)}`
    : `r${test ? `${test.orders}${test.wanted}${valuesKey(test.bound)}` : ""}`;
  return `${valuesKey(elements)}${detail}`;
}
