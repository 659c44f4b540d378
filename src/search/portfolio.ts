import type { SearchEnd, SearchSettings, SearchStatistics } from "../machine/search";
import { Budget } from "../store/memory";
import {
  GRACE,
  HEAD_START_SHARE,
  HUNTER_START_WORK,
  HUNTING_MEMORY,
  huntingShare,
  LAST_TURN_SHARE,
} from "../store/tuning";
import type { Goals } from "./goals";
import { COMPLETE, NO_STATISTICS, type Steps, type Strategy } from "./strategy";

/** Makes an incomplete search. Each variant should see another part of the space. */
export type HunterFactory = (budget: Budget, variant: number) => Strategy;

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
  /** Whether the exhaustive search may go on a little after the hunters have found every goal. */
  readonly findsShortestPaths: boolean;
}

/** Starts a search again, in the next variant, whenever it ends. */
class Hunter {
  private attempts = 0;
  private earlierWork = 0;
  private current: { readonly strategy: Strategy; readonly steps: Steps<SearchEnd> } | undefined;

  constructor(private readonly create: (attempt: number) => Strategy) {}

  get work(): number {
    return this.earlierWork + (this.current?.strategy.statistics().transitions ?? 0);
  }

  takeTurn(): SearchStatistics {
    if (!this.current) {
      const strategy = this.create(this.attempts++);
      this.current = { strategy, steps: strategy.run() };
    }
    const { strategy, steps } = this.current;
    if (steps.next().done) {
      this.earlierWork += strategy.statistics().transitions + HUNTER_START_WORK;
      this.current = undefined;
    }
    return strategy.statistics();
  }
}

/**
 * The scheduler: an exhaustive search, which alone can prove a goal unreachable, beside hunters, which find deep
 * violations in spaces too large to finish. Turns are shared out by work, never by time.
 */
export class Portfolio implements Strategy {
  private readonly huntingBytes: number;
  private readonly exhaustive: Exhaustive;
  private readonly hunters: readonly Hunter[];
  /** The opening, or after it the exhaustive search. */
  private leader: Strategy;
  /** The figures of the helper that has seen most, until the leader has seen everything. */
  private hunted = NO_STATISTICS;

  constructor(
    private readonly goals: Goals,
    private readonly settings: SearchSettings,
    private readonly strategies: Strategies,
  ) {
    const { maxBytes, memory, lentBytes, variant } = settings;
    this.huntingBytes = Math.floor(Math.min(maxBytes * HUNTING_MEMORY.share, HUNTING_MEMORY.maxBytes));
    this.exhaustive = this.leader = strategies.exhaustive(new Budget(maxBytes - this.huntingBytes, memory, lentBytes));
    const bytesEach = Math.floor(this.huntingBytes / strategies.hunters.length);
    // Shards of a swarm count up from 1, so later attempts keep well clear of their variants.
    this.hunters = strategies.hunters.map(
      (create) => new Hunter((attempt) => create(new Budget(bytesEach, memory), (variant + (attempt << 20)) | 0)),
    );
  }

  statistics(): SearchStatistics {
    return combined(this.leader.statistics(), this.hunted);
  }

  close(): void {
    this.exhaustive.close();
  }

  *run(): Steps<SearchEnd> {
    const { goals, exhaustive, settings } = this;
    if (yield* this.open()) return COMPLETE;
    const steps = exhaustive.run();
    let owed = 0;
    let paidFor = 0;
    let graceEnd = Number.POSITIVE_INFINITY;
    let step = steps.next();
    for (; !step.done; step = steps.next()) {
      yield step.value;
      owed += (exhaustive.work - paidFor) * huntingShare(exhaustive.backlog, exhaustive.work);
      paidFor = exhaustive.work;
      // V8 must first optimise the hunters' code, which is not worth it for a little work.
      if (owed >= settings.largeFrom) yield* this.hunt(owed);
      if (!goals.areFound) continue;
      graceEnd = Math.min(graceEnd, GRACE.work + (1 + GRACE.share) * exhaustive.work);
      if (!this.strategies.findsShortestPaths || exhaustive.work >= graceEnd) return COMPLETE;
    }
    if (step.value.kind === "complete") this.hunted = NO_STATISTICS;
    else yield* this.hunt(owed + LAST_TURN_SHARE * exhaustive.work);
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

  /** Gives turns to the hunter that has had least, until they have done this much work in all. */
  private *hunt(owed: number): Steps<void> {
    const { hunters, goals } = this;
    while (goals.missing !== 0 && hunters.reduce((sum, { work }) => sum + work, 0) < owed) {
      const next = hunters.reduce((least, hunter) => (hunter.work < least.work ? hunter : least));
      this.hunted = combined({ ...this.hunted, bytes: 0 }, next.takeTurn());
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
