import { Interrupted, within } from "../base/limits";
import type { Engine, Problem, Supervisor } from "../engines/engine";
import { unsearched } from "../engines/result";

/** Runs an engine to its end. If a limit ends it, the checks that it has not decided are inconclusive. */
export async function supervise(engine: Engine, problem: Problem, supervisor: Supervisor): Promise<void> {
  try {
    await within(supervisor.limits, () => engine.decide(problem, supervisor));
  } catch (error) {
    // V8 refuses a large array or a deep call with a RangeError.
    const isRefusal = error instanceof RangeError && /allocation failed|call stack|array length/i.test(error.message);
    if (!(error instanceof Interrupted || isRefusal)) throw error;
    const reason = error instanceof Interrupted ? error.reason : "memory-limit";
    supervisor.report({ results: problem.checks.map(({ check }) => unsearched(check, reason)), warnings: [] });
  }
}
