import { unplacedDiagnostic } from "../base/diagnostic";
import { attempt, type LimitReason, type Limits } from "../base/limits";
import { DEFAULT_MAX_BYTES, type Engine, type Problem, type Prospect, type Supervisor } from "../engines/engine";
import { unsearched } from "../engines/result";
import type { VerifyOptions } from "./options";
import { type Listener, RestartingRunner, type Runner, SHORTEST_TURN_MILLISECONDS } from "./runner";
import type { Scoreboard } from "./scoreboard";
import { type RivalRecord, Shares } from "./shares";
import { supervise } from "./supervise";
import { ThreadRunner } from "./thread-runner";

const LONGEST_TURN_MILLISECONDS = 500;
/** Enough to start a thread and find out whether the engine suits the model. */
const FIRST_LOAN_BYTES = 48 * 2 ** 20;
/** The leader tries again if it ran out of memory while this much of it was lent. */
const TELLING_LOAN = 1 / 8;
const MILLISECONDS_BETWEEN_PAUSES = 50;
/** A leader that has not paused for this long makes way for a rival with a good prospect, and tries again after it. */
const STUCK_MILLISECONDS = 1500;

interface Rival extends RivalRecord {
  readonly engine: Engine;
  /** With the checks that it can take. */
  readonly problem: Problem;
  runner?: Runner;
  /** "evicted" has given its memory back, and starts again if the leader runs out. */
  status: "competing" | "evicted" | "done";
  /** When its turn ends, as `Date.now()` counts. */
  until: number;
  lentBytes: number;
}

/**
 * Runs engines side by side within one budget of time and memory, as an algorithm portfolio (Huberman, Lukose and
 * Hogg, 1997). The leader runs on this thread, and alone until a search of its proves large. From then on each of its
 * pauses hands out time and memory to the rivals. The scoreboard ends a check in all of them once one has decided it.
 */
export class Portfolio {
  private readonly rivals: Rival[] = [];
  private readonly maxBytes: number;
  private readonly workers: number;
  private lastPause = Date.now();
  private readonly shares = new Shares();
  private readonly leader = { bytes: 0, wasCramped: false };
  private wake: (() => void) | undefined;
  private failure: { readonly error: unknown } | undefined;

  constructor(
    private readonly problem: Problem,
    private readonly board: Scoreboard,
    private readonly limits: Limits,
    private readonly options: VerifyOptions,
  ) {
    this.maxBytes = options.maxBytes ?? DEFAULT_MAX_BYTES;
    this.workers = options.workers ?? 1;
  }

  /** Gives the engine all the time and memory. */
  async runAlone(engine: Engine): Promise<void> {
    const rival = this.enter(engine);
    await this.finish(rival, () => Infinity).finally(() => this.retire(rival, "done"));
    if (this.failure) throw this.failure.error;
  }

  async race(leader: Engine, others: readonly Engine[]): Promise<void> {
    let waiting = others;
    const admit = (isLong = true): void => {
      for (const engine of waiting.filter(({ prospect }) => isLong || !prospect)) {
        const prospect = this.prospectOf(engine);
        if (prospect !== "none") this.enter(engine, prospect);
      }
      waiting = waiting.filter(({ prospect }) => !isLong && prospect);
    };
    try {
      // One step with billions of successors, as of a wide `select` in an atomic sequence, never comes to a pause.
      let isStuck: boolean | undefined;
      const limits: Limits = () => {
        if (isStuck === undefined && waiting.length > 0 && Date.now() - this.lastPause > STUCK_MILLISECONDS) {
          isStuck = waiting.some((engine) => this.prospectOf(engine) === "good");
          this.leader.wasCramped ||= isStuck;
        }
        return this.limits() ?? (isStuck ? "memory-limit" : undefined);
      };
      await supervise(leader, this.problem, { ...this.supervisorOf(leader, admit), limits });
      this.leader.bytes = 0;
      const overtime = this.shares.overtime((this.options.deadline ?? Infinity) < Infinity);
      if (this.board.memoryBound(leader.name).length === 0) return;
      admit();
      if (this.rivals.length > 0) this.options.reclaimMemory?.();
      for (const rival of this.inTurn) {
        const before = rival.status === "competing" ? rival.time : 0;
        if (rival.status !== "done") await this.finish(rival, () => before + overtime(rival));
        await this.retire(rival, "done");
      }
      const checks = this.board.memoryBound(leader.name);
      const stop = this.stopReason();
      if (isStuck && stop) this.board.blame(leader.name, stop);
      if (!this.leader.wasCramped || checks.length === 0 || stop) return;
      await supervise(leader, { ...this.problem, checks }, this.supervisorOf(leader, admit));
    } finally {
      for (const rival of this.rivals) void this.retire(rival, "done");
      // The other engines' verdicts do not depend on it, so they are not thrown away.
      if (this.failure) this.board.warn(unplacedDiagnostic("", `this is a bug in Whorl: ${this.failure.error}`));
    }
  }

