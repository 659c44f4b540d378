import { PromelaSource } from "../../src/compile/lower/promela-source";
import { Experience } from "../../src/engines/explicit/experience";
import type { ExplicitOptions } from "../../src/engines/explicit/options";
import { runJob } from "../../src/engines/explicit/session";
import type { CheckResult } from "../../src/engines/result";
import type { Model } from "../../src/ir/model";
import type { Fairness } from "../../src/machine/search";
import { loadModel } from "../../src/promela/load";
import { createSafetySearch } from "../../src/search/safety-search";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";

/** What one model checker says about one check of a model. */
export interface Answer {
  /** As `whorl verify --check` names it. */
  readonly check: string;
  readonly fairness: Fairness;
  readonly verdict: "holds" | "violated";
  /** Of a complete search for failed assertions, with no reduction. */
  readonly states?: number;
}

export interface AuditedAnswer extends Answer {
  /** What is wrong with the counterexample. */
  readonly flaw?: string;
}

const NO_GOALS = 0;
/** Searches reserve address space by this limit, and with too much reserved the process cannot start SPIN. */
export const MAX_BYTES = 2 ** 27;
const MAX_MILLISECONDS = 120_000;

export function load(text: string): ReturnType<typeof loadModel> {
  return loadModel({ path: "random.pml", text });
}

/** Whether the unreduced model has fewer states than this. The search stops there. */
export function isSmallerThan(
  model: Model,
  maxStates: number,
  options: ExplicitOptions = { maxBytes: MAX_BYTES },
): Promise<boolean> {
  return runJob(
    {
      checks: [],
      compiler: new Experience(model).compilerFor(new PromelaSource(model, {}), options),
      maxStates,
      search: (machine, settings) => createSafetySearch(machine, NO_GOALS, settings),
      conclude: ({ end, statistics }) => end.kind === "complete" && statistics.states < maxStates,
    },
    options,
  );
}

/** By the explicit engine alone, unless the options name another: no rival may answer for the one under test. */
export async function verify(model: Model, options: VerifyOptions): Promise<readonly CheckResult[]> {
  const limits = { workers: 1, maxBytes: MAX_BYTES, deadline: Date.now() + MAX_MILLISECONDS };
  return (await verifyModel(model, { engine: "explicit", ...limits, ...options })).results;
}

/** An inconclusive check gets no answer. */
export function answerOf(
  model: Model,
  { fairness = "none", reduce = true }: VerifyOptions,
  { check, verdict, states }: CheckResult,
): AuditedAnswer | undefined {
  if (verdict.kind === "inconclusive") return undefined;
  const answer = { check, fairness, verdict: verdict.kind };
  if (verdict.kind === "holds") return check === "assertions" && !reduce ? { ...answer, states } : answer;
  const confirmation = confirmViolation(model, check, fairness, verdict.run);
  // No one run refutes every formula of CTL.
  if (confirmation.kind === "confirmed" || (confirmation.kind === "executed" && check.startsWith("ctl:")))
    return answer;
  return { ...answer, flaw: confirmation.kind === "rejected" ? confirmation.reason : "it shows no violation" };
}

export async function askWhorl(model: Model, options: VerifyOptions): Promise<AuditedAnswer[]> {
  return (await verify(model, options)).flatMap((result) => answerOf(model, options, result) ?? []);
}
