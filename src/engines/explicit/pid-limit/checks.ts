import { within } from "../../../base/limits";
import { MAX_CHANNELS, MAX_PROCESSES } from "../../../ir/model";
import { channelsSuffice } from "../../../por/ample/process-count";
import type { SafetyCheck } from "../../check";
import type { CheckResult, Verification } from "../../result";
import { Experience } from "../experience";
import { type ExplicitOptions, supervisorOf } from "../options";
import { checkSafety } from "../safety-checks";
import { type Fault, fillingRuns } from "./filling-walks";
import { blockedRunBreaksAtomicity, blockedRunShows, withHeldRuns } from "./held-runs";

const NOTE =
  `The check holds if there is no limit of ${MAX_PROCESSES} processes and ${MAX_CHANNELS} channels. On this run finished ` +
  "processes use them up, since each stays until all that started after it are gone. Bound the loop that starts them.";

/**
 * For a model whose pids nothing can tell apart, but which may use them all up. A search of every order of starts and
 * removals would seldom end, so this first searches as if there were no limit, and then asks what the limit changes.
 * It reports the verdicts that it reaches, and returns the checks that still need the full search.
 */
export async function checkAroundPidLimit(
  experience: Experience,
  checks: readonly SafetyCheck[],
  options: ExplicitOptions,
): Promise<SafetyCheck[]> {
  const { model } = experience;
  const supervisor = supervisorOf(options);
  const ideal = await checkSafety(experience, checks, options, { assumesRoom: true });
  const open = new Map<SafetyCheck, CheckResult>(checks.map((check, at) => [check, ideal.results[at]]));
  const holding = (): SafetyCheck[] =>
    [...open].flatMap(([check, { verdict }]) =>
      verdict.kind === "holds" && supervisor.isWanted(check.check) ? check : [],
    );
  function settle(settled: readonly SafetyCheck[], change = {}, unreached?: Verification["unreached"]): void {
    const results = settled.flatMap((check) => open.get(check) ?? []).map((result) => ({ ...result, ...change }));
    for (const check of settled) open.delete(check);
    supervisor.report({ results, warnings: results.length > 0 ? ideal.warnings : [], unreached });
  }

  // Its runs are real ones. And where it has reached a limit, the full search would too.
  settle(checks.filter((_, at) => ideal.results[at].verdict.kind !== "holds"));
  if (ideal.hasMetLimit) return holding();

  if (!blockedRunShows(model)) {
    const provable = (): SafetyCheck[] =>
      holding().filter(({ kind }) => kind !== "assertions" || channelsSuffice(model));
    // Otherwise the limit only takes runs away, which can do no worse than bring a deadlock.
    if (!blockedRunBreaksAtomicity(model))
      settle(
        provable().filter(({ kind }) => kind !== "deadlock"),
        {},
        ideal.unreached,
      );
    const wanted = provable();
    if (wanted.length > 0) {
      const { model: abstraction, invalidEnd } = withHeldRuns(model);
      const silent = { ...options, failFast: false, supervisor: { ...supervisor, report() {} } };
      const { results, hasMetLimit } = await within(supervisor.limits, () =>
        checkSafety(new Experience(abstraction), wanted, silent, { assumesRoom: true, invalidEnd }),
      );
      settle(wanted.filter((_, at) => results[at].verdict.kind === "holds" && !hasMetLimit));
    }
  }

  const threatened = (fault: Fault): SafetyCheck[] => holding().filter(({ kind }) => kind === fault);
  const isDone = (): boolean => holding().every(({ kind }) => kind === "invariant");
  within(supervisor.limits, () => {
    if (isDone()) return;
    for (const [fault, run] of fillingRuns(model, (fault) => threatened(fault).length > 0)) {
      settle(threatened(fault), { verdict: { kind: "violated", run }, notes: [NOTE], exactStates: undefined });
      if (isDone()) return;
    }
  });
  return holding();
}
