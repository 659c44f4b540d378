import { Interrupted, within } from "../../../base/limits";
import { MAX_CHANNELS, MAX_PROCESSES } from "../../../ir/model";
import { channelsSuffice } from "../../../por/ample/process-count";
import type { SafetyCheck } from "../../check";
import { type CheckResult, unsearched, type Verification } from "../../result";
import { Experience } from "../experience";
import { type ExplicitOptions, supervisorOf } from "../options";
import { checkSafety, type SafetyVerification } from "../safety-checks";
import { type Fault, fillingWalks } from "./filling-walks";
import { blockedRunBreaksAtomicity, blockedRunShows, DETOUR_TEXT, withHeldRuns } from "./held-runs";

const WITHOUT_LIMIT = `The check holds if there is no limit of ${MAX_PROCESSES} processes and ${MAX_CHANNELS} channels.`;
const CAUSE =
  "use them up, since each stays until all that started after it are gone. Bound the loop that starts them.";
const NOTES = {
  violated: `${WITHOUT_LIMIT} On this run finished processes ${CAUSE}`,
  inconclusive: `${WITHOUT_LIMIT} Finished processes may ${CAUSE}`,
};

/**
 * For a model whose pids nothing can tell apart, but which may use them all up. A search of every order of starts and
 * removals would seldom end, so this first searches as if there were no limit, and then asks what the limit changes.
 * It reports each stage's verdicts at once, and returns those of the full search, if that is still needed.
 */
export async function checkAroundPidLimit(
  experience: Experience,
  checks: readonly SafetyCheck[],
  options: ExplicitOptions,
): Promise<Verification | undefined> {
  const { model } = experience;
  const supervisor = supervisorOf(options);
  const ideal = await checkSafety(experience, checks, options, { assumesRoom: true });
  const open = new Map<SafetyCheck, CheckResult>(checks.map((check, at) => [check, ideal.results[at]]));
  const holding = (): SafetyCheck[] =>
    [...open].flatMap(([check, { verdict }]) =>
      verdict.kind === "holds" && supervisor.isWanted(check.check) ? check : [],
    );
  /** What is vacuous or unreached can be told only by a search that has covered every run. */
  function settle(settled: readonly SafetyCheck[], proof?: SafetyVerification, change?: Partial<CheckResult>): void {
    const results = settled.flatMap((check) => open.get(check) ?? []).map((result) => ({ ...result, ...change }));
    for (const check of settled) open.delete(check);
    const warnings = [...experience.warnings, ...(proof?.vacuities ?? [])];
    supervisor.report({ results, warnings, unreached: proof?.unreached?.filter(({ text }) => text !== DETOUR_TEXT) });
  }

  async function searchFully(): Promise<Verification | undefined> {
    const left = holding();
    if (left.length === 0) return undefined;
    return within(supervisor.limits, () => checkSafety(experience, left, options)).catch((error: unknown) => {
      if (!(error instanceof Interrupted)) throw error;
      return { results: left.map(({ check }) => unsearched(check, error.reason)), warnings: [] };
    });
  }

  // Its runs are real ones. And where it has reached a limit, the full search would too.
  settle(checks.filter((_, at) => ideal.results[at].verdict.kind !== "holds"));
  if (ideal.hasMetLimit) return searchFully();

  if (!blockedRunShows(model)) {
    const provable = (): SafetyCheck[] =>
      holding().filter(({ kind }) => kind !== "assertions" || channelsSuffice(model));
    // Otherwise the limit only takes runs away, which can do no worse than bring a deadlock.
    if (!blockedRunBreaksAtomicity(model))
      settle(
        provable().filter(({ kind }) => kind !== "deadlock"),
        ideal,
      );
    const wanted = provable();
    if (wanted.length > 0) {
      const { model: abstraction, invalidEnd } = withHeldRuns(model);
      const silent = { ...options, failFast: false, supervisor: { ...supervisor, report() {} } };
      const proof = await within(supervisor.limits, () =>
        checkSafety(new Experience(abstraction), wanted, silent, { assumesRoom: true, invalidEnd }),
      );
      const proved = wanted.filter((_, at) => proof.results[at].verdict.kind === "holds");
      if (!proof.hasMetLimit) settle(proved, proof);
    }
  }

  const threatened = (fault: Fault): SafetyCheck[] => holding().filter(({ kind }) => kind === fault);
  const walks = fillingWalks(model, () => threatened("deadlock").length > 0);
  while (holding().some(({ kind }) => kind !== "invariant")) {
    // Without a pause the search would count as stuck, and be given up.
    await supervisor.pause();
    const walk = within(supervisor.limits, () => walks.next());
    if (walk.done) break;
    const { fault, run } = walk.value;
    const change = { verdict: { kind: "violated", run }, notes: [NOTES.violated], exactStates: undefined } as const;
    if (fault) settle(threatened(fault), undefined, change);
  }

  const full = await searchFully();
  const noted = (result: CheckResult): CheckResult =>
    result.verdict.kind === "inconclusive" ? { ...result, notes: [NOTES.inconclusive, ...result.notes] } : result;
  return full && { ...full, results: full.results.map(noted) };
}
