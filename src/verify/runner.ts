import type { Engine, Problem, Supervisor } from "../engines/engine";
import { supervise } from "./supervise";

/** An engine at work, which gets its time and its memory in instalments. */
export interface Runner {
  /** Whether it works while the caller does. */
  readonly isConcurrent: boolean;
  /** A shorter turn would be wasted. */
  readonly shortestTurn: number;
  /** What it holds, or is waiting for. */
  readonly bytes: number;
  readonly isDone: boolean;
  /** Tells it how many bytes it may hold, and which checks are still wanted. */
  update(maxBytes: number): void;
  /** Lets it work until then, as `Date.now()` counts. */
  runUntil(time: number): void | Promise<void>;
  /** Resolves once its memory is free. */
  stop(): Promise<void>;
}

/** As `Supervisor`, for a runner. */
export interface Listener extends Pick<Supervisor, "limits" | "isWanted" | "report" | "progress"> {
  /** The engine threw. */
  fail(error: unknown): void;
}

export const SHORTEST_TURN_MILLISECONDS = 100;

/**
 * Where there are no threads, an engine cannot be suspended. So each turn starts it afresh, and is twice as long as
 * the one before, which wastes less than the last turn's length twice over.
 */
export class RestartingRunner implements Runner {
  readonly isConcurrent = false;
  readonly bytes = 0;
  shortestTurn = SHORTEST_TURN_MILLISECONDS;
  isDone = false;
  private maxBytes = 0;

  constructor(
    private readonly engine: Engine,
    private readonly problem: Problem,
    private readonly listener: Listener,
  ) {}

  update(maxBytes: number): void {
    this.maxBytes = maxBytes;
  }

  async runUntil(time: number): Promise<void> {
    const { engine, problem, listener, maxBytes } = this;
    this.shortestTurn = 2 * (time - Date.now());
    let isCutShort = false;
    const limits = (): ReturnType<Listener["limits"]> => {
      isCutShort ||= Date.now() > time;
      return listener.limits() ?? (isCutShort ? "time-limit" : undefined);
    };
    await supervise(engine, problem, { ...listener, limits, maxBytes, async pause() {} }).catch(listener.fail);
    this.isDone = !isCutShort;
  }

  async stop(): Promise<void> {}
}
