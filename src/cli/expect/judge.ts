import { didYouMean } from "../../base/suggest";
import { type Case, caseOfError, caseOfResult } from "../../report/ci/cases";
import type { Outcome, Run } from "./run";

export interface JudgedRun extends Outcome {
  readonly run: Run;
  /** One for each check and each error. */
  readonly cases: readonly Case[];
  readonly passed: boolean;
}

const AT_LINE = /^assertions:(\d+)$/;

/** A failure at another line is another fault than the one that was expected. */
function atLines(item: Case, lines: readonly number[]): Case {
  const { result } = item;
  if (lines.length === 0 || result?.check !== "assertions" || result.verdict !== "violated") return item;
  const { explanation, steps } = result.trace;
  const places = [explanation.at, steps.at(-1)].filter((place) => place !== undefined);
  if (places.some(({ line }) => lines.includes(line))) return item;
  const message = `assertions should fail at line ${lines.join(" or ")}, but fails at line ${places[0]?.line ?? 0}`;
  return { ...item, status: "violated", message, place: explanation.at ?? item.place };
}

export function judge(run: Run, outcome: Outcome): JudgedRun {
  const { model, comment, optionText: variant } = run;
  const lines = run.violated.flatMap((check) => AT_LINE.exec(check)?.[1] ?? []).map(Number);
  const violated = run.violated.map((check) => (AT_LINE.test(check) ? "assertions" : check));
  const { results, warnings } = outcome.report;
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
      atLines(caseOfResult(result, { variant, comment, isViolationExpected: violated.includes(result.check) }), lines),
    ),
    ...(run.denyWarnings ? warnings : []).map(
      (warning): Case => ({ ...caseOfError(warning), model, variant, name: "warning", status: "violated" }),
    ),
    ...errors.map((error) => ({ ...caseOfError(error), model, variant })),
  ];
  const passed = cases.every(({ status }) => status === "passed");
  return { ...outcome, report: { ...outcome.report, errors }, run, cases, passed };
}
