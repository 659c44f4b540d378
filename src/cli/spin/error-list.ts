import type { Verification } from "../../engines/result";
import { isConfirmed, listViolations } from "../../verify/counterexamples";
import type { VerifyOptions } from "../../verify/options";
import type { PanError, PanErrors } from "./pan-report";
import type { Plan } from "./plan";

/** Further errors are only counted, since each run takes some milliseconds to work out and confirm. */
const MAX_SHOWN = 1000;
/** Each cycle takes a search of its own. */
const MAX_CYCLES = 100;
/** The unreduced search for errors may store this many states, and this multiple of the reduced one's. */
const EFFORT = { states: 2_000_000, timesReduced: 8 };

/** For `-cN` and `-e`: an error for each state in which one occurs, the shallowest first. */
export async function listErrors({ results }: Verification, plan: Plan, options: VerifyOptions): Promise<PanErrors> {
  const { model, errorLimit } = plan;
  const maxStates = EFFORT.states + EFFORT.timesReduced * Math.max(...results.map(({ states }) => states));
  const mostShown = errorLimit < Infinity ? errorLimit : MAX_SHOWN;
  let shown: PanError[] = [];
  let count = 0;
  let isWhole = true;
  for (const { check, verdict } of results) {
    if (verdict.kind !== "violated") continue;
    const isCyclic = verdict.run.cycleStart !== undefined;
    const most = Math.min(errorLimit, isCyclic ? MAX_CYCLES : Infinity);
    let own: PanError[] = [];
    let found = 0;
    const hasAll = await listViolations(model, check, options, {
      ...{ isCyclic, maxStates },
      begin() {
        [own, found] = [[], 0];
        return (violation) => {
          const run = own.length < mostShown ? violation.run() : undefined;
          if (run && isConfirmed(model, check, run, options)) own.push({ check, run });
          return ++found < most;
        };
      },
    });
    shown = shown.concat(own.length > 0 ? own : [{ check, run: verdict.run }]);
    count += Math.max(1, found);
    isWhole &&= hasAll;
  }
  shown.sort((one, other) => one.run.choices.length - other.run.choices.length);
  return { shown: shown.slice(0, mostShown), count: Math.min(count, errorLimit), isWhole };
}
