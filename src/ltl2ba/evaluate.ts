/** The meaning of a formula on a lasso, straight from the definitions. It shares no logic with the translator. */

import type { LtlFormula } from "../ir/formula";
import { nestingDepth } from "./operands";

const PAST_KINDS: ReadonlySet<LtlFormula["kind"]> = new Set(["previously", "historically", "once", "since"]);

/**
 * Whether the formula holds on the word that reads `letters` and then repeats those from `cycleStart` for ever.
 * A letter gives the value of each atom, of which only the truth counts.
 */
export function holdsOnLasso(
  formula: LtlFormula,
  letters: readonly (readonly (boolean | number | undefined)[])[],
  cycleStart: number,
): boolean {
  const period = letters.length - cycleStart;
  if (cycleStart < 0 || period < 1) throw new RangeError("A lasso needs a cycle of at least one letter");
  // Each nested past operator can take one more lap to become periodic
  // (Laroussinie, Markey and Schnoebelen, "Temporal logic with forgettable past", 2002).
  const length = letters.length + period * nestingDepth(formula, (kind) => PAST_KINDS.has(kind));
  const lastLap = length - period;

  const tabulate = (valueAt: (position: number) => number): Uint8Array =>
    new Uint8Array(length).map((_, position) => valueAt(position));
  const pointwise = (left: Uint8Array, right: Uint8Array, combine: (a: number, b: number) => number): Uint8Array =>
    tabulate((position) => combine(left[position], right[position]));

  /** Solves value(i) = step(i, value(i + 1)): the least solution from `assumed` 0, the greatest from 1. */
  function future(assumed: number, step: (position: number, later: number) => number): Uint8Array {
    const values = new Uint8Array(length);
    let later = assumed;
    for (const end of [lastLap, 0]) {
      for (let position = length - 1; position >= end; position--) {
        later = step(position, later);
        values[position] = later;
      }
    }
    return values;
  }

  function past(beforeStart: number, step: (position: number, earlier: number) => number): Uint8Array {
    let earlier = beforeStart;
    return tabulate((position) => {
      earlier = step(position, earlier);
      return earlier;
    });
  }

  function valuesOf(node: LtlFormula): Uint8Array {
    if ("left" in node) return binary(node.kind, valuesOf(node.left), valuesOf(node.right));
    if ("operand" in node) return unary(node.kind, valuesOf(node.operand));
    if (node.kind !== "atom") return new Uint8Array(length).fill(node.kind === "true" ? 1 : 0);
    return tabulate((at) =>
      letters[at < cycleStart ? at : cycleStart + ((at - cycleStart) % period)][node.index] ? 1 : 0,
    );
  }

  function unary(kind: Extract<LtlFormula, { operand: unknown }>["kind"], operand: Uint8Array): Uint8Array {
    switch (kind) {
      case "not":
        return tabulate((at) => operand[at] ^ 1);
      case "next":
        return tabulate((at) => operand[at + 1 < length ? at + 1 : lastLap]);
      case "always":
        return future(1, (at, later) => operand[at] & later);
      case "eventually":
        return future(0, (at, later) => operand[at] | later);
      case "previously":
        return tabulate((at) => (at > 0 ? operand[at - 1] : 0));
      case "historically":
        return past(1, (at, earlier) => operand[at] & earlier);
      case "once":
        return past(0, (at, earlier) => operand[at] | earlier);
    }
  }

  function binary(
    kind: Extract<LtlFormula, { left: unknown }>["kind"],
    left: Uint8Array,
    right: Uint8Array,
  ): Uint8Array {
    switch (kind) {
      case "and":
        return pointwise(left, right, (a, b) => a & b);
      case "or":
        return pointwise(left, right, (a, b) => a | b);
      case "implies":
        return pointwise(left, right, (a, b) => (a ^ 1) | b);
      case "iff":
        return pointwise(left, right, (a, b) => a ^ b ^ 1);
      case "until":
      case "weakUntil":
        return future(kind === "until" ? 0 : 1, (at, later) => right[at] | (left[at] & later));
      case "release":
        return future(1, (at, later) => right[at] & (left[at] | later));
      case "since":
        return past(0, (at, earlier) => right[at] | (left[at] & earlier));
    }
  }

  return valuesOf(formula)[0] === 1;
}
