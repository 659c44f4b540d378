import { isRefusal, type Limits, within } from "../base/limits";
import type { Sample, Search, SearchEnd, SearchStatistics } from "../machine/search";
import { OutOfMemory } from "../store/memory";

/** Where a search can pause. After `IN_ROUND` and `WAITING`, other threads may be writing to its memory. */
export type Pause = undefined | typeof IN_ROUND | typeof WAITING;
export const IN_ROUND = "in round";
/** For workers to finish. The event loop needs a turn, since only it can tell of their death. */
export const WAITING = "waiting";

export type Steps<Result> = Generator<Pause, Result>;

export const OUT_OF_MEMORY: SearchEnd = { kind: "out-of-memory" };
export const COMPLETE: SearchEnd = { kind: "complete" };
export const NO_STATISTICS: SearchStatistics = { states: 0, transitions: 0, depth: 0, bytes: 0, statusSeen: 0 };

/** A way to search. It pauses often, and keeps nothing in the machine's buffers meanwhile. */
export interface Strategy {
  run(): Steps<SearchEnd>;
  statistics(): SearchStatistics;
  sample?(): Sample | undefined;
  /** Stops its threads. */
  close(): void;
}

export class ThreadDied extends Error {}

/** How many narrow states take about as long to search as one of this width. */
export function weightOf(words: number): number {
  return Math.max(1, words / 8);
}

/**
 * Runs a strategy in slices. The clock decides only where it pauses, never what it does, so one thread always repeats
 * its run exactly. An exception unwinds the strategy's generators, which therefore cannot go on with a machine that
 * was left in the middle of a step.
 */
export class SlicedSearch<Finding> implements Search<Finding> {
  private strategy: Strategy | undefined;
  private readonly steps: Steps<SearchEnd>;
  private end: SearchEnd | undefined;

  constructor(
    readonly findings: ReadonlyMap<number, Finding>,
    private readonly limits: Limits,
    create: () => Strategy,
  ) {
    this.steps = this.run(create);
  }

  async advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined> {
    const pauseAt = performance.now() + milliseconds;
    const known = this.findings.size;
    while (!this.end) {
      const step = within(this.limits, () => this.steps.next());
      if (step.done && !step.value) throw new Error("a search cannot go on after an exception");
      if (step.value === WAITING) await new Promise((resume) => setTimeout(resume));
      if (step.done) this.end = step.value;
      else if (this.findings.size > known || this.statistics().states >= maxStates) break;
      else if (performance.now() >= pauseAt) break;
    }
    return this.end;
  }

  statistics(): SearchStatistics {
    return this.strategy?.statistics() ?? NO_STATISTICS;
  }

  sample(): Sample | undefined {
    return this.strategy?.sample?.();
  }

  close(): void {
    this.strategy?.close();
  }

  private *run(create: () => Strategy): Steps<SearchEnd> {
    try {
      this.strategy = create();
      // The caller may want no states at all.
      yield;
      return yield* this.strategy.run();
    } catch (error) {
      if (error instanceof ThreadDied) return { kind: "thread-died", reason: error.message };
      if (error instanceof OutOfMemory || isRefusal(error)) return OUT_OF_MEMORY;
      throw error;
    } finally {
      this.close();
    }
  }
}
