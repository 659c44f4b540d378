import { type Miss, Outgrown } from "../../machine/machine";
import type { Path, Search, SearchEnd, SearchStatistics } from "../../machine/search";
import { type Crew, WAITING } from "../parallel/crew";
import type { SafetyOrder } from "./orders";

/** Undefined marks a place at which the search can pause. */
export type Steps<Result> = Generator<typeof WAITING | undefined, Result>;

export const OUT_OF_MEMORY: SearchEnd = { kind: "out-of-memory" };
export const COMPLETE: SearchEnd = { kind: "complete" };

/** How many narrow states take about as long to search as one of this width. */
export function weightOf(words: number): number {
  return Math.max(1, words / 8);
}

/** An exception loses its class on the way from another thread. */
function endAfter(death: Error): SearchEnd {
  if ("miss" in death) throw new Outgrown(death.miss as Miss);
  return { kind: "thread-died", reason: death.message };
}

/** Runs a search that is written as a generator in slices of time, and watches over its threads. */
export abstract class SlicedSearch<Order = SafetyOrder> implements Search {
  readonly findings = new Map<number, Path>();
  protected crew: Crew<Order> | undefined;
  private steps: Steps<SearchEnd> | undefined;
  private end: SearchEnd | undefined;
  private pauseAt = 0;
  private maxStates = 0;

  /** The goals not found yet. */
  protected missing: number;

  constructor(private readonly goals: number) {
    this.missing = goals;
  }

  abstract statistics(): SearchStatistics;
  protected abstract get stateCount(): number;
  protected abstract search(): Steps<SearchEnd>;

  async advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined> {
    this.pauseAt = performance.now() + milliseconds;
    this.maxStates = maxStates;
    this.steps ??= this.search();
    while (!this.end) {
      const step = this.steps.next();
      // Only the event loop can tell of a thread's death.
      if (this.crew && (step.done || step.value === WAITING)) await new Promise((resume) => setTimeout(resume));
      if (this.crew?.death) this.end = endAfter(this.crew.death);
      else if (step.done) this.end = step.value;
      else if (step.value !== WAITING && this.shouldPause()) return undefined;
    }
    this.close();
    return this.end;
  }

  close(): void {
    this.crew?.close();
  }

  protected readonly shouldPause = (): boolean =>
    this.stateCount >= this.maxStates || performance.now() >= this.pauseAt;

  protected get foundAll(): boolean {
    return this.goals !== 0 && this.missing === 0;
  }

  /** Records a path for each missing goal in `status`. */
  protected report(status: number, pathTo: (goal: number) => readonly Int32Array[]): void {
    for (let found = status & this.missing; found !== 0; found &= found - 1) {
      const goal = found & -found;
      this.findings.set(goal, { states: pathTo(goal) });
      this.missing &= ~goal;
    }
  }
}
