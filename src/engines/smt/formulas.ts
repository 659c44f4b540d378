import type { Z3_sort } from "z3-solver";
import type { FlatTerm, Range } from "../../system/flat/terms";
import type { Formula, Solver, Z3 } from "../solver";

export type Binary = Extract<FlatTerm, { kind: "binary" }>;

/** Makes formulas. A subclass says how 32-bit numbers are represented, and mirrors `applyBinary` on them. */
export abstract class Formulas {
  constructor(readonly z3: Z3) {}

  /** For many questions about the same assertions. */
  abstract solver(): Solver;
  abstract constant(value: number): Formula;
  /** It may have values outside the range, until `within` is asserted. */
  abstract variable(range?: Range): Formula;
  abstract compare(operator: "<" | "<=", left: Formula, right: Formula): Formula;
  /** The term is no comparison and no connective. `number` gives the formula for any term. */
  abstract arithmetic(term: Binary, number: (term: FlatTerm) => Formula): Formula;

  /** A variable for which only equality with these values matters. */
  abstract oneOf(values: readonly number[]): Formula;

  flag(): Formula {
    return this.fresh(this.z3.api.mk_bool_sort(this.z3.context));
  }

  /** So many conditions, of which at most one is true. */
  alternatives(count: number): Formula[] {
    const { api, context } = this.z3;
    const sort = api.mk_bv_sort(context, Math.max(1, 32 - Math.clz32(count)));
    const choice = this.fresh(sort);
    return Array.from({ length: count }, (_, at) => this.equal(choice, api.mk_int(context, at, sort)));
  }

  equal(left: Formula, right: Formula): Formula {
    return this.z3.checked(this.z3.api.mk_eq(this.z3.context, left, right));
  }

  implies(premise: Formula, conclusion: Formula): Formula {
    return this.z3.checked(this.z3.api.mk_implies(this.z3.context, premise, conclusion));
  }

  within(value: Formula, { low, high }: Range): Formula {
    return this.all([this.compare("<=", this.constant(low), value), this.compare("<=", value, this.constant(high))]);
  }

  not(formula: Formula): Formula {
    return this.z3.checked(this.z3.api.mk_not(this.z3.context, formula));
  }

  all(parts: Formula[]): Formula {
    return this.z3.checked(this.z3.api.mk_and(this.z3.context, parts));
  }

  any(parts: Formula[]): Formula {
    return this.z3.checked(this.z3.api.mk_or(this.z3.context, parts));
  }

  conditional(condition: Formula, whenTrue: Formula, whenFalse: Formula): Formula {
    if (whenTrue === whenFalse) return whenTrue;
    return this.z3.checked(this.z3.api.mk_ite(this.z3.context, condition, whenTrue, whenFalse));
  }

  /** Most remainders wrap a counter. With its two cases spelled out, the solver need not reason about division. */
  protected remainder(divisor: FlatTerm, dividend: Formula, general: Formula): Formula {
    if (divisor.kind !== "constant" || divisor.value <= 0) return general;
    const wraps = this.conditional(this.equal(dividend, this.constant(divisor.value)), this.constant(0), general);
    return this.conditional(this.within(dividend, { low: 0, high: divisor.value - 1 }), dividend, wraps);
  }

  protected fresh(sort: Z3_sort): Formula {
    return this.z3.checked(this.z3.api.mk_fresh_const(this.z3.context, "v", sort));
  }
}
