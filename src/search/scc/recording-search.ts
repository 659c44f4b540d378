import type { Machine } from "../../machine/machine";
import type { SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import { Budget } from "../../store/memory";
import { createExploration } from "../safety/exploration";
import type { Exploration, Recording } from "../safety/graph";

/** Memory is held back for this many more states at a time. */
const GROWTH = 1 / 8;
const LEAST_GROWTH = 1024;

/** An exploration that holds back enough memory to analyse its graph, even once it has run out itself. */
export class RecordingSearch {
  readonly exploration: Exploration;
  private readonly budget: Budget;
  private heldBack = 0;

  constructor(
    machine: Machine,
    goals: number,
    settings: SearchSettings,
    recording: Recording,
    private readonly analysisBytesPerState: number,
  ) {
    this.budget = new Budget(settings.maxBytes);
    this.exploration = createExploration(machine, goals, settings, this.budget, recording);
  }

  /** As `Search.advance`, but it may stop sooner. `otherBytes` are in use elsewhere and count against the limit. */
  advance(milliseconds: number, maxStates: number, otherBytes: number = 0): Promise<SearchEnd | undefined> {
    const { states } = this.statistics();
    const limit = Math.min(maxStates, states + Math.max(LEAST_GROWTH, Math.ceil(states * GROWTH)));
    this.budget.release(this.heldBack);
    this.heldBack = Math.min(this.budget.free, limit * this.analysisBytesPerState + otherBytes);
    this.budget.take(this.heldBack);
    return this.exploration.advance(milliseconds, limit);
  }

  statistics(): SearchStatistics {
    return this.exploration.statistics();
  }
}
