import { Interrupted, isRefusal, within } from "../base/limits";
import type { Engine, Problem, Supervisor } from "../engines/engine";
import { unsearched } from "../engines/result";

/** Runs an engine to its end. If a limit ends it, the checks that it has not decided are inconclusive. */
export async function supervise(engine: Engine, problem: Problem, supervisor: Supervisor): Promise<void> {
  try {
    await within(supervisor.limits, () => engine.decide(problem, supervisor));
  } catch (error) {
    if (!(error instanceof Interrupted || isRefusal(error))) throw error;
    const reason = error instanceof Interrupted ? error.reason : "memory-limit";
    supervisor.report({ results: problem.checks.map(({ check }) => unsearched(check, reason)), warnings: [] });
  }
}
