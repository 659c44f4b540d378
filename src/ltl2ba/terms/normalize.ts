import type { LtlFormula } from "../../ir/formula";
import { operandsOf } from "../operands";
import type { Labels } from "../symbolic/labels";
import { Rewriter } from "./rewriter";
import { not, type Term, TermTable } from "./term";

/** The formula as a simplified term. */
export function normalize(labels: Labels, formula: LtlFormula): Term {
  const terms = new TermTable(labels);
  const rewriter = new Rewriter(terms);

  /** A chain of one connective is simplified at once, since link by link would take cubic time. */
  function chain(node: LtlFormula, kind: "and" | "or"): Term[] {
    return node.kind === kind ? operandsOf(node).flatMap((operand) => chain(operand, kind)) : [convert(node)];
  }

  function convert(node: LtlFormula): Term {
    if (node.kind === "and" || node.kind === "or") return rewriter[node.kind](chain(node, node.kind));
    const [first, second] = operandsOf(node).map(convert);
    switch (node.kind) {
      case "true":
      case "false":
        return terms[node.kind];
      case "atom":
        return terms.condition(labels.atom(node.index));
      case "not":
        return not(first);
      case "implies":
        return rewriter.or([not(first), second]);
      case "iff":
        return rewriter.or([rewriter.and([first, second]), rewriter.and([not(first), not(second)])]);
      case "next":
      case "always":
      case "eventually":
      case "previously":
        return rewriter[node.kind](first);
      case "until":
      case "weakUntil":
      case "since":
        return rewriter[node.kind](first, second);
      case "release":
        return not(rewriter.until(not(first), not(second)));
      case "once":
        return rewriter.since(terms.true, first);
      case "historically":
        return not(rewriter.since(terms.true, not(first)));
    }
  }

  return convert(formula);
}
