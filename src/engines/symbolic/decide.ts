import { Interrupted } from "../../base/limits";
import { Unsupported } from "../../system/flat/flat-system";
import { type Check, isSafety } from "../check";
import type { Problem, Supervisor } from "../engine";
import { type CheckResult, unsearched } from "../result";
import { checkBranching } from "./branching";
import { takeCensus } from "./census";
import { checkLinear } from "./linear";
import { obstacleSentence } from "./obstacle";
import { checkSafety } from "./safety";
import { subjectOf } from "./subject";

export function decide(problem: Problem, supervisor: Supervisor): void {
  /** Does the work for those of the checks that are still wanted. What ends it may spare the next. */
  function attend<Item extends Check>(checks: readonly Item[], work: (wanted: readonly Item[]) => void): void {
    const wanted = checks.filter(({ check }) => supervisor.isWanted(check));
    const giveUp = (result: (check: string) => CheckResult): void =>
      supervisor.report({ results: wanted.map(({ check }) => result(check)), warnings: [] });
    try {
      if (wanted.length > 0) work(wanted);
    } catch (error) {
      if (error instanceof Unsupported)
        giveUp((check) => unsearched(check, "unsupported", [obstacleSentence(error.message)]));
      else if (error instanceof Interrupted && !supervisor.limits()) giveUp((check) => unsearched(check, error.reason));
      else throw error;
    }
  }

  const { checks } = problem;
  attend(checks.filter(isSafety), (wanted) => checkSafety(problem, wanted, supervisor));
  for (const check of checks) {
    if (check.kind === "census")
      attend([check], () => takeCensus(subjectOf(problem, { marksLengths: true }), check.check, supervisor));
    if (check.kind === "never") attend([check], () => checkLinear(problem, [check], supervisor));
  }
  attend(
    checks.filter((check) => check.kind === "ltl"),
    (wanted) => checkLinear(problem, wanted, supervisor),
  );
  attend(
    checks.filter((check) => check.kind === "ctl"),
    (wanted) => checkBranching(problem, wanted, supervisor),
  );
}
