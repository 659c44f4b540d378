import { type Diagnostic, unplacedDiagnostic } from "../base/diagnostic";
import { attempt, Interrupted, type LimitReason, withGrace, within } from "../base/limits";
import type { SourceFile } from "../base/span";
import { isSafety } from "../engines/check";
import type { RandomRuns } from "../machine/search";
import { buildReport, type Result } from "../report/report";
import { DEFAULT_STEPS, newSeed, type RandomRunsResult } from "../trace/simulate/simulate";
import { checkNames, planCheck } from "../verify/checks";
import { limitsOf } from "../verify/options";
import { verifyModel } from "../verify/verify";
import type { Host } from "./host";
import { type ModelSource, pathOf } from "./model-source";
import { optionFaults, type SourceOptions, type VerifyOptions } from "./options";
import { searchOptionsOf } from "./search-options";
import { loadSubject } from "./subject";

export interface SimulateOptions
  extends SourceOptions,
    Pick<VerifyOptions, "maxTime" | "maxMemory" | "signal" | "maxSteps"> {
  /** One by default. */
  readonly runs?: number;
  /** Each run is cut off after this many steps, of which an atomic sequence is one. */
  readonly steps?: number;
  /** The same seed gives the same runs. By default a new one. */
  readonly seed?: number;
  /** Invariants, of the form `[] p`, to check beside the model's own. */
  readonly ltl?: readonly string[];
}

export interface SimulationReport {
  /** One, unless there are errors. */
  readonly results: readonly RandomRunsResult[];
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

/** Makes random runs on the search's generated code, until one fails. */
export async function simulateRuns(
  host: Host,
  source: ModelSource,
  options: SimulateOptions = {},
): Promise<{ readonly report: SimulationReport; readonly sources: readonly SourceFile[] }> {
  const { runs: count = 1, steps = DEFAULT_STEPS, seed = newSeed(), ltl = [], maxSteps } = options;
  const path = pathOf(source);
  const refused = (errors: readonly Diagnostic[], warnings: readonly Diagnostic[] = []) => ({
    report: { results: [], errors, warnings },
    sources: [],
  });
  const faults = [
    ...optionFaults(options),
    ...Object.entries({ runs: count - 1, steps, seed }).flatMap(([name, value]) =>
      Number.isSafeInteger(value) && value >= 0
        ? []
        : `${name} must be a whole number, from ${Number(name === "runs")} on`,
    ),
  ];
  if (faults.length > 0) return refused(faults.map((message) => unplacedDiagnostic("", message)));

  const search = searchOptionsOf(host, { ...options, engine: "explicit", reduce: false, failFast: true, workers: 1 });
  const randomRuns: RandomRuns = { count, steps, seed, tally: { runs: 0, steps: 0, cutOff: 0 } };
  const subject = attempt(withGrace(limitsOf(search)), () => loadSubject(host, source, options));
  if (subject instanceof Interrupted) {
    const result = {
      model: path,
      seed,
      ...randomRuns.tally,
      checks: [],
      end: "stopped",
      reason: subject.reason,
    } as const;
    return { report: { results: [result], errors: [], warnings: [] }, sources: [] };
  }
  if (subject.kind === "refused") return refused(subject.errors, subject.warnings);
  const { model, warnings } = subject;
  const checks = [...new Set([...checkNames(model), ...subject.checks])].filter(
    (name) => name !== "bounded" && isSafety(planCheck(model, name)),
  );
  const others = ltl.filter((_, index) => !checks.includes(subject.checks[index]));
  const objection = (formula: string): Diagnostic =>
    unplacedDiagnostic(path, `'${formula}' is not an invariant of the form [] p; check it with 'whorl verify'`);
  if (others.length > 0) return refused(others.map(objection), warnings);

  const run = model.net ? (await import("../nets/engines")).runNet : verifyModel;
  const found = await run(model, { ...search, checks, randomRuns });
  const violations = found.results.filter(({ verdict }) => verdict.kind === "violated").slice(0, 1);
  const room = (): number => Math.min(search.maxBytes ?? Infinity, host.heapRoom?.() ?? Infinity);
  const { results } = within(withGrace(limitsOf(search)), () =>
    buildReport(model, { results: violations, warnings: [] }, { maxSteps, room, deadline: search.deadline }),
  );
  const reasons = found.results.flatMap(({ verdict }) => (verdict.kind === "inconclusive" ? verdict.reason : []));
  const reason = reasons.find((given): given is LimitReason => given !== "skipped");
  const result = { model: path, seed, checks, ...outcomeOf(results.at(0), reason, randomRuns) };
  return {
    report: { results: [result], errors: [], warnings: [...warnings, ...found.warnings] },
    sources: model.files,
  };
}

function outcomeOf(violation: Result | undefined, reason: LimitReason | undefined, { tally }: RandomRuns) {
  if (violation?.verdict !== "violated") return { ...tally, end: reason ? "stopped" : "passed", reason } as const;
  const { check, trace } = violation;
  const end = check === "assertions" ? "failure" : check === "deadlock" ? check : "invariant";
  return { ...tally, runs: tally.runs + 1, end, check, trace } as const;
}
