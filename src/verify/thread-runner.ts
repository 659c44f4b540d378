/** Runs an engine in a thread of its own, which suspends itself in `checkpoint` when its time or its memory is used up. */

import type { Engine, Problem, Supervisor } from "../engines/engine";
import { type EngineName, type Figures, unsearched, type Verification } from "../engines/result";
import { type Listener, type Runner, SHORTEST_TURN_MILLISECONDS } from "./runner";
import { supervise } from "./supervise";

/** A thread that passes its first message to `serveEngine`. */
export interface EngineThread {
  post(start: Start): void;
  onMessage(listener: (message: Message) => void): void;
  /** It threw, or ran out of memory. */
  onDeath(listener: (error: Error, isOutOfMemory: boolean) => void): void;
  terminate(): Promise<void>;
}

export interface Start {
  readonly engine: EngineName;
  readonly problem: Problem;
  readonly maxBytes: number;
  readonly control: BigInt64Array;
}

export type Message =
  | { readonly kind: "progress"; readonly checks: readonly string[]; readonly figures: Figures }
  | { readonly kind: "report"; readonly verification: Verification }
  | { readonly kind: "done" };

/** The elements of `control`. A flag for each check follows them, which is set once the check is not wanted. */
const Control = { Until: 0, GrantedBytes: 1, AskedBytes: 2, Checks: 3 } as const;
const PROGRESS_MILLISECONDS = 20;

function whole(value: number): bigint {
  return BigInt(Math.ceil(Math.min(value, Number.MAX_SAFE_INTEGER)));
}

export class ThreadRunner implements Runner {
  readonly isConcurrent = true;
  readonly shortestTurn = SHORTEST_TURN_MILLISECONDS;
  isDone = false;
  private readonly control: BigInt64Array;

  constructor(
    private readonly thread: EngineThread,
    private readonly start: Omit<Start, "control">,
    private readonly listener: Listener,
    onNews: () => void,
  ) {
    const { checks } = start.problem;
    this.control = new BigInt64Array(new SharedArrayBuffer(8 * (Control.Checks + checks.length)));
    thread.onMessage((message) => {
      if (this.isDone) return;
      try {
        if (message.kind === "progress") return listener.progress(message.checks, message.figures);
        if (message.kind === "report") listener.report(message.verification);
        else this.isDone = true;
      } catch (error) {
        listener.fail(error);
      }
      onNews();
    });
    thread.onDeath((error, isOutOfMemory) => {
      this.isDone = true;
      if (!isOutOfMemory) listener.fail(error);
      else listener.report({ results: checks.map(({ check }) => unsearched(check, "memory-limit")), warnings: [] });
      onNews();
    });
    thread.post({ ...start, control: this.control });
  }

  get bytes(): number {
    return Number(Atomics.load(this.control, Control.AskedBytes));
  }

  update(maxBytes: number): void {
    for (const [index, { check }] of this.start.problem.checks.entries()) {
      if (!this.listener.isWanted(check)) Atomics.store(this.control, Control.Checks + index, 1n);
    }
    this.signal(Control.GrantedBytes, maxBytes);
  }

  runUntil(time: number): void {
    this.signal(Control.Until, time);
  }

  stop(): Promise<void> {
    this.isDone = true;
    return this.thread.terminate();
  }

  private signal(element: number, value: number): void {
    Atomics.store(this.control, element, whole(value));
    Atomics.notify(this.control, element);
  }
}

/** The other end. `heapBytes` gives what the thread takes besides the engine's own structures. */
export async function serveEngine(
  engines: readonly Engine[],
  { engine: name, problem, maxBytes, control }: Start,
  post: (message: Message) => void,
  heapBytes: () => number,
  loadSolver?: Supervisor["loadSolver"],
): Promise<void> {
  const engine = engines.find((candidate) => candidate.name === name);
  if (!engine) throw new Error(`there is no engine '${name}'`);
  const flags = new Map(problem.checks.map(({ check }, index) => [check, Control.Checks + index]));
  const isWanted = (check: string): boolean => Atomics.load(control, flags.get(check) ?? Control.Checks) === 0n;
  let current: readonly string[] = [];
  const decided = new Set<string>();
  let engineBytes = 0;
  let progressDue = 0;

  function waitUntil(element: number, least: () => number): void {
    for (let seen = Atomics.load(control, element); seen < least(); seen = Atomics.load(control, element)) {
      Atomics.wait(control, element, seen);
    }
  }

  function claimMemory(): void {
    const bytes = engineBytes + heapBytes();
    Atomics.store(control, Control.AskedBytes, whole(bytes));
    waitUntil(Control.GrantedBytes, () => bytes);
  }

  const supervisor: Supervisor = {
    maxBytes,
    isWanted,
    loadSolver,
    limits() {
      claimMemory();
      waitUntil(Control.Until, Date.now);
      if (current.length === 0 || current.some((check) => isWanted(check) && !decided.has(check))) return undefined;
      // Its next checks may still be wanted.
      const isOvertaken = !current.every(isWanted);
      current = [];
      return isOvertaken ? "cancelled" : undefined;
    },
    report(verification) {
      for (const { check } of verification.results) decided.add(check);
      post({ kind: "report", verification });
    },
    progress(checks, figures) {
      const isGrowing = figures.bytes > engineBytes;
      [current, engineBytes] = [checks, figures.bytes];
      if (isGrowing || Date.now() >= progressDue) {
        post({ kind: "progress", checks, figures });
        progressDue = Date.now() + PROGRESS_MILLISECONDS;
      }
      if (isGrowing) claimMemory();
    },
    async pause() {},
  };
  await supervise(engine, problem, supervisor);
  post({ kind: "done" });
}
