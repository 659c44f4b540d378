import type { Machine } from "../../machine/machine";
import type { Path, Search, SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import { LossySet } from "../../store/lossy-set";
import { Budget } from "../../store/memory";
import { createExploration } from "./exploration";
import type { Exploration } from "./graph";
import { LossySearch } from "./lossy-search";
import { COMPLETE, OUT_OF_MEMORY, weightOf } from "./sliced-search";

/** The scout's time: a head start as soon as the search proves large, then a share of the rest. */
const HEAD_START_MILLISECONDS = 25;
/** Where states are slow to expand, the scout gets half of the time until it has seen this many. */
const HEAD_START_STATES = 20_000;
const SCOUT_SHARE = 0.04;
/** A search that lasts this long may well not finish, so until it wanes the scout gets this much more. */
const LONG_MILLISECONDS = 3000;
const LONG_SHARE = 0.08;
/** It gets this much of that as it goes, and the rest only if memory runs out, when nothing else can still help. */
const MAX_ADVANCE_MILLISECONDS = 1000;
const SLICE_MILLISECONDS = 25;
/** Once all goals are found, how long breadth-first search may go on looking for shorter paths. */
const GRACE_MILLISECONDS = 50;
const GRACE_SHARE = 0.1;
/** The least that the scout gets, unless that is more than its share of all memory. Later scouts get more. */
const TABLE_BYTES = 1 << 20;
const STACK_BYTES = 32 << 20;
const MEMORY_SHARE = 1 / 32;
/** Once this share of the memory is used, the scout gets its head start, while there is still room for it. */
const TIGHT_SHARE = 1 / 4;

/**
 * Breadth-first search, which proves goals unreachable and gives shortest paths, beside a lossy depth-first scout,
 * which finds deep violations in spaces too large to finish. The first scout tries moves in the variant's order;
 * whenever one has filled its table, the next tries another order.
 */
export class ScoutedSearch implements Search {
  readonly findings = new Map<number, Path>();
  private readonly budget: Budget;
  private readonly exploration: Exploration;
  private scout: Search | undefined;
  private scoutBytes = 0;
  private scouts = 0;
  private missing: number;
  private exploringTime = 0;
  /** The part of it that came after `LONG_MILLISECONDS`, with no end in sight. */
  private hopelessTime = 0;
  private scoutingTime = 0;
  private graceEnd = Number.POSITIVE_INFINITY;
  private scoutStatus = 0;
  private scoutedStates = 0;
  private isOutOfMemory = false;

  constructor(
    private readonly machine: Machine,
    goals: number,
    private readonly settings: SearchSettings,
  ) {
    this.missing = goals;
    this.budget = new Budget(settings.maxBytes);
    this.exploration = createExploration(machine, goals, settings, this.budget);
  }

  async advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined> {
    const pauseAt = performance.now() + milliseconds;
    for (;;) {
      const began = performance.now();
      const slice = Math.min(SLICE_MILLISECONDS, pauseAt - began);
      const owed = this.owedToScout;
      if (this.missing !== 0 && owed > 0) {
        await this.advanceScout(Math.min(slice, owed));
        this.scoutingTime += performance.now() - began;
      } else if (this.isOutOfMemory) {
        return this.orComplete(OUT_OF_MEMORY);
      } else {
        // No slice may run from ample memory to none.
        const limit = Math.min(maxStates, Math.max(2 * this.states, this.settings.largeFrom, 1));
        // What was found stays of use even if the machine is then outgrown.
        const end = await this.exploration.advance(slice, limit).finally(() => this.adopt(this.exploration));
        this.spend(performance.now() - began);
        this.isOutOfMemory = end?.kind === "out-of-memory";
        if (end && !this.isOutOfMemory) return this.orComplete(end);
        if (this.exploringTime >= this.graceEnd) return COMPLETE;
      }
      if (performance.now() >= pauseAt || this.states >= maxStates) return undefined;
    }
  }

  statistics(): SearchStatistics {
    const statistics = this.exploration.statistics();
    return {
      ...statistics,
      bytes: statistics.bytes - this.scoutBytes + (this.scout?.statistics().bytes ?? 0),
      statusSeen: statistics.statusSeen | this.scoutStatus,
    };
  }

  close(): void {
    this.exploration.close();
  }

  private get states(): number {
    return this.exploration.statistics().states;
  }

  /** Once all goals are found, it does not matter how breadth-first search ends. */
  private orComplete(end: SearchEnd): SearchEnd {
    return this.graceEnd < Number.POSITIVE_INFINITY ? COMPLETE : end;
  }

  private spend(milliseconds: number): void {
    this.exploringTime += milliseconds;
    if (this.exploringTime > LONG_MILLISECONDS && !this.exploration.isWaning) this.hopelessTime += milliseconds;
  }

  private get owedToScout(): number {
    const { exploringTime, budget } = this;
    const { largeFrom, warmUpMilliseconds } = this.settings;
    if (this.states * weightOf(this.machine.code.words) < largeFrom) return 0;
    const bonus = LONG_SHARE * this.hopelessTime;
    if (this.isOutOfMemory) return SCOUT_SHARE * exploringTime + bonus - this.scoutingTime;
    const isStarting = this.scoutedStates < HEAD_START_STATES;
    if (isStarting && budget.used > TIGHT_SHARE * budget.maxBytes) return SLICE_MILLISECONDS;
    // Threads start after one warm-up, and need another for themselves.
    if (exploringTime < 2 * warmUpMilliseconds) return 0;
    if (exploringTime < LONG_MILLISECONDS && this.exploration.isWaning) return 0;
    const advance = Math.min(bonus, MAX_ADVANCE_MILLISECONDS);
    return HEAD_START_MILLISECONDS + (isStarting ? 1 : SCOUT_SHARE) * exploringTime + advance - this.scoutingTime;
  }

  private async advanceScout(milliseconds: number): Promise<void> {
    this.scout ??= this.createScout();
    const end = await this.scout.advance(milliseconds, Number.POSITIVE_INFINITY);
    const { states, statusSeen } = this.scout.statistics();
    this.scoutStatus |= statusSeen;
    this.scoutedStates = end ? Number.POSITIVE_INFINITY : Math.max(this.scoutedStates, states);
    this.adopt(this.scout);
    if (!end) return;
    this.scout = undefined;
    this.budget.release(this.scoutBytes);
    this.scoutBytes = 0;
  }

  private createScout(): Search {
    const { machine, budget, settings, states } = this;
    const most = Math.min(budget.maxBytes * MEMORY_SHARE, budget.free / 2);
    const tableBytes = Math.floor(Math.min(Math.max(TABLE_BYTES, states / 4), most));
    const stackBytes = Math.floor(Math.min(Math.max(STACK_BYTES, states / 4), most));
    this.scoutBytes = tableBytes + stackBytes;
    budget.take(this.scoutBytes);
    // Variants of a swarm count up from 1, so later scouts keep well clear of them.
    const variant = (settings.variant + (this.scouts++ << 20)) | 0;
    const visited = new LossySet(machine.code.words, new Budget(tableBytes), variant, tableBytes);
    return new LossySearch(
      machine,
      this.missing,
      { ...settings, workers: 1, variant },
      visited,
      new Budget(stackBytes),
    );
  }

  private adopt(search: Search): void {
    for (const [goal, path] of search.findings) {
      const known = this.findings.get(goal);
      if (!known || path.states.length < known.states.length) this.findings.set(goal, path);
      if (this.missing === goal) this.graceEnd = GRACE_MILLISECONDS + (1 + GRACE_SHARE) * this.exploringTime;
      this.missing &= ~goal;
    }
  }
}
