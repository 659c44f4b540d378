import { type Limits, within } from "../../base/limits";
import type { Compiled, Compiler } from "../../compile/compiler";
import type { PromelaSource } from "../../compile/lower/promela-source";
import type { ProcessType } from "../../ir/model";
import type { Machine } from "../../machine/machine";
import type { Fairness, Search, SearchSettings, SearchStatistics } from "../../machine/search";
import type { SymmetryAnalysis, SymmetryOptions } from "../../symmetry/analysis";

/**
 * By the number of processes of one type, the size of search at which symmetry is looked for. The analysis and a fresh
 * start take as long as some 300,000 states, and the less there is to gain, the smaller a share that must be.
 */
const DUE_AT = [Infinity, Infinity, 3_000_000, 1_200_000, 600_000];
/** A search's size counts each state in its queue this many times more, for those that are yet to come of it. */
const QUEUE_WEIGHT = 7;
/** The size is looked at whenever the states have grown by this share of it. */
const STRIDE = 1 / 8;
/** Under fairness symmetry serves only to prove, so the hunt for a cycle gets this much longer first. */
const FAIR_DELAY = 2;
/** A proof may take a step for each unit of that size. If it runs out, the size is multiplied by this. */
const RETRY_FACTOR = 4;

/** Decides when a search looks for symmetry. Until then none of the analysis is even loaded. */
export class SymmetryReview {
  private analysis: SymmetryAnalysis | undefined;
  /** The size at which to look next. */
  private size = Infinity;
  private lookedAt = 0;

  /** @param from Replaces the usual size. */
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
    if (!this.analysis) this.size = this.from ?? (this.fairness === "none" ? usual : FAIR_DELAY * usual);
    return this.lookedAt + STRIDE * this.size;
  }

  /** Whether the compiler now has a better machine. */
  async review(compiler: Compiler, { states, queued = 0 }: SearchStatistics, limits: Limits): Promise<boolean> {
    const { size } = this;
    this.lookedAt = states;
    if (states + QUEUE_WEIGHT * queued < size) return false;
    const { SymmetryAnalysis } = await import("../../symmetry/analysis");
    return within(limits, () => {
      this.analysis ??= new SymmetryAnalysis(this.source, this.options);
      this.analysis.maxWork = size || DUE_AT[2];
      const isBetter = compiler.divide(this.analysis);
      this.size = this.analysis.wasCutShort ? RETRY_FACTOR * this.analysis.maxWork : Infinity;
      if (isBetter) this.lookedAt = 0;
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
  amend({ isQuotient }: Compiled, statistics: SearchStatistics): { statistics: SearchStatistics; notes: string[] } {
    const { summary, hint, unevenStatus = 0 } = this.analysis ?? {};
    return {
      statistics: isQuotient ? { ...statistics, statusSeen: statistics.statusSeen | unevenStatus } : statistics,
      notes: [isQuotient && summary, hint].filter((note) => typeof note === "string"),
    };
  }
}
