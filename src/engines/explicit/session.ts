import { attempt, Interrupted, within } from "../../base/limits";
import type { Context } from "../../compile/codegen/context";
import { type Machine, Outgrown } from "../../machine/machine";
import type { Search, SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import { type CheckResult, type InconclusiveReason, NO_FIGURES } from "../result";
import type { MachineSource } from "./compilation/compiler";
import { type ExplicitOptions, supervisorOf } from "./options";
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
  /** For a search that can go on after a finding: the results so far. Those that have a verdict are reported at once. */
  readonly decided?: (outcome: Outcome<Finding>) => readonly CheckResult[];
}

type End = SearchEnd | { readonly kind: "stopped"; readonly reason: InconclusiveReason };

export interface Outcome<Finding> {
  readonly end: End;
  readonly findings: ReadonlyMap<number, Finding>;
  /** How many findings it looked for. */
  readonly goals: number;
  /** What it had found, if a limit came before that could be explained. */
  readonly unexplained?: ReadonlyMap<number, Finding>;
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

/**
 * Runs a job within the limits, and starts it again whenever its machine is bettered or outgrown. It throws
 * `Interrupted` if a limit comes before there is any machine.
 */
export async function runJob<Finding, Result>(job: Job<Finding, Result>, options: ExplicitOptions): Promise<Result> {
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const settings = settingsOf(options);
  const supervisor = supervisorOf(options);
  const { limits, explainingLimits } = supervisor;
  const { source, checks } = job;
  const reported = new Set<string>();
  let findingsReported = 0;
  supervisor.progress(checks, NO_FIGURES);

  async function interruption(): Promise<InconclusiveReason | undefined> {
    await supervisor.pause();
    const wanted = checks.filter((check) => supervisor.isWanted(check));
    const isOvertaken = wanted.length < checks.length && wanted.every((check) => reported.has(check));
    return limits() ?? (isOvertaken ? "skipped" : undefined);
  }

  /** A search that ends within its first slice has kept nobody waiting. */
  function reportEarly(tried: Attempt<Finding>): void {
    if (tried.findings.size <= findingsReported || 1000 * seconds() < SLICE_MILLISECONDS) return;
    findingsReported = tried.findings.size;
    const all = within(limits, () => job.decided?.({ ...tried, end: SKIPPED, seconds: seconds() }) ?? []);
    const results = all.filter(({ verdict }) => verdict.kind !== "inconclusive");
    for (const { check } of results) reported.add(check);
    supervisor.report({ results, warnings: [] });
  }

  /** Undefined once the search has proved large enough to be worth a better machine. */
  async function drive(search: Search<Finding>, latest: () => Attempt<Finding>): Promise<End | undefined> {
    const { machine } = latest();
    const giveUp = job.maxStates ?? Number.POSITIVE_INFINITY;
    const improve = (): boolean => within(limits, () => source.improve(machine));
    for (;;) {
      const reason = await interruption();
      if (reason) return { kind: "stopped", reason };
      const reviewAt = source.reviewAt(machine);
      const end = await within(limits, () => search.advance(SLICE_MILLISECONDS, Math.min(reviewAt, giveUp)));
      if (end) return end.kind === "out-of-memory" && improve() ? undefined : end;
      const statistics = search.statistics();
      if (options.failFast && [...search.findings.values()].some(job.isViolation ?? Boolean)) return SKIPPED;
      reportEarly(latest());
      supervisor.progress(checks, statistics);
      if (statistics.states >= reviewAt && improve()) return undefined;
      if (statistics.states >= giveUp) return SKIPPED;
    }
  }

  function conclude(tried: Attempt<Finding>, end: End): Result {
    return within(explainingLimits, () => job.conclude({ ...tried, end, seconds: seconds() }));
  }

  /** What an attempt that was cut short had found. Explaining that can reach a limit or outgrow the layout too. */
  function salvage(tried: Attempt<Finding>, reason: InconclusiveReason): Result {
    const end = { kind: "stopped", reason } as const;
    try {
      return conclude(tried, end);
    } catch (error) {
      if (!(error instanceof Outgrown || error instanceof Interrupted)) throw error;
      source.discard();
      return conclude({ ...tried, findings: new Map(), unexplained: tried.findings }, end);
    }
  }

  // A search that is stopped soon after starting again still reports what its forerunner had found.
  let forerunner: Attempt<Finding> | undefined;
  let isSampled = false;
  for (;;) {
    options.reclaimMemory?.();
    const compiled = attempt(limits, () => source.compile());
    if (compiled instanceof Interrupted) {
      if (forerunner) return salvage(forerunner, compiled.reason);
      throw compiled;
    }
    const { machine, context } = compiled;
    const warmUpMilliseconds = seconds() < IMPATIENT_SECONDS ? settings.warmUpMilliseconds : 0;
    const searched = options.tuning?.wrapMachine?.(machine) ?? machine;
    const search = within(limits, () => job.search(searched, { ...settings, isSampled, warmUpMilliseconds }));
    const latest = (): Attempt<Finding> => ({
      ...{ machine, context, goals: checks.length },
      findings: search.findings,
      statistics: search.statistics(),
    });
    const best = (): Attempt<Finding> =>
      forerunner && forerunner.findings.size > search.findings.size ? forerunner : latest();
    try {
      const end = await drive(search, latest);
      if (end?.kind === "stopped") return salvage(best(), end.reason);
      if (end) return conclude(end.kind === "complete" ? latest() : best(), end);
      isSampled = true;
    } catch (error) {
      if (error instanceof Interrupted) {
        // The code may have stopped anywhere, so no later search shares it.
        source.discard();
        return salvage(best(), error.reason);
      }
      if (!(error instanceof Outgrown)) throw error;
      isSampled ||= source.isNarrow && search.statistics().states >= sampleSizeFor(machine, options);
      const hasRoom = attempt(limits, () => source.learn(error.miss, machine));
      if (hasRoom instanceof Interrupted) return salvage(best(), hasRoom.reason);
      const reason = (await interruption()) ?? (hasRoom ? undefined : "memory-limit");
      if (reason) return salvage(best(), reason);
    } finally {
      supervisor.progress(checks, search.statistics());
      search.close();
    }
    if (search.findings.size > 0) forerunner = { ...best(), findings: new Map(best().findings) };
  }
}
