import { type Diagnostic, distinct } from "../base/diagnostic";
import { attempt, Interrupted, type Limits, withGrace } from "../base/limits";
import { entry } from "../base/memo";
import type { Run } from "../compile/stepper/types";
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
  private readonly efforts = new Map<string, Effort>();
  private readonly confirmed = new WeakSet<Run>();
  private readonly warnings: Diagnostic[] = [];
  private readonly confirmingLimits: Limits;
  private unreached: Verification["unreached"];
  private progressDue = performance.now() + PROGRESS_MILLISECONDS;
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
    const result = this.results.get(check);
    return result?.verdict.kind === "inconclusive" ? undefined : result?.engine;
  }

  progress(engine: EngineName, checks: readonly string[], figures: Figures): void {
    const now = performance.now();
    let started = now;
    for (const check of checks) {
      const effort = entry(this.efforts, `${engine} ${check}`, () => ({ ...figures, started: now }));
      this.efforts.set(`${engine} ${check}`, { ...effort, ...furthest(effort, figures) });
      started = Math.min(started, effort.started);
    }
    if (now < this.progressDue || now === started) return;
    this.progressDue = now + PROGRESS_MILLISECONDS;
    const { states, transitions, depth, bytes } = figures;
    this.options.onProgress?.({ engine, checks, states, transitions, depth, bytes, seconds: (now - started) / 1000 });
  }

  report(engine: EngineName, { results, warnings, unreached }: Verification): void {
    for (const result of results) this.enter(engine, result);
    this.warnings.push(...warnings);
    this.unreached ??= unreached;
  }

  /** In the order of the checks. */
  get verification(): Verification {
    const results = this.problem.checks.map(({ check }): CheckResult => {
      const result = this.results.get(check) ?? unsearched(check, "skipped");
      const isCutShort = result.verdict.kind === "inconclusive" && result.verdict.reason === "cancelled";
      const wasSkipped = isCutShort && this.hasFailedFast && !this.options.signal?.aborted;
      return wasSkipped ? { ...result, verdict: { kind: "inconclusive", reason: "skipped" } } : result;
    });
    return { results, warnings: distinct(this.warnings), unreached: this.unreached };
  }

  private enter(engine: EngineName, reported: CheckResult): void {
    const { check } = reported;
    const decider = this.deciderOf(check);
    if (decider !== undefined && decider !== engine) return;
    const result = this.confirm(reported);
    if (result.verdict.kind === "inconclusive") {
      if (decider === undefined) this.results.set(check, this.withEffort(engine, result));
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
    return { ...result, ...furthest(result, effort), engine, seconds: (performance.now() - effort.started) / 1000 };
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
