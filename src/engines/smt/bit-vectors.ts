import { entry } from "../../base/memo";
import { ANY_VALUE, type FlatTerm, type Range } from "../../system/flat/terms";
import type { Formula, Solver } from "../solver";
import { type Binary, Formulas } from "./formulas";

const PLAIN = { "+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor" } as const;

type Operation = (typeof PLAIN)[keyof typeof PLAIN] | "shl" | "ashr" | "slt" | "sle" | `${"s" | "u"}${"div" | "rem"}`;

/** Every number is a vector of 32 bits. */
export class BitVectors extends Formulas {
  private readonly constants = new Map<number, Formula>();

  solver(): Solver {
    return this.z3.solver("QF_FD");
  }

  constant(value: number): Formula {
    const { api, context } = this.z3;
    return entry(this.constants, value, () => this.z3.checked(api.mk_int(context, value, api.mk_bv_sort(context, 32))));
  }

  /** It has only as many free bits as the range needs. */
  variable({ low, high }: Range = ANY_VALUE): Formula {
    const { api, context } = this.z3;
    const bits = Math.max(1, 32 - Math.clz32(Math.max(high, ~low)) + Number(low < 0));
    const narrow = this.fresh(api.mk_bv_sort(context, bits));
    return bits === 32
      ? narrow
      : this.z3.checked((low < 0 ? api.mk_sign_ext : api.mk_zero_ext)(context, 32 - bits, narrow));
  }

  oneOf(values: readonly number[]): Formula {
    return this.variable({ low: Math.min(...values), high: Math.max(...values) });
  }

  compare(operator: "<" | "<=", left: Formula, right: Formula): Formula {
    return this.apply(operator === "<" ? "slt" : "sle", left, right);
  }

  arithmetic(term: Binary, number: (term: FlatTerm) => Formula): Formula {
    const { operator } = term;
    const [left, right] = [number(term.left), number(term.right)];
    if (operator === "/" || operator === "%") return this.division(term, left, right);
    if (operator !== "<<" && operator !== ">>") return this.apply(PLAIN[operator as keyof typeof PLAIN], left, right);
    return this.apply(operator === "<<" ? "shl" : "ashr", left, this.apply("and", right, this.constant(31)));
  }

  /** Rounds towards zero. A divider is thousands of gates, so powers of two are shifted and masked. */
  private division({ operator, left, right }: Binary, dividend: Formula, divisor: Formula): Formula {
    const zero = this.constant(0);
    if (right.kind === "constant" && right.value > 0 && (right.value & (right.value - 1)) === 0) {
      const mask = this.constant(right.value - 1);
      const bias = left.low >= 0 ? zero : this.conditional(this.apply("slt", dividend, zero), mask, zero);
      const biased = this.apply("add", dividend, bias);
      return operator === "/"
        ? this.apply("ashr", biased, this.constant(31 - Math.clz32(right.value)))
        : this.apply("sub", this.apply("and", biased, mask), bias);
    }
    const sign = left.low >= 0 && right.low >= 0 ? "u" : "s";
    const result = this.apply(`${sign}${operator === "/" ? "div" : "rem"}`, dividend, divisor);
    const general = this.conditional(this.equal(divisor, zero), zero, result);
    return operator === "%" ? this.remainder(right, dividend, this.generalRemainder(general)) : general;
  }

  protected generalRemainder(exact: Formula): Formula {
    return exact;
  }

  apply(operation: Operation, left: Formula, right: Formula): Formula {
    return this.z3.checked(this.z3.api[`mk_bv${operation}`](this.z3.context, left, right));
  }
}

/** Knows of a remainder only how it wraps a counter, and lets it be anything otherwise. What this proves is true. */
export class LooseBitVectors extends BitVectors {
  private readonly unknowns = new Map<Formula, Formula>();

  protected override generalRemainder(exact: Formula): Formula {
    return entry(this.unknowns, exact, () => this.variable());
  }
}
