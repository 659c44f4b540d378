import type { Limits } from "../base/limits";
import type { Memory } from "../base/memory";
import type { StateSequence } from "./state-sequence";

export type StoreKind = "exact" | "compact" | "bitstate";
export type Fairness = "none" | "weak" | "strong";

/** A thread that runs `serveSearches` of search/parallel/worker. Threads are passed in, since only the host can start one. */
export interface SearchThread {
  post(message: unknown): void;
  /** The thread threw, ran out of memory or ended without being asked to. The error keeps its own properties. */
  onDeath(listener: (error: Error) => void): void;
  terminate(): void;
}

export interface SearchSettings {
  readonly store: StoreKind;
  /** For all of the search's structures together. */
  readonly maxBytes: number;
  /** For long work after an `await`. The caller of `advance` watches them between calls. */
  readonly limits: Limits;
  readonly memory: Memory;
  /** Threads in all, this one included. */
  readonly workers: number;
  /** While another engine runs too: the bytes of `maxBytes` that it holds, and the threads that it leaves. */
  readonly lentBytes?: () => number;
  readonly workersNow?: () => number;
  readonly startThread: () => SearchThread;
  /** The search is large from this many states, or fewer wide ones: only then does it hunt, and start threads. */
  readonly largeFrom: number;
  /**
   * Breadth-first search seldom starts threads sooner. Until V8 has optimised its code, one would only compete with
   * the compiler, and many searches are over by then.
   */
  readonly warmUpMilliseconds: number;
  /** An earlier attempt stored a sample of the states and did not finish, so the search is not tiny. */
  readonly isSampled?: boolean;
  /** Shared by the attempts at one search: the machines outgrown, and by hunter the most work that it took to do so. */
  readonly outgrown?: { machines: number; readonly byHunter: Map<number, number> };
  /** Chooses hash seeds and move orders, reproducibly. 0 is SPIN's move order; a swarm gives each shard its own. */
  readonly variant: number;
}

/** Simulation in the place of a search: `count` runs of up to `steps` steps. */
export interface RandomRuns {
  readonly count: number;
  readonly steps: number;
  readonly seed: number;
  /** The runs that have ended without meeting a goal, their steps, and those of them that could have gone on. */
  readonly tally: { runs: number; steps: number; cutOff: number };
}

/** Consecutive states of a machine, from an initial one. */
export interface Path {
  /** Empty if the goal was met by `Machine.start` itself. */
  readonly states: StateSequence;
  /** For a lasso, the last state equals the one at this index. */
  readonly cycleStart?: number;
  /** Where it matters, as under fairness: `movers[i]` makes the step from state i. */
  readonly movers?: readonly number[];
}

export interface SearchStatistics {
  readonly states: number;
  readonly transitions: number;
  readonly depth: number;
  readonly bytes: number;
  /** The union of the `Status` of all expanded states. */
  readonly statusSeen: number;
  /** The states that wait to be expanded, if the search keeps them in a queue. */
  readonly queued?: number;
}

/** Estimates, not bounds, of the share of the reachable states that a search has seen. */
export interface CoverageRange {
  readonly low: number;
  readonly high: number;
  /** The table was too full to tell more than that the share is below `high`. */
  readonly saturated: boolean;
}

/** How much a lossy store may have missed. */
export type Coverage =
  | { readonly store: "compact"; readonly omissionProbability: number }
  | {
      readonly store: "bitstate";
      readonly bitsPerState: number;
      readonly hashFactor: number;
      readonly estimatedCoverage: CoverageRange;
    };

export type SearchEnd =
  /** Each goal was either found or is proved unreachable. */
  | { readonly kind: "complete" }
  | { readonly kind: "lossy"; readonly coverage: Coverage }
  /** It was asked to see only a part, as with `RandomRuns`. */
  | { readonly kind: "sampled" }
  | { readonly kind: "out-of-memory" }
  | { readonly kind: "thread-died"; readonly reason: string };

/** Some of a search's states, from all depths. */
export interface Sample {
  readonly states: readonly Int32Array[];
  /** Every state up to this depth has been expanded. */
  readonly depth: number;
}

/** A search that runs in slices, so that its caller can report progress, watch the clock and cancel. */
export interface Search<Finding = Path> {
  /**
   * Works for about this long, or until it has stored about `maxStates` or found a goal. Undefined means "call again".
   * After an exception it cannot go on, but its findings and statistics stand.
   */
  advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined>;
  /** By goal: a `Status` bit for a safety search, `ClaimEnded` for any violation that a cycle search finds. */
  readonly findings: ReadonlyMap<number, Finding>;
  statistics(): SearchStatistics;
  /** Only from a search that goes level by level. It may be asked after the search has ended. */
  sample?(): Sample | undefined;
  /** Stops its threads. */
  close(): void;
}
