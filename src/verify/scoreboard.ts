import { type Diagnostic, distinct } from "../base/diagnostic";
import { grouped } from "../base/grouped";
import { attempt, Interrupted, type LimitReason, type Limits, withGrace } from "../base/limits";
import { entry } from "../base/memo";
import type { Run } from "../compile/stepper/types";
import type { Check } from "../engines/check";
import type { Problem } from "../engines/engine";
import {
  type CheckResult,
  type EngineName,
  type Figures,
  unconfirmed,
  unsearched,
  type Verification,
} from "../engines/result";
import { confirmViolation } from "../trace/confirm/confirm";
import type { VerifyOptions } from "./options";

/** How far one engine has got with one check, over all of its searches. */
interface Effort extends Figures {
  readonly started: number;
}

const PROGRESS_MILLISECONDS = 50;

function furthest(one: Figures, other: Figures): Figures {
  const most = (figure: keyof Figures): number => Math.max(one[figure], other[figure]);
  return { states: most("states"), transitions: most("transitions"), depth: most("depth"), bytes: most("bytes") };
}

/** What the engines have reported. The first verdict on a check stands, and no violation counts until it is confirmed. */
export class Scoreboard {
  private readonly results = new Map<string, CheckResult>();
  /** By check, and then by engine. */
  private readonly failures = new Map<string, Map<EngineName, CheckResult>>();
  private readonly givenUpAt = new Map<string, number>();
  private readonly efforts = new Map<string, Effort>();
  /** Those that have taken part, with the time from which each one's next progress is passed on. */
  private readonly engines = new Map<EngineName, number>();
  private readonly confirmed = new WeakSet<Run>();
  private readonly warnings: Diagnostic[] = [];
  private readonly confirmingLimits: Limits;
  private unreached: Verification["unreached"];
  private hasFailedFast = false;

  constructor(
    private readonly problem: Problem,
    private readonly options: VerifyOptions,
    limits: Limits,
  ) {
    this.confirmingLimits = withGrace(limits);
  }

  isOpen(check: string): boolean {
    return this.deciderOf(check) === undefined && !this.hasFailedFast;
  }

  deciderOf(check: string): EngineName | undefined {
    return this.results.get(check)?.engine;
  }

  /** The open checks for which the engine ran out of memory. */
  memoryBound(engine: EngineName): Check[] {
    return this.problem.checks.filter(({ check }) => {
      const verdict = this.failures.get(check)?.get(engine)?.verdict;
      return this.isOpen(check) && verdict?.kind === "inconclusive" && verdict.reason === "memory-limit";
    });
  }

  /** Those checks would have been tried again, had this limit not come first. */
  blame(engine: EngineName, reason: LimitReason): void {
    for (const { check } of this.memoryBound(engine)) {
      const failures = this.failures.get(check);
      const failure = failures?.get(engine);
      if (failure) failures?.set(engine, { ...failure, verdict: { kind: "inconclusive", reason } });
    }
  }

  /** Gives the milliseconds that the engine has spent on these checks. */
  progress(engine: EngineName, checks: readonly string[], figures: Figures): number {
    const now = performance.now();
    let started = now;
    const due = this.admit(engine);
    for (const check of checks) {
      const effort = entry(this.efforts, `${engine} ${check}`, () => ({ ...figures, started: now }));
      this.efforts.set(`${engine} ${check}`, { ...effort, ...furthest(effort, figures) });
      started = Math.min(started, effort.started);
    }
    if (now < due || now === started || this.options.signal?.aborted) return now - started;
    this.engines.set(engine, now + PROGRESS_MILLISECONDS);
    const { states, transitions, depth, bytes } = figures;
    this.options.onProgress?.({ engine, checks, states, transitions, depth, bytes, seconds: (now - started) / 1000 });
    return now - started;
  }

  report(engine: EngineName, { results, warnings, unreached }: Verification): void {
    this.admit(engine);
    for (const result of results) this.enter(engine, result);
    this.warnings.push(...warnings);
    this.unreached ??= unreached;
  }

  warn(warning: Diagnostic): void {
    this.warnings.push(warning);
  }

  /** In the order of the checks. */
  get verification(): Verification {
    const results = this.problem.checks.map(({ check }) => this.results.get(check) ?? this.inconclusive(check));
    return { results, warnings: distinct(this.warnings), unreached: this.unreached };
  }

  private admit(engine: EngineName): number {
    return entry(this.engines, engine, () => performance.now() + PROGRESS_MILLISECONDS);
  }

  /** The explicit engine's result if it took part, with a word on how far each other one got. */
  private inconclusive(check: string): CheckResult {
    const failures = this.failures.get(check) ?? new Map<EngineName, CheckResult>();
    const result = failures.get("explicit") ?? [...failures.values()].at(0);
    if (!result || (this.hasFailedFast && result.engine !== "explicit")) return unsearched(check, "skipped");
    const others = [...this.engines.keys()].flatMap((engine) => {
      const failure = failures.get(engine);
      if (failure === result) return [];
      if (failure?.verdict.kind === "inconclusive" && failure.verdict.reason === "unsupported") return failure.notes;
      const states = this.efforts.get(`${engine} ${check}`)?.states ?? 0;
      return states > result.states ? `The ${engine} engine found at least ${grouped(states)} states.` : [];
    });
    const depth = this.efforts.get(`smt ${check}`)?.depth ?? 0;
    if (depth > 0)
      others.push(
        `The smt engine found no violation in runs of up to ${grouped(depth)} step${depth > 1 ? "s" : ""}, and no proof.`,
      );
    const began = this.efforts.get(`${result.engine} ${check}`)?.started;
    const seconds = began === undefined ? result.seconds : ((this.givenUpAt.get(check) ?? began) - began) / 1000;
    return { ...result, seconds, notes: [...result.notes, ...others] };
  }

  private enter(engine: EngineName, reported: CheckResult): void {
    const { check } = reported;
    const decider = this.deciderOf(check);
    if (decider !== undefined && decider !== engine) return;
    const result = this.confirm(reported);
    if (result.verdict.kind === "inconclusive") {
      const failures = entry(this.failures, check, () => new Map<EngineName, CheckResult>());
      // An engine that a limit ends reports all of its checks, also those that it gave up earlier for a better reason.
      if (failures.has(engine) && result.states === 0) return;
      failures.set(engine, this.withEffort(engine, result));
      if (this.efforts.has(`${engine} ${check}`)) this.givenUpAt.set(check, performance.now());
      return;
    }
    this.results.set(check, { ...result, engine });
    if (decider !== undefined || result.verdict.kind !== "violated") return;
    this.hasFailedFast = this.options.failFast === true;
    this.options.onViolation?.({ ...result, engine });
  }

  /** A check may have had several searches, and the last need not have got furthest. */
  private withEffort(engine: EngineName, result: CheckResult): CheckResult {
    const effort = this.efforts.get(`${engine} ${result.check}`);
    if (!effort) return result;
    return { ...result, ...furthest(result, effort), engine };
  }

  private confirm(result: CheckResult): CheckResult {
    const { check, verdict } = result;
    if (verdict.kind !== "violated" || this.confirmed.has(verdict.run)) return result;
    const { model, fairness } = this.problem;
    const confirmation = attempt(this.confirmingLimits, () =>
      confirmViolation(model, check, fairness, verdict.run, this.options.refinement),
    );
    if (confirmation instanceof Interrupted) return unconfirmed(result, confirmation.reason);
    if (confirmation.kind === "rejected")
      throw new Error(`the counterexample to ${check} is wrong: ${confirmation.reason}`);
    this.confirmed.add(verdict.run);
    return result;
  }
}