  private prospectOf(engine: Engine): Prospect | undefined {
    if (!engine.prospect) return undefined;
    if (this.maxBytes < (engine.leastBytes ?? 0)) return "none";
    const { problem, board } = this;
    const checks = problem.checks.filter((one) => board.isOpen(one.check) && !engine.obstacle(problem, one));
    const prospect = checks.length > 0 && attempt(this.limits, () => engine.prospect?.({ ...problem, checks }));
    if (typeof prospect !== "string") return "none";
    // Whoever turns the reductions off wants a count of the states, so the engines that give one go first.
    return prospect === "good" && !problem.reduce ? "slight" : prospect;
  }

  private enter(engine: Engine, prospect?: Prospect): Rival {
    const { problem, board } = this;
    const checks = problem.checks.filter((check) => {
      const obstacle = engine.obstacle(problem, check);
      if (obstacle === undefined) return true;
      board.report(engine.name, { results: [unsearched(check.check, "unsupported", [obstacle])], warnings: [] });
      return false;
    });
    const rival: Rival = {
      ...{ engine, problem: { ...problem, checks }, status: "competing", prospect },
      ...{ time: 0, until: 0, states: 0, lentBytes: 0 },
    };
    this.rivals.push(rival);
    return rival;
  }

  private supervisorOf(leader: Engine, admit: (isLong: boolean) => void): Supervisor {
    const { board, maxBytes } = this;
    return {
      ...this.listenerOf(leader),
      maxBytes,
      lentBytes: () => this.lentBytes,
      lentWorkers: () => this.rivals.filter(({ until }) => until > Date.now()).length,
      report: (verification) => {
        const isFull = verification.results.some(
          ({ verdict }) => verdict.kind === "inconclusive" && verdict.reason === "memory-limit",
        );
        this.leader.wasCramped ||= isFull && this.lentBytes > TELLING_LOAN * maxBytes;
        board.report(leader.name, verification);
      },
      progress: (checks, figures) => {
        this.leader.bytes = figures.bytes;
        this.shares.noteLeader(figures.states, board.progress(leader.name, checks, figures));
      },
      pause: async () => {
        if (Date.now() - this.lastPause < MILLISECONDS_BETWEEN_PAUSES) return;
        await this.nap(0);
        if (this.shares.isLarge) admit(this.shares.isLong);
        for (const rival of this.inTurn) await this.attend(rival);
        this.lastPause = Date.now();
      },
    };
  }

  private listenerOf({ name }: Engine): Omit<Listener, "fail"> {
    const { board, limits } = this;
    return {
      limits,
      isWanted: (check) => board.isOpen(check) || board.deciderOf(check) === name,
      report: (verification) => board.report(name, verification),
      progress: (checks, figures) => void board.progress(name, checks, figures),
    };
  }

  private get inTurn(): Rival[] {
    return this.rivals.toSorted((a, b) => this.shares.priority(a) - this.shares.priority(b));
  }

  private get lentBytes(): number {
    return this.rivals.reduce((sum, rival) => sum + rival.lentBytes, 0);
  }

  private hasWork({ problem, runner, status }: Rival): boolean {
    return status === "competing" && !runner?.isDone && problem.checks.some(({ check }) => this.board.isOpen(check));
  }

