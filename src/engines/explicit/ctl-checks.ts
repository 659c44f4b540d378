import { within } from "../../base/limits";
import { entry } from "../../base/memo";
import { PromelaSource } from "../../compile/lower/promela-source";
import { simplify } from "../../compile/simplify/simplify";
import { type CtlFormula, countsSteps } from "../../ir/formula";
import type { CtlCheck } from "../check";
import { ctlVerdict } from "../ctl/explanation";
import type { CheckResult, Verdict, Verification } from "../result";
import { type CtlAnswer, createCtlSearch } from "./ctl/ctl-search";
import { withWholeAtoms } from "./ctl/whole-atoms";
import type { Experience } from "./experience";
import { type ExplicitOptions, supervisorOf } from "./options";
import { resultOf, verdictWithoutFinding } from "./results";
import { type Outcome, runJob } from "./session";

interface Answered {
  readonly check: CtlCheck;
  readonly result: CheckResult;
  /** A run-time error was met in an atom of one of the formulas. */
  readonly faulty: boolean;
}

function shiftAtoms(formula: CtlFormula, by: number): CtlFormula {
  if (formula.kind === "atom") return { kind: "atom", index: formula.index + by };
  if ("operand" in formula) return { ...formula, operand: shiftAtoms(formula.operand, by) };
  if (!("left" in formula)) return formula;
  return { ...formula, left: shiftAtoms(formula.left, by), right: shiftAtoms(formula.right, by) };
}

function verdictOf({ text }: CtlCheck, answer: CtlAnswer, outcome: Outcome<CtlAnswer>): Verdict {
  if (!answer.path) return { kind: "holds" };
  return ctlVerdict(text, answer.kind, outcome.compiled.explainer().run(answer.path), answer.account);
}

/** Labels one graph with all the formulas. Only the reductions that keep every step and every branch are used. */
export async function checkCtl(
  experience: Experience,
  checks: readonly CtlCheck[],
  options: ExplicitOptions,
  maxStates?: number,
): Promise<Verification> {
  const { fairness = "none", reduce = true, store = "exact" } = options;
  const atoms = checks.flatMap((check) => check.atoms);
  let atomCount = 0;
  const formulas = checks.map((check) => {
    atomCount += check.atoms.length;
    return shiftAtoms(check.formula, atomCount - check.atoms.length);
  });
  const whole = withWholeAtoms(formulas, atoms);
  const probes = whole.atoms.map(({ expression }) => expression);
  const questions = { formulas, atomTexts: whole.atoms.map(({ text }) => text), fairness };
  const notes = store === "exact" ? [] : ["CTL needs the whole graph, so it always uses the exact store."];
  const model = simplify(experience.model, { observed: probes, reduce });
  const source = new PromelaSource(model, { labels: probes });
  const property = {
    observed: probes,
    ignoresStuttering: () => !formulas.some(countsSteps),
    isUsed: (index: number) => whole.used.has(index),
  };
  const verdicts = new Map<CtlAnswer, Verdict>();
  const answersIn = (outcome: Outcome<CtlAnswer>): Answered[] =>
    checks.map((check, index) => {
      const answer = outcome.findings.get(index);
      const verdict = answer
        ? entry(verdicts, answer, () => verdictOf(check, answer, outcome))
        : verdictWithoutFinding(outcome);
      return {
        check,
        result: resultOf(check.check, verdict, outcome, notes, index),
        faulty: answer?.kind === "faulty",
      };
    });
  const { answered, warnings } = await runJob(
    {
      checks: checks.map(({ check }) => check),
      compiler: experience.compilerFor(source, options, { fair: fairness !== "none" }),
      symmetry: fairness === "none" ? experience.symmetryFor(source, property, options) : undefined,
      search: (machine, settings, { isQuotient }) =>
        createCtlSearch(machine, isQuotient ? { ...questions, formulas: whole.formulas } : questions, settings),
      maxStates,
      isViolation: ({ kind }) => kind !== "holds",
      conclude: (outcome) => ({ answered: answersIn(outcome), warnings: experience.warnings }),
      decided: (outcome) => answersIn(outcome).flatMap(({ result, faulty }) => (faulty ? [] : result)),
    },
    options,
  );
  const results: CheckResult[] = [];
  for (const { check, result, faulty } of answered) {
    const alone = (): Promise<Verification> => checkCtl(experience, [check], options, maxStates);
    // The run-time error may have been in another formula's atom.
    results.push(faulty && checks.length > 1 ? (await within(supervisorOf(options).limits, alone)).results[0] : result);
  }
  return { results, warnings };
}
