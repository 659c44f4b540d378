import { type Limits, within } from "../../base/limits";
import type { Compiled, Compiler } from "../../compile/compiler";
import type { PromelaSource } from "../../compile/lower/promela-source";
import type { ProcessType } from "../../ir/model";
import type { Machine } from "../../machine/machine";
import type { Fairness, Search, SearchSettings, SearchStatistics } from "../../machine/search";
import type { SymmetryAnalysis, SymmetryOptions } from "../../symmetry/analysis";

/**
 * By the number of processes of one type, the states at which symmetry is looked for. By then the analysis and a fresh
 * start cost a small share of the time so far, and the less there is to gain, the smaller that must be.
 */
const DUE_AT = [Infinity, Infinity, 600_000, 150_000, 50_000];
/** Under fairness symmetry serves only to prove, so the hunt for a cycle gets this much longer first. */
const FAIR_DELAY = 4;
/** The steps of a proof, for each state that the search has stored. */
const WORK_PER_STATE = 4;
/** A proof that ran out of work is tried again when the search has grown by this factor. */
const RETRY_FACTOR = 6;
/** A search of this many states is long enough for advice on how to shorten it. */
const HINT_FROM = 200_000;

/** Decides when a search looks for symmetry. Until then none of the analysis is even loaded. */
export class SymmetryReview {
  private analysis: SymmetryAnalysis | undefined;
  private retryAt: number | undefined;

  /** @param from Replaces the usual number of states. */
  constructor(
    private readonly source: PromelaSource,
    private readonly options: SymmetryOptions,
    private readonly fairness: Fairness,
    private readonly from?: number,
  ) {}

  /** The number of stored states at which `review` is due. */
  dueAt({ bounds }: Compiled): number {
    if (!bounds) return Infinity;
    const counts = new Map<ProcessType, number>();
    for (const [{ owner, role }, { only = [] }] of bounds) {
      if (!owner || role !== "control") continue;
      const types = only.flatMap((code) => this.source.instances.placeOf(owner.process, code)?.process.type ?? []);
      for (const type of new Set(types)) counts.set(type, (counts.get(type) ?? 0) + 1);
    }
    const usual = DUE_AT[Math.min(DUE_AT.length - 1, Math.max(0, ...counts.values()))];
    return this.retryAt ?? this.from ?? (this.fairness === "none" ? usual : FAIR_DELAY * usual);
  }

  /** Whether the compiler now has a better machine. */
  async review(compiler: Compiler, states: number, limits: Limits): Promise<boolean> {
    const { SymmetryAnalysis } = await import("../../symmetry/analysis");
    return within(limits, () => {
      this.analysis ??= new SymmetryAnalysis(this.source, this.options);
      this.analysis.maxWork = WORK_PER_STATE * Math.max(states, DUE_AT[this.from === undefined ? 4 : 2]);
      const isBetter = compiler.divide(this.analysis);
      this.retryAt = this.analysis.wasCutShort ? RETRY_FACTOR * Math.max(states, DUE_AT[4]) : Infinity;
      return isBetter;
    });
  }

  /** Undefined unless the machine has representatives and the cycles must be fair. */
  fairSearch(machine: Machine, compiled: Compiled, settings: SearchSettings): Search | undefined {
    const { fairness } = this;
    if (fairness === "none" || !compiled.isQuotient) return undefined;
    return this.analysis?.fairSearch(machine, compiled.explainer(), fairness, settings);
  }

  /** Adds what the user should know, and counts as seen what only a permuted run might see. */
  amend(
    { isQuotient }: Compiled,
    statistics: SearchStatistics,
    isComplete: boolean,
  ): { statistics: SearchStatistics; notes: string[] } {
    const { summary, hint, unevenStatus = 0 } = this.analysis ?? {};
    const isLong = statistics.states >= (this.from ?? HINT_FROM) || !isComplete;
    return {
      statistics: isQuotient ? { ...statistics, statusSeen: statistics.statusSeen | unevenStatus } : statistics,
      notes: [isQuotient && summary, isLong && hint].filter((note) => typeof note === "string"),
    };
  }
}