  /** Hands out what the rival is due while the leader runs. */
  private async attend(rival: Rival): Promise<void> {
    if (rival.status !== "competing") return;
    // Without a thread it had only what memory the leader left, so it may yet do better alone.
    if (!this.hasWork(rival)) return this.retire(rival, rival.runner?.isConcurrent === false ? "evicted" : "done");
    if (!rival.runner && this.dueTime(rival) < SHORTEST_TURN_MILLISECONDS) return;
    if (this.shares.isPlainlyLosing(rival) || !this.lend(rival)) return this.retire(rival, "evicted");
    const runner = this.runnerOf(rival);
    runner.update(Math.min(runner.isConcurrent ? rival.lentBytes : Infinity, this.freeFor(rival)));

    const now = Date.now();
    const left = Math.max(0, rival.until - now);
    const others = this.rivals.filter((other) => other !== rival && other.until > now).length;
    const longest = runner.isConcurrent ? LONGEST_TURN_MILLISECONDS : runner.shortestTurn;
    const turn = Math.min(this.dueTime(rival), longest - left);
    if (left + turn < runner.shortestTurn || turn <= 0 || others >= Math.max(1, this.workers - 1)) return;
    await this.give(rival, turn);
    if (runner.isConcurrent && this.workers > 1) return;
    while (Date.now() < rival.until && this.hasWork(rival) && !this.stopReason() && runner.bytes <= rival.lentBytes) {
      await this.nap(Math.min(rival.until - Date.now(), MILLISECONDS_BETWEEN_PAUSES));
    }
    this.shares.noteWait(Date.now() - now);
  }

  private dueTime(rival: Rival): number {
    const cores = rival.runner?.isConcurrent === false ? 1 : this.workers;
    const rivals = this.rivals.filter((one) => one === rival || one.runner).length;
    return this.shares.earned(rival, { cores, rivals, reduce: this.problem.reduce }) - rival.time;
  }

  private freeFor(rival: Rival): number {
    return this.maxBytes - this.leader.bytes - this.lentBytes + rival.lentBytes;
  }

  /**
   * Sets memory aside for the rival. One that keeps up gets all it asks for, as soon as the leader, which may then not
   * grow, has run out. One that does not must leave the leader room to double; false means that it cannot.
   */
  private lend(rival: Rival): boolean {
    const { runner } = rival;
    if (runner?.isConcurrent === false) return true;
    const asked = Math.max(FIRST_LOAN_BYTES, runner?.bytes ?? 0);
    const spare = this.freeFor(rival) - this.leader.bytes;
    if (asked > spare && !this.shares.keepsUp(rival)) return false;
    // With room to double, it need not wait for the next pause.
    rival.lentBytes = Math.max(asked, Math.min(2 * asked, spare));
    return true;
  }

  /** Lets the rival work by itself until it has had this much time in all. */
  private async finish(rival: Rival, total: () => number): Promise<void> {
    if (rival.status === "evicted") Object.assign(rival, { status: "competing", time: 0 });
    let reason: LimitReason | undefined;
    while (this.hasWork(rival)) {
      const turn = total() - rival.time;
      reason = this.limits() ?? (turn < 1 && Date.now() > rival.until ? "time-limit" : undefined);
      if (reason) break;
      const runner = this.runnerOf(rival);
      runner.update(runner.isConcurrent ? Infinity : this.maxBytes);
      if (turn >= 1) await this.give(rival, turn);
      if (!runner.isDone) await this.nap(MILLISECONDS_BETWEEN_PAUSES);
    }
    const results = reason ? rival.problem.checks.map(({ check }) => unsearched(check, reason)) : [];
    this.board.report(rival.engine.name, { results, warnings: [] });
  }

  private async give(rival: Rival, milliseconds: number): Promise<void> {
    rival.time += milliseconds;
    rival.until = Math.max(rival.until, Date.now()) + milliseconds;
    await rival.runner?.runUntil(rival.until);
    if (rival.runner?.isConcurrent === false) rival.until = 0;
  }

  private runnerOf(rival: Rival): Runner {
    if (rival.runner) return rival.runner;
    const { engine, problem } = rival;
    const { board, maxBytes } = this;
    const fail = (error: unknown): void => {
      this.failure ??= { error };
      void this.retire(rival, "done");
    };
    const listener: Listener = {
      ...this.listenerOf(engine),
      fail,
      progress(checks, figures) {
        rival.states = Math.max(rival.states, figures.states);
        board.progress(engine.name, checks, figures);
      },
    };
    const thread = this.options.startEngineThread?.();
    rival.runner = thread
      ? new ThreadRunner(thread, { engine: engine.name, problem, maxBytes }, listener, () => this.wake?.())
      : new RestartingRunner(engine, problem, listener);
    return rival.runner;
  }

  private async retire(rival: Rival, status: Rival["status"]): Promise<void> {
    const { runner } = rival;
    Object.assign(rival, { status, runner: undefined, until: 0 });
    await runner?.stop();
    rival.lentBytes = 0;
  }

  private stopReason(): LimitReason | undefined {
    const reason = this.limits();
    return reason === "memory-limit" ? undefined : reason;
  }

  /** Lets the event loop run for this long, or until a thread has news. */
  private nap(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
