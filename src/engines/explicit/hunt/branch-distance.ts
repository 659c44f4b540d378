import type { Layout } from "../../../compile/layout/layout";
import { decoded, readRaw } from "../../../compile/layout/packing";
import { applyBinary, applyUnary } from "../../../ir/arithmetic";
import type { BinaryOperator } from "../../../ir/expression";
import type { UpdateOf } from "../../../system/command";
import { partsOf, type Term, type TermOf } from "../../../system/term";

/** A function of the stored state at an offset. */
export type Measure = (states: Int32Array, at: number) => number;

export const NEAR: Measure = () => 0;

const NEGATIONS: Partial<Record<BinaryOperator, BinaryOperator>> = {
  ...{ "==": "!=", "!=": "==" },
  ...{ "<": ">=", ">=": "<", ">": "<=", "<=": ">" },
};

/** How far the difference of its operands is from making a comparison true. */
const GAPS: Partial<Record<BinaryOperator, (difference: number) => number>> = {
  "==": Math.abs,
  "!=": (difference) => Number(difference === 0),
  "<": (difference) => Math.max(0, difference + 1),
  "<=": (difference) => Math.max(0, difference),
  ">": (difference) => Math.max(0, 1 - difference),
  ">=": (difference) => Math.max(0, -difference),
};

export function both(one: Measure, other: Measure): Measure {
  if (one === NEAR || other === NEAR) return one === NEAR ? other : one;
  return (states, at) => one(states, at) + other(states, at);
}

export function either(one: Measure, other: Measure): Measure {
  return (states, at) => Math.min(one(states, at), other(states, at));
}

/** The assignments that come between the stored state and a term, the last one first. */
export interface Assignments {
  readonly last: UpdateOf<"assign">;
  readonly earlier: Assignments | undefined;
}

/**
 * How far a stored state is from giving a condition a truth value (Korel, "Automated software test data generation",
 * 1990). A part that the stored state does not tell, or that is beyond `maxTerms`, counts as met.
 */
export class BranchDistance {
  /** The terms that have been taken in, as a measure of what evaluating costs. */
  size = 0;

  constructor(
    private readonly layout: Layout,
    private readonly maxTerms: number,
  ) {}

  of(term: Term, truth: boolean, after?: Assignments): Measure {
    if (this.size >= this.maxTerms) return NEAR;
    if (term.kind === "unary" && term.operator === "!") return this.of(term.operand, !truth, after);
    if (term.kind === "binary" && (term.operator === "&&" || term.operator === "||")) {
      const join = (term.operator === "&&") === truth ? both : either;
      return join(this.of(term.left, truth, after), this.of(term.right, truth, after));
    }
    const isComparison = term.kind === "binary" && term.operator in GAPS;
    const operator = isComparison ? term.operator : "!=";
    const gap = GAPS[(truth ? operator : NEGATIONS[operator]) ?? operator];
    const left = this.valueOf(isComparison ? term.left : term, after);
    const right = isComparison ? this.valueOf(term.right, after) : NEAR;
    if (!left || !right || !gap) return NEAR;
    // Locations and channels have no order.
    const isOrdered = !isComparison || term.left.kind !== "read" || !/control|name/.test(term.left.variable.role);
    const most = isOrdered ? Infinity : 1;
    return (states, at) => Math.min(most, gap(left(states, at) - right(states, at)));
  }

  private valueOf(term: Term, after: Assignments | undefined): Measure | undefined {
    if (++this.size > this.maxTerms) return undefined;
    switch (term.kind) {
      case "constant":
        return () => term.value;
      case "checked":
        return this.valueOf(term.value, after);
      case "read":
        return this.elementOf(term, this.valueOf(term.index, after), after);
      case "unary": {
        const operand = this.valueOf(term.operand, after);
        return operand && ((states, at) => applyUnary(term.operator, operand(states, at)));
      }
      case "binary": {
        const [left, right] = [this.valueOf(term.left, after), this.valueOf(term.right, after)];
        return left && right && ((states, at) => applyBinary(term.operator, left(states, at), right(states, at)) ?? 0);
      }
      case "conditional": {
        const [test, yes, no] = partsOf(term).map((part) => this.valueOf(part, after));
        return test && yes && no && ((states, at) => (test(states, at) !== 0 ? yes : no)(states, at));
      }
      default:
        return undefined;
    }
  }

  private elementOf(
    read: TermOf<"read">,
    index: Measure | undefined,
    after: Assignments | undefined,
  ): Measure | undefined {
    const { variable } = read;
    let write = after;
    while (write && write.last.variable !== variable) write = write.earlier;
    if (!index) return undefined;
    if (write) {
      const value = this.valueOf(write.last.value, write.earlier);
      if (variable.count === 1) return value;
      const place = this.valueOf(write.last.index, write.earlier);
      const old = this.elementOf(read, index, write.earlier);
      return (
        value && place && old && ((states, at) => (place(states, at) === index(states, at) ? value : old)(states, at))
      );
    }
    const field = this.layout.fields.get(variable);
    if (!field || variable.storage !== "state") return undefined;
    return (states, at) => {
      const element = index(states, at);
      // Processes that are never alive together share bits, which may thus be no location of this one's.
      return element >= 0 && element < field.count ? (decoded(field, readRaw(states, field, element, at)) ?? 0) : 0;
    };
  }
}
