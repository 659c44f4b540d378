import { Outgrown } from "../machine/machine";
import type { Sample, SearchEnd, SearchSettings, SearchStatistics } from "../machine/search";
import { Budget } from "../store/memory";
import { GRACE, HEAD_START_SHARE, HUNTING_MEMORY, huntingShares, LAST_TURN_SHARE } from "../store/tuning";
import type { Goals } from "./goals";
import { type HunterFactory, Hunters, huntingFrom, leadOf } from "./hunt/hunters";
import { COMPLETE, NO_STATISTICS, type Steps, type Strategy, weightOf } from "./strategy";

export interface Exhaustive extends Strategy {
  /** The transitions that this thread has followed. */
  readonly work: number;
  /** The share of its states that it has yet to expand. */
  readonly backlog: number;
}

export interface Strategies {
  /** Runs first, for a moment. It must be exhaustive too, and so decides a small space alone. */
  readonly opening?: (budget: Budget) => Strategy;
  readonly exhaustive: (budget: Budget) => Exhaustive;
  readonly hunters: readonly HunterFactory[];
  /** Those of them that, unlike the others, often succeed late. */
  readonly patient?: readonly HunterFactory[];
  /** Some variable is known to take hundreds of values, so the hunters start as soon as the search is large. */
  readonly hasCounters?: boolean;
  /** Whether the exhaustive search may go on a little after the hunters have found every goal. */
  readonly findsShortestPaths: boolean;
}

/**
 * The scheduler: an exhaustive search, which alone can prove a goal unreachable, beside hunters, which find deep
 * violations in spaces too large to finish. Turns are shared out by work, never by time.
 */
export class Portfolio implements Strategy {
  private readonly huntingBytes: number;
  private readonly exhaustive: Exhaustive;
  private hunters: Hunters | undefined;
  /** The opening, or after it the exhaustive search. */
  private leader: Strategy;
  /** The figures of the helper that has seen most, until the leader has seen everything. */
  private hunted = NO_STATISTICS;
  /** The hunters have found every goal, and the exhaustive search goes on for shorter paths. */
  private isInGrace = false;

  constructor(
    private readonly goals: Goals,
    private readonly settings: SearchSettings,
    private readonly strategies: Strategies,
  ) {
    const { maxBytes, memory, lentBytes } = settings;
    this.huntingBytes = Math.floor(Math.min(maxBytes * HUNTING_MEMORY.share, HUNTING_MEMORY.maxBytes));
    this.exhaustive = this.leader = strategies.exhaustive(new Budget(maxBytes - this.huntingBytes, memory, lentBytes));
  }

  statistics(): SearchStatistics {
    const own = this.leader.statistics();
    return { ...combined(own, this.hunted), queued: own.queued };
  }

  sample(): Sample | undefined {
    return this.exhaustive.sample?.();
  }

  close(): void {
    this.exhaustive.close();
  }

  *run(): Steps<SearchEnd> {
    try {
      return yield* this.search();
    } catch (error) {
      // A shorter path is not worth starting again for.
      if (error instanceof Outgrown && this.isInGrace) return COMPLETE;
      throw error;
    }
  }

  private *search(): Steps<SearchEnd> {
    const { goals, exhaustive, settings } = this;
    if (yield* this.open()) return COMPLETE;
    if (this.strategies.hunters.some((_, number) => leadOf(number, settings) > 0)) yield* this.hunt(0, 0);
    const steps = exhaustive.run();
    let owed = 0;
    let counted = 0;
    let paidFor = 0;
    let graceEnd = Number.POSITIVE_INFINITY;
    let step = steps.next();
    for (; !step.done; step = steps.next()) {
      yield step.value;
      const { work } = exhaustive;
      const shares = huntingShares(exhaustive.backlog, work, goals.machine.real !== undefined);
      owed += (work - counted) * shares.all;
      this.hunters?.grantTo(this.strategies.patient ?? [], (work - counted) * shares.patient);
      counted = work;
      const isEager = this.strategies.hasCounters && work >= settings.largeFrom;
      if (this.hunters || isEager || owed >= huntingFrom(goals.machine, settings)) {
        yield* this.hunt(work - paidFor, owed);
        [paidFor, owed] = [work, 0];
      }
      if (!goals.areFound) continue;
      this.isInGrace = true;
      graceEnd = Math.min(
        graceEnd,
        GRACE.work / weightOf(goals.machine.code.words) + (1 + GRACE.share) * exhaustive.work,
      );
      if (!this.strategies.findsShortestPaths || exhaustive.work >= graceEnd) return COMPLETE;
    }
    if (step.value.kind === "complete") this.hunted = NO_STATISTICS;
    else yield* this.hunt(exhaustive.work, owed + LAST_TURN_SHARE * exhaustive.work);
    return goals.areFound ? COMPLETE : step.value;
  }

  /** True if the opening has decided the search. */
  private *open(): Steps<boolean> {
    const { largeFrom, memory } = this.settings;
    const opening = this.strategies.opening?.(new Budget(this.huntingBytes, memory));
    if (!opening) return false;
    this.leader = opening;
    const steps = opening.run();
    let step = steps.next();
    for (; !step.done; step = steps.next()) {
      yield;
      if (opening.statistics().states >= largeFrom * HEAD_START_SHARE) break;
    }
    if (step.done && step.value.kind === "complete") return true;
    this.hunted = opening.statistics();
    this.leader = this.exhaustive;
    return false;
  }

  /** Lets the hunters do what they are owed for some work of the exhaustive search's. */
  private *hunt(work: number, owed: number): Steps<void> {
    const { goals, settings, strategies } = this;
    if (goals.missing === 0) return;
    this.hunters ??= new Hunters(goals, settings, strategies.hunters, new Budget(this.huntingBytes, settings.memory));
    this.hunters.grant(owed, work);
    for (let turn = this.hunters.takeTurn(); turn; turn = this.hunters.takeTurn()) {
      this.hunted = combined({ ...this.hunted, bytes: 0 }, turn);
      if (!goals.areFound) yield;
    }
  }
}

/** Both searches may have seen the same states, so their counts do not add up. */
function combined(first: SearchStatistics, second: SearchStatistics): SearchStatistics {
  return {
    states: Math.max(first.states, second.states),
    transitions: Math.max(first.transitions, second.transitions),
    depth: Math.max(first.depth, second.depth),
    bytes: first.bytes + second.bytes,
    statusSeen: first.statusSeen | second.statusSeen,
  };
}
