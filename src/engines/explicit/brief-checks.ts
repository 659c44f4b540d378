import { within } from "../../base/limits";
import type { Model } from "../../ir/model";
import { type Check, isSafety } from "../check";
import type { Verdict } from "../result";
import { briefVerdict } from "./claim-checks";
import { claimCheckOf } from "./claim-plan";
import { checkCtl } from "./ctl-checks";
import { Experience } from "./experience";
import { type ExplicitOptions, supervisorOf } from "./options";
import { checkSafety } from "./safety-checks";

/** Searches that only serve advice, and give up beyond some number of states. */
export class BriefChecks {
  private readonly experience: Experience;

  constructor(private readonly model: Model) {
    this.experience = new Experience(model);
  }

  /** At most `MAX_INVARIANTS` checks. Invariants share a search, and so do CTL formulas. */
  async verdicts(checks: readonly Check[], options: ExplicitOptions, maxStates: number): Promise<Verdict["kind"][]> {
    const { experience, model } = this;
    const { limits } = supervisorOf(options);
    const kinds = new Map<Check, Verdict["kind"]>();
    const [safety, branching] = [checks.filter(isSafety), checks.filter((check) => check.kind === "ctl")];
    if (safety.length > 0) {
      const { results } = await within(limits, () => checkSafety(experience, safety, options, { maxStates }));
      for (const [at, check] of safety.entries()) kinds.set(check, results[at].verdict.kind);
    }
    if (branching.length > 0) {
      const { results } = await within(limits, () => checkCtl(experience, branching, options, maxStates));
      for (const [at, check] of branching.entries()) kinds.set(check, results[at].verdict.kind);
    }
    for (const check of checks.filter((check) => check.kind === "ltl")) {
      const claim = within(limits, () => claimCheckOf(model, check));
      if ("body" in claim) kinds.set(check, await briefVerdict(experience, claim, options, maxStates));
    }
    return checks.map((check) => kinds.get(check) ?? "inconclusive");
  }
}
