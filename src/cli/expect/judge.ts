import { didYouMean } from "../../base/suggest";
import { type Case, caseOfError, caseOfResult } from "../../report/ci/cases";
import type { Outcome, Run } from "./run";

export interface JudgedRun extends Outcome {
  readonly run: Run;
  /** One for each check and each error. */
  readonly cases: readonly Case[];
  readonly passed: boolean;
}

export function judge(run: Run, outcome: Outcome): JudgedRun {
  const { model, comment, optionText: variant, violated } = run;
  const { results } = outcome.report;
  const made = results.map(({ check }) => check);
  // Of a model that was refused, or that a limit kept from being read, the checks are not known.
  const unmade =
    outcome.report.errors.length > 0 || outcome.sources.length === 0
      ? []
      : violated.filter((check) => !made.includes(check));
  const errors = [
    ...outcome.report.errors,
    ...unmade.map((check) => {
      const message = `'${check}' should be violated, but the checks are ${made.join(", ")}${didYouMean(check, made)}`;
      return { ...comment, message };
    }),
  ];
  const cases = [
    ...results.map((result) =>
      caseOfResult(result, { variant, comment, isViolationExpected: violated.includes(result.check) }),
    ),
    ...errors.map((error) => ({ ...caseOfError(error), model, variant })),
  ];
  const passed = cases.every(({ status }) => status === "passed");
  return { ...outcome, report: { ...outcome.report, errors }, run, cases, passed };
}
