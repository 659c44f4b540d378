import type { Context } from "../../compile/codegen/context";
import { type Machine, Outgrown } from "../../machine/machine";
import type { Search, SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import type { InconclusiveReason, VerifyOptions } from "../../verify/options";
import type { MachineSource } from "./compilation/compiler";
import { sampleSizeFor, settingsOf } from "./settings";

/** A search to run, on a machine that may have to be compiled several times. */
export interface Job<Finding, Result> {
  /** For progress reports. */
  readonly checks: readonly string[];
  readonly source: MachineSource;
  /** Gives up as "skipped" beyond this. */
  readonly maxStates?: number;
  readonly search: (machine: Machine, settings: SearchSettings) => Search<Finding>;
  /** For `failFast`, if not every finding is one. */
  readonly isViolation?: (finding: Finding) => boolean;
  /** Turns what was found into a result, while the machine that the states belong to is at hand. */
  readonly conclude: (outcome: Outcome<Finding>) => Result;
}

export interface Outcome<Finding> {
  readonly end: SearchEnd | { readonly kind: "stopped"; readonly reason: InconclusiveReason };
  readonly findings: ReadonlyMap<number, Finding>;
  readonly statistics: SearchStatistics;
  readonly seconds: number;
  readonly machine: Machine;
  readonly context: Context;
}

type Attempt<Finding> = Omit<Outcome<Finding>, "end" | "seconds">;

const SKIPPED = { kind: "stopped", reason: "skipped" } as const;
const SLICE_MILLISECONDS = 100;
/** A job that has lasted this long is not small, and waits for no further warm-up when it starts again. */
const IMPATIENT_SECONDS = 1;

/** Lets timers, signals and messages in. */
function breathe(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Runs a job within the limits, and starts it again whenever its machine is bettered or outgrown. */
export async function runJob<Finding, Result>(job: Job<Finding, Result>, options: VerifyOptions): Promise<Result> {
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const settings = settingsOf(options);
  const { source } = job;
  let lastBreath = started;

  async function interruption(): Promise<InconclusiveReason | undefined> {
    if (performance.now() - lastBreath > SLICE_MILLISECONDS / 2) {
      await breathe();
      lastBreath = performance.now();
    }
    if (options.signal?.aborted) return "cancelled";
    return Date.now() > settings.deadline ? "time-limit" : undefined;
  }

  /** Undefined once the search has proved large enough to be worth a better machine. */
  async function drive(search: Search<Finding>, machine: Machine): Promise<Outcome<Finding>["end"] | undefined> {
    const giveUp = job.maxStates ?? Number.POSITIVE_INFINITY;
    for (;;) {
      const reason = await interruption();
      if (reason) return { kind: "stopped", reason };
      const reviewAt = source.reviewAt(machine);
      const end = await search.advance(SLICE_MILLISECONDS, Math.min(reviewAt, giveUp));
      if (end) return end.kind === "out-of-memory" && source.improve(machine) ? undefined : end;
      const statistics = search.statistics();
      if (options.failFast && [...search.findings.values()].some(job.isViolation ?? Boolean)) return SKIPPED;
      options.onProgress?.({ ...statistics, checks: job.checks, seconds: seconds() });
      if (statistics.states >= reviewAt && source.improve(machine)) return undefined;
      if (statistics.states >= giveUp) return SKIPPED;
    }
  }

  /** What an attempt that was cut short had found. Explaining that can outgrow the layout too. */
  function salvage(attempt: Attempt<Finding>, reason: InconclusiveReason): Result {
    const outcome = { ...attempt, end: { kind: "stopped", reason }, seconds: seconds() } as const;
    try {
      return job.conclude(outcome);
    } catch (error) {
      if (!(error instanceof Outgrown)) throw error;
      source.discard();
      return job.conclude({ ...outcome, findings: new Map() });
    }
  }

  // A search that is stopped soon after starting again still reports what its forerunner had found.
  let forerunner: Attempt<Finding> | undefined;
  let isSampled = false;
  for (;;) {
    await options.reclaimMemory?.();
    const { machine, context } = source.compile();
    const search = job.search(options.tuning?.wrapMachine?.(machine) ?? machine, {
      ...settings,
      isSampled,
      warmUpMilliseconds: seconds() < IMPATIENT_SECONDS ? settings.warmUpMilliseconds : 0,
    });
    const latest = (): Attempt<Finding> => ({
      findings: search.findings,
      statistics: search.statistics(),
      machine,
      context,
    });
    const best = (): Attempt<Finding> =>
      forerunner && forerunner.findings.size > search.findings.size ? forerunner : latest();
    try {
      const end = await drive(search, machine);
      if (end?.kind === "stopped") return salvage(best(), end.reason);
      if (end) return job.conclude({ ...(end.kind === "complete" ? latest() : best()), end, seconds: seconds() });
      isSampled = true;
    } catch (error) {
      if (!(error instanceof Outgrown)) throw error;
      isSampled ||= source.isNarrow && search.statistics().states >= sampleSizeFor(machine, options);
      const hasRoom = source.learn(error.miss, machine);
      const reason = (await interruption()) ?? (hasRoom ? undefined : "memory-limit");
      if (reason) return salvage(best(), reason);
    } finally {
      search.close();
    }
    if (search.findings.size > 0) forerunner = { ...best(), findings: new Map(best().findings) };
  }
}
