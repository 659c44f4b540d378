import { attempt, Interrupted, within } from "../../base/limits";
import type { Compiled, Compiler } from "../../compile/compiler";
import { type Machine, Outgrown } from "../../machine/machine";
import type { Search, SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import { type CheckResult, type InconclusiveReason, NO_FIGURES } from "../result";
import { causeOf } from "./likely-cause";
import { type ExplicitOptions, supervisorOf } from "./options";
import { settingsOf } from "./settings";
import type { SymmetryReview } from "./symmetry";

/** A search to run, on a machine that may have to be compiled several times. */
export interface Job<Finding, Result> {
  /** For progress reports. */
  readonly checks: readonly string[];
  readonly compiler: Compiler;
  readonly symmetry?: SymmetryReview;
  /** Gives up as "skipped" beyond this. */
  readonly maxStates?: number;
  readonly search: (machine: Machine, settings: SearchSettings, compiled: Compiled) => Search<Finding>;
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
  readonly compiled: Compiled;
  /** Sentences on why the search is so large. */
  readonly cause: () => readonly string[];
  /** On the reductions that it took up as it grew, or could not. */
  readonly notes?: readonly string[];
}

type Attempt<Finding> = Omit<Outcome<Finding>, "end" | "seconds" | "cause">;

const SKIPPED = { kind: "stopped", reason: "skipped" } as const;
/** A smaller search was cut short by something other than its size. */
const SAMPLED_FROM = 5000;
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
  const settings = { ...settingsOf(options), outgrown: { machines: 0, byHunter: new Map<number, number>() } };
  const supervisor = supervisorOf(options);
  const { limits, explainingLimits } = supervisor;
  const { compiler, checks } = job;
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
    const all = within(
      limits,
      () => job.decided?.({ ...tried, end: SKIPPED, seconds: seconds(), cause: () => [] }) ?? [],
    );
    const results = all.filter(({ verdict }) => verdict.kind !== "inconclusive");
    for (const { check } of results) reported.add(check);
    supervisor.report({ results, warnings: [] });
  }

  /** Undefined if the search is to start again on a better machine. */
  async function drive(search: Search<Finding>, latest: () => Attempt<Finding>): Promise<End | undefined> {
    const giveUp = job.maxStates ?? Number.POSITIVE_INFINITY;
    async function improve(): Promise<boolean> {
      await compiler.prepare();
      return within(limits, () => compiler.improve());
    }
    const { compiled } = latest();
    for (let { statistics } = latest(), dueAt = job.symmetry?.dueAt(compiled) ?? Infinity; ; ) {
      const reason = await interruption();
      if (reason) return { kind: "stopped", reason };
      if (job.symmetry && statistics.states >= dueAt) {
        if (await job.symmetry.review(compiler, statistics, limits)) return undefined;
        dueAt = job.symmetry.dueAt(compiled);
      }
      const { reviewAt } = compiler;
      const end = await within(limits, () => search.advance(SLICE_MILLISECONDS, Math.min(reviewAt, dueAt, giveUp)));
      if (end?.kind === "complete" && !compiler.isSound && search.findings.size < checks.length) {
        compiler.revise();
        return undefined;
      }
      if (end) return end.kind === "out-of-memory" && (await improve()) ? undefined : end;
      statistics = search.statistics();
      if (options.failFast && [...search.findings.values()].some(job.isViolation ?? Boolean)) return SKIPPED;
      reportEarly(latest());
      supervisor.progress(checks, statistics);
      if (statistics.states >= reviewAt && (await improve())) return undefined;
      if (statistics.states >= giveUp) return SKIPPED;
    }
  }

  /** Of the attempt that got furthest, which need not be the last. */
  let largest = { states: SAMPLED_FROM, cause: (): readonly string[] => [] };
  let takeSample = (): void => {};
  function cause(): readonly string[] {
    takeSample();
    return largest.cause();
  }

  function conclude(tried: Attempt<Finding>, end: End): Result {
    const amended = job.symmetry?.amend(tried.compiled, tried.statistics);
    return within(explainingLimits, () => job.conclude({ ...tried, ...amended, end, seconds: seconds(), cause }));
  }

  /** What an attempt that was cut short had found. Explaining that can reach a limit or outgrow the layout too. */
  function salvage(tried: Attempt<Finding>, reason: InconclusiveReason): Result {
    const end = { kind: "stopped", reason } as const;
    try {
      return conclude(tried, end);
    } catch (error) {
      if (!(error instanceof Outgrown || error instanceof Interrupted)) throw error;
      return conclude({ ...tried, findings: new Map(), unexplained: tried.findings }, end);
    }
  }

  // A search that is stopped soon after starting again still reports what its forerunner had found.
  let forerunner: Attempt<Finding> | undefined;
  let isSampled = false;
  for (;;) {
    options.reclaimMemory?.();
    await compiler.prepare();
    const compiled = attempt(limits, () => compiler.compile());
    if (compiled instanceof Interrupted) {
      if (forerunner) return salvage(forerunner, compiled.reason);
      throw compiled;
    }
    const { machine, isInterpreted } = compiled;
    const { reviewAt } = compiler;
    const warmUpMilliseconds = seconds() < IMPATIENT_SECONDS ? settings.warmUpMilliseconds : 0;
    const workers = isInterpreted ? 1 : settings.workers;
    const searched = options.tuning?.wrapMachine?.(machine) ?? machine;
    const search = within(limits, () =>
      job.search(searched, { ...settings, workers, isSampled, warmUpMilliseconds }, compiled),
    );
    const latest = (): Attempt<Finding> => ({
      compiled,
      goals: checks.length,
      findings: search.findings,
      statistics: search.statistics(),
    });
    takeSample = () => {
      const { states } = search.statistics();
      const sample = states > largest.states ? search.sample?.() : undefined;
      if (sample?.states.length) largest = { states, cause: causeOf(compiler.source, compiled.codec, sample) };
    };
    const best = (): Attempt<Finding> =>
      forerunner && forerunner.findings.size > search.findings.size ? forerunner : latest();
    try {
      const end = await drive(search, latest);
      if (end?.kind === "stopped") return salvage(best(), end.reason);
      if (end) return conclude(end.kind === "complete" ? latest() : best(), end);
      isSampled ||= search.statistics().states >= reviewAt;
    } catch (error) {
      if (error instanceof Interrupted) return salvage(best(), error.reason);
      if (!(error instanceof Outgrown)) throw error;
      settings.outgrown.machines++;
      const hasRoom = attempt(limits, () => compiler.learn(error.miss));
      if (hasRoom instanceof Interrupted) return salvage(best(), hasRoom.reason);
      const reason = (await interruption()) ?? (hasRoom ? undefined : "memory-limit");
      if (reason) return salvage(best(), reason);
    } finally {
      supervisor.progress(checks, search.statistics());
      search.close();
    }
    takeSample();
    takeSample = () => {};
    if (search.findings.size > 0) forerunner = { ...best(), findings: new Map(best().findings) };
  }
}
