import type { Run } from "../../compile/stepper/types";
import type { CtlFormula } from "../../ir/formula";
import type { Fairness } from "../../machine/search";
import type { Verdict } from "../result";
import type { Subformula } from "./normal-form";
import type { Reasons, Stage } from "./reasons";

const CONNECTIVES = { and: "&&", or: "||", implies: "->", iff: "<->" } as const;

export function formatCtl(formula: CtlFormula, atoms: readonly string[]): string {
  const operand = (part: CtlFormula): string => {
    const text = formatCtl(part, atoms);
    return part.kind in CONNECTIVES || (part.kind === "atom" && /[^\w.@:[\]]/.test(text)) ? `(${text})` : text;
  };
  switch (formula.kind) {
    case "true":
    case "false":
      return formula.kind;
    case "atom":
      return atoms[formula.index];
    case "not":
      return `!${operand(formula.operand)}`;
    case "AU":
    case "EU":
      return `${formula.kind[0]}[${operand(formula.left)} U ${operand(formula.right)}]`;
    case "and":
    case "or":
    case "implies":
    case "iff":
      return `${operand(formula.left)} ${CONNECTIVES[formula.kind]} ${operand(formula.right)}`;
    default:
      return `${formula.kind} ${operand(formula.operand)}`;
  }
}

/** Says in sentences what a run shows, and what no run can. */
export function explain({ stages, stops, remainder }: Reasons, atoms: readonly string[], fairness: Fairness): string {
  const is = ({ fact }: Subformula): string => `'${formatCtl(fact.formula, atoms)}' is ${fact.value}`;
  const clause = ({ subformula, moves }: Stage, index: number): string => {
    if (subformula.kind === "EG") {
      return `${stops ? "stops for good, all in states" : "goes on for ever through states"} where ${is(subformula.along)}`;
    }
    const goal = `a state where ${is(subformula.goal)}`;
    if (subformula.kind === "EX") return moves ? `takes one step to ${goal}` : `has stopped, and so repeats ${goal}`;
    if (!moves) return `${index === 0 ? "starts" : "is already"} in ${goal}`;
    return subformula.along ? `passes only states where ${is(subformula.along)} to ${goal}` : `reaches ${goal}`;
  };
  const sentences = stages.length > 0 ? [`The run ${stages.map(clause).join(", then ")}.`] : [];
  if (remainder?.kind === "not") {
    const place = stages.length > 0 ? "From there" : "From the initial state";
    sentences.push(
      `${place}, ${impossibility(remainder.operand, is, fairness)}, so ${is(remainder)}.`,
      "That is a fact about all paths, and no single one can show more.",
    );
  }
  return sentences.join(" ") || "The initial state alone decides the formula.";
}

function impossibility(operand: Subformula, is: (subformula: Subformula) => string, fairness: Fairness): string {
  switch (operand.kind) {
    case "EX":
      return `no step leads to a state where ${is(operand.goal)}`;
    case "EU":
      return `no path ${operand.along ? `through states where ${is(operand.along)} ` : ""}reaches a state where ${is(operand.goal)}`;
    case "EG":
      return `no ${fairness === "none" ? "" : "fair "}path keeps for ever to states where ${is(operand.along)}`;
    default:
      return "no path refutes it";
  }
}

/** "faulty" if the answer depends on a state where an atom is a run-time error. The run then leads to one. */
export type Truth = "holds" | "fails" | "faulty";

export const CANNOT_START = "The model cannot start.";
export const FAULTY_ATOM = "The run reaches a state where a condition of the formula is a run-time error.";

/** The run is a witness or a counterexample. */
export function ctlVerdict(text: string, truth: Truth, run: Run, explanation: string): Verdict {
  const claim = { holds: "holds", fails: "fails", faulty: "cannot be decided" }[truth];
  const account = { summary: `${text} ${claim}. ${explanation}` };
  return truth === "holds" ? { kind: "holds", witness: run, account } : { kind: "violated", run, account };
}
