import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { type FlatTerm, isTruth } from "../../system/flat/terms";
import type { Formula } from "../solver";
import type { Binary, Formulas } from "./formulas";

const TRUTH_OPERATORS = new Set(["&&", "||", "==", "!=", "<", "<="]);

/** The terms as they are in one state. */
export class Encoding {
  private readonly numbers = new Map<FlatTerm, Formula>();
  private readonly truths = new Map<FlatTerm, Formula>();

  /** @param slots Gives the same formula for a slot each time. */
  constructor(
    private readonly formulas: Formulas,
    readonly slots: (slot: number) => Formula,
  ) {}

  /** Whether the term is not 0. */
  truth(term: FlatTerm): Formula {
    return entry(this.truths, term, () => {
      const { formulas } = this;
      checkpoint();
      if (term.kind === "constant") return term.value === 0 ? formulas.any([]) : formulas.all([]);
      if (term.kind === "conditional") {
        return formulas.conditional(this.truth(term.condition), this.truth(term.whenTrue), this.truth(term.whenFalse));
      }
      const comparison = term.kind === "binary" && this.comparison(term);
      return comparison || formulas.not(formulas.equal(this.number(term), formulas.constant(0)));
    });
  }

  number(term: FlatTerm): Formula {
    const { formulas } = this;
    if (term.kind === "constant") return formulas.constant(term.value);
    if (term.kind === "slot") return this.slots(term.slot);
    return entry(this.numbers, term, () => {
      checkpoint();
      if (term.kind === "conditional") {
        return formulas.conditional(
          this.truth(term.condition),
          this.number(term.whenTrue),
          this.number(term.whenFalse),
        );
      }
      if (!TRUTH_OPERATORS.has(term.operator)) return formulas.arithmetic(term, (part) => this.number(part));
      return formulas.conditional(this.truth(term), formulas.constant(1), formulas.constant(0));
    });
  }

  private comparison({ operator, left, right }: Binary): Formula | undefined {
    const { formulas } = this;
    switch (operator) {
      case "&&":
        return formulas.all([this.truth(left), this.truth(right)]);
      case "||":
        return formulas.any([this.truth(left), this.truth(right)]);
      case "==":
      case "!=": {
        const isEqual =
          isTruth(left) && isTruth(right)
            ? formulas.equal(this.truth(left), this.truth(right))
            : formulas.equal(this.number(left), this.number(right));
        return operator === "==" ? isEqual : formulas.not(isEqual);
      }
      case "<":
      case "<=":
        return formulas.compare(operator, this.number(left), this.number(right));
      default:
        return undefined;
    }
  }
}
