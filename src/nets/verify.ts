import { type Diagnostic, distinct } from "../base/diagnostic";
import { attempt, Interrupted, type LimitReason, type Limits, withGrace } from "../base/limits";
import { CENSUS_CHECK } from "../engines/check";
import { DEFAULT_MAX_BYTES } from "../engines/engine";
import { type CheckResult, NO_FIGURES, unsearched, type Verdict, type Verification } from "../engines/result";
import type { Model } from "../ir/model";
import { NET_CHECKS, type Net, nodesIn } from "../ir/net";
import { netOf } from "../ir/net-model";
import { confirmViolation } from "../trace/confirm/confirm";
import { checkNames } from "../verify/checks";
import { type EngineChoice, limitsOf, type VerifyOptions } from "../verify/options";
import { withAccount } from "./accounts";
import { countMarkings } from "./counting/count";
import { askEngines } from "./engines";
import { LocalMethods } from "./local-methods";
import { goalOf, type Question, questionOf } from "./questions";
import { type Reduction, reducedFor, unreduced } from "./reduce";
import { withoutRedundantPlaces } from "./redundancy";
import { completed } from "./walks";

/** The engines' time in the first round, which must pay for generating their code. */
const FIRST_MILLISECONDS = { least: 2000, perNode: 1 };
/** From round to round. Engines start afresh in each, which so costs at most a third more. */
const GROWTH = 4;
/** For each of the engines' milliseconds. The searches and the state equation then take about a third as long. */
const WORK_PER_MILLISECOND = 50_000;
/** Work is only an estimate, so they are also stopped at this part of the time. */
const LOCAL_SHARE = 0.4;
/** The searches of reduced nets share this part of the engines' time, and the solver gets it too. */
const SIDE_SHARE = 1 / 6;
/** Less than this would be over before a search had begun. */
const LEAST_MILLISECONDS = { reduced: 250, solver: 2000 };
/** Only luck decides a check on an unbounded net, so without a time limit it gets no more rounds than this. */
const UNBOUNDED_ROUNDS = 2;
/** No explicit search of so many markings could be complete. */
const TOO_MANY_TO_LIST = 1e9;
/** What the explicit engine lists, in markings times nodes. Its code costs as much as so many markings for each node. */
const LISTING = { perMillisecond: 300_000, setUp: 300 };
/**
 * A search beside the diagrams holds up their verdicts, so it takes at most a part of the time so far. The pause after it
 * lets their thread end, and it stops once they have a part of the memory.
 */
const BESIDE = { time: 1 / 8, leastMilliseconds: 125, mostMilliseconds: 2000, pause: 40, memory: 1 / 4 };
/** There the searches have all of a millisecond, and not a third. */
const BESIDE_WORK_PER_MILLISECOND = 3 * WORK_PER_MILLISECOND;
const MAX_LOCAL_BYTES = 2 ** 30;

/** One call of the engines. */
interface Turn {
  readonly milliseconds: number;
  readonly engine?: EngineChoice;
  readonly reduction?: Reduction;
  /** It has only some of the questions, or an engine that suits only some, so its failure says nothing. */
  readonly isAside?: boolean;
  /** Ends it early. */
  readonly givesWay?: () => boolean;
}

/**
 * Decides a net's checks in rounds of growing length. Each round simplifies the questions by the state equation, tries
 * them by short searches, and gives the engines what is left. Later rounds also try each question on a net that is
 * reduced for it, and each goal with the solver.
 */
export class NetVerifier {
  private readonly limits: Limits;
  private readonly confirmingLimits: Limits;
  private readonly started = performance.now();
  private readonly open = new Map<string, Question>();
  private readonly decided = new Map<string, CheckResult>();
  /** What the engines last said of the checks that they did not decide on the whole net. */
  private readonly failures = new Map<string, CheckResult>();
  private readonly hopeless = new Set<string>();
  private readonly warnings: Diagnostic[] = [];
  private hasFailedFast = false;
  /** As many as the diagrams have found in their latest turn. */
  private leastMarkings = 0;
  private engineBytes = 0;
  /** When an engine last found one. */
  private lastViolation = 0;
  /** The net without its redundant places. */
  private lean: Reduction | undefined;
  private readonly local: LocalMethods;
  /** False if the user has asked for one particular search. */
  private readonly isFree: boolean;

  constructor(
    private readonly model: Model,
    private readonly net: Net,
    private readonly checks: readonly string[],
    private readonly options: VerifyOptions,
  ) {
    const { engine, reduce = true, store = "exact", shard, maxBytes = DEFAULT_MAX_BYTES } = options;
    this.limits = limitsOf(options);
    this.confirmingLimits = withGrace(this.limits);
    this.isFree = engine === "auto" && reduce && store === "exact" && !shard;
    this.local = new LocalMethods(net, Math.min(maxBytes / 2, MAX_LOCAL_BYTES));
    for (const check of checks) if (check !== "bounded") this.open.set(check, questionOf(model, net, check));
    if (this.local.bounds.every(Number.isFinite)) this.settle("bounded", { kind: "holds" });
  }

  async verify(): Promise<Verification> {
    const { deadline = Infinity } = this.options;
    const first = Math.max(FIRST_MILLISECONDS.least, FIRST_MILLISECONDS.perNode * nodesIn(this.net));
    for (let round = 0; this.isWorthGoingOn(round); round++) {
      const [planned, left] = [first * GROWTH ** round, Math.max(0, deadline - Date.now())];
      // A further round that was cut short would be wasted.
      const isLast = round > 0 && left < GROWTH * planned;
      const milliseconds = isLast ? left : Math.min(planned, left / 2);
      const work = WORK_PER_MILLISECOND * milliseconds;
      if (!this.decided.has("bounded")) this.run(() => this.pump(work / 4));
      if (!this.isFree) {
        await this.askAll({ milliseconds: isLast || this.isBounded ? Infinity : milliseconds });
        continue;
      }
      // The explicit engine finds the shortest runs.
      if (round === 0 && this.run(() => this.local.search.isSmall())) await this.askAll({ milliseconds: Infinity });
      if (round > 0) {
        await this.askReduced(SIDE_SHARE * milliseconds);
        await this.askSolver(Math.max(SIDE_SHARE * milliseconds, LEAST_MILLISECONDS.solver));
      }
      await this.searchLocally(work, Date.now() + LOCAL_SHARE * milliseconds);
      await this.askEnginesInTurn(isLast ? deadline - Date.now() : milliseconds, isLast);
    }
    return {
      results: this.checks.map((check) => this.resultOf(check)),
      warnings: distinct(this.warnings),
    };
  }

  private get isBounded(): boolean {
    return this.decided.get("bounded")?.verdict.kind === "holds";
  }

  private get isUnbounded(): boolean {
    return this.decided.get("bounded")?.verdict.kind === "violated";
  }

  private get isOver(): boolean {
    return this.hasFailedFast || this.limits() !== undefined;
  }

  private isWorthGoingOn(round: number): boolean {
    if (
      this.isOver ||
      (this.isUnbounded && round >= UNBOUNDED_ROUNDS && (this.options.deadline ?? Infinity) === Infinity)
    )
      return false;
    return this.checks.some((check) => !this.decided.has(check) && !this.hopeless.has(check));
  }

  private resultOf(check: string): CheckResult {
    const [decided, failure] = [this.decided.get(check), this.failures.get(check)];
    if (decided) return decided;
    if (failure && this.hopeless.has(check) && !this.isUnbounded) return failure;
    const reason = this.hasFailedFast ? "skipped" : this.isUnbounded ? "unbounded" : (this.limits() ?? "time-limit");
    return { ...(failure ?? unsearched(check, reason)), verdict: { kind: "inconclusive", reason } };
  }

  private run<Result>(work: () => Result, until = Infinity): Result | undefined {
    const limits: Limits = () => (Date.now() > until ? "time-limit" : this.limits());
    const result = this.isOver ? undefined : attempt(limits, work);
    return result instanceof Interrupted ? undefined : result;
  }

  private pump(work: number): void {
    const found = this.local.search.pump(work);
    if (found)
      this.settle(
        "bounded",
        found === "none" ? { kind: "holds" } : { kind: "violated", run: found },
        this.local.search.markings.count,
      );
  }

  private async searchLocally(work: number, end: number): Promise<void> {
    const share = work / Math.max(1, this.open.size);
    let waiting = this.open.size;
    for (const question of this.open.values()) {
      this.tryLocally(question, share, Date.now() + (end - Date.now()) / Math.max(1, waiting-- / 2));
      await sleep(0);
    }
  }

  /** While the diagrams work on a thread of their own. */
  private async searchBeside(turn: Promise<void>): Promise<void> {
    const { workers = 1, startEngineThread, maxBytes = DEFAULT_MAX_BYTES } = this.options;
    let isOn = workers > 1 && startEngineThread !== undefined;
    const ended = turn.finally(() => (isOn = false));
    const goesOn = (): boolean => isOn && !this.isOver && this.engineBytes < BESIDE.memory * maxBytes;
    try {
      while (goesOn() && this.open.size > 0) {
        for (const check of this.open.keys()) {
          await Promise.race([ended, sleep(BESIDE.pause)]);
          const question = this.open.get(check);
          const milliseconds = Math.min(BESIDE.time * (performance.now() - this.started), BESIDE.mostMilliseconds);
          if (!goesOn()) break;
          if (question && milliseconds >= BESIDE.leastMilliseconds)
            this.tryLocally(question, BESIDE_WORK_PER_MILLISECOND * milliseconds, Date.now() + milliseconds);
        }
      }
    } finally {
      this.local.search.markings.release();
      await ended;
    }
  }

  private tryLocally(question: Question, work: number, until: number): void {
    const { local } = this;
    const { check } = question;
    const refutation = this.run(() => local.refute(question, work / 2), until);
    if (refutation) {
      this.settle(check, refutation);
      return;
    }
    const simplified = this.run(() => local.simplify(question, work / 2), until) ?? question;
    this.open.set(check, simplified);
    const left = until - Date.now();
    const reduction = this.run(() => local.reductionFor(simplified, this.isBounded));
    const found = this.run(() => local.decide(simplified, reduction, work), Date.now() + left);
    if (found) this.settle(check, ...found);
  }

  /** Diagrams suit most nets, and the short searches have done what the explicit engine's hunt would. */
  private async askEnginesInTurn(milliseconds: number, isLast: boolean): Promise<void> {
    const share = isLast ? milliseconds / 2 : milliseconds;
    const reduction = this.run(() => this.reductionForAll());
    const nodes = nodesIn(reduction?.net ?? this.net);
    [this.leastMarkings, this.engineBytes] = [0, 0];
    const canBeListed = (): boolean =>
      (this.leastMarkings + LISTING.setUp * nodes) * nodes < LISTING.perMillisecond * share;
    const began = Date.now();
    const givesWay = (): boolean => {
      // They would have to start afresh, so each verdict earns them another turn.
      const end = Math.max(began, this.lastViolation) + share;
      return this.checks.every((check) => this.decided.has(check)) || (Date.now() > end && (!isLast || canBeListed()));
    };
    await this.searchBeside(this.askAll({ reduction, milliseconds: Infinity, engine: "symbolic", givesWay }));
    if (canBeListed()) await this.askAll({ reduction, milliseconds: isLast ? Infinity : share });
  }

  private reductionForAll(): Reduction | undefined {
    const { hopeful } = this;
    if (hopeful.length === 0 || !this.isBounded) return undefined;
    const own = reducedFor(this.net, hopeful, true);
    if (own) return withoutRedundantPlaces(own);
    this.lean ??= withoutRedundantPlaces(unreduced(this.net));
    return this.lean;
  }

  /** A search for one goal at a time also has the smallest stubborn sets. */
  private async askReduced(milliseconds: number): Promise<void> {
    const jobs = [...this.open.values()].flatMap((question) => {
      const isGoal = goalOf(question) !== undefined;
      const reduction = this.run(() => this.local.reductionFor(question, this.isBounded));
      const isSmaller = this.local.isMuchSmaller(reduction);
      return isSmaller || isGoal ? ({ question, reduction, engine: isGoal ? "auto" : "symbolic" } as const) : [];
    });
    const each = Math.max(milliseconds / jobs.length, LEAST_MILLISECONDS.reduced);
    for (const { question, ...job } of jobs) await this.ask([question], { ...job, milliseconds: each, isAside: true });
  }

  /** It splits cases far better than `StateEquation`, and knows traps, but takes half a second to start. */
  private async askSolver(milliseconds: number): Promise<void> {
    const goals = [...this.open.values()].filter(goalOf);
    if (this.local.bounds.every(Number.isFinite)) await this.ask(goals, { milliseconds, engine: "smt", isAside: true });
  }

  private get hopeful(): Question[] {
    return [...this.open.values()].filter(({ check }) => !this.hopeless.has(check));
  }

  private askAll(turn: Turn): Promise<void> {
    return this.ask(this.hopeful, turn);
  }

  private async ask(questions: readonly Question[], turn: Turn): Promise<void> {
    const { model, net, options } = this;
    const { bounds } = this.local;
    const { milliseconds, engine = options.engine, reduction = unreduced(net), isAside, givesWay } = turn;
    const asksBounded =
      !isAside && !this.decided.has("bounded") && !this.hopeless.has("bounded") && this.checks.includes("bounded");
    if (this.isOver || (questions.length === 0 && !asksBounded)) return;
    this.local.search.markings.release();
    const limits = (): LimitReason | undefined =>
      this.hasFailedFast ? "cancelled" : givesWay?.() ? "time-limit" : options.limits?.();
    const engineOptions: VerifyOptions = {
      ...{ ...options, engine, limits, deadline: Math.min(options.deadline ?? Infinity, Date.now() + milliseconds) },
      onViolation: (result) => {
        this.enter(result);
        this.lastViolation = Date.now();
      },
      onProgress: (progress) => {
        if (progress.engine === "symbolic") this.leastMarkings = Math.max(this.leastMarkings, progress.states);
        this.engineBytes = progress.bytes;
        options.onProgress?.(progress);
      },
    };
    const found = await this.run(() =>
      askEngines({ model, net, bounds, reduction, questions, asksBounded }, engineOptions),
    )?.catch(unlessInterrupted);
    for (const result of found?.results ?? []) {
      const { check, verdict } = result;
      if (verdict.kind !== "inconclusive") this.enter(result);
      else if (!isAside) {
        if (result.states >= (this.failures.get(check)?.states ?? 0) || !this.isOver) this.failures.set(check, result);
        this.leastMarkings = Math.max(this.leastMarkings, engine === "symbolic" ? result.states : 0);
        const isCutShort = this.isOver || ((milliseconds < Infinity || givesWay) && verdict.reason === "time-limit");
        if (!isCutShort && (engine === options.engine || this.leastMarkings > TOO_MANY_TO_LIST))
          this.hopeless.add(check);
      }
    }
    this.warnings.push(...(found?.warnings ?? []));
    options.reclaimMemory?.();
  }

  /** Without states, it rests on the structure alone. */
  private settle(check: string, verdict: Verdict, states = 0): void {
    this.enter({
      ...NO_FIGURES,
      check,
      verdict,
      engine: states > 0 ? "explicit" : "structural",
      states,
      seconds: (performance.now() - this.started) / 1000,
      notes: [],
    });
  }

  /** A violation counts once its run has been executed on the original net. */
  private enter(result: CheckResult): void {
    const { check, verdict } = result;
    const earlier = this.decided.get(check);
    if (earlier) {
      this.decided.set(check, { ...result, verdict: earlier.verdict });
      return;
    }
    const confirmed = attempt(this.confirmingLimits, () => this.confirmed(check, verdict));
    if (!confirmed || confirmed instanceof Interrupted) return;
    const final = { ...result, verdict: withAccount(this.model, check, confirmed) };
    this.decided.set(check, final);
    this.open.delete(check);
    this.local.forget(check);
    if (verdict.kind !== "violated" || !this.checks.includes(check)) return;
    this.hasFailedFast = this.options.failFast === true;
    this.options.onViolation?.(final);
  }

  /** A run that refutes a simplified formula may show that of the original only when it goes on for ever. */
  private confirmed(check: string, verdict: Verdict): Verdict | undefined {
    if (verdict.kind !== "violated") return verdict;
    const { run } = verdict;
    const confirmation = confirmViolation(this.model, check, "none", run);
    if (confirmation.kind !== "rejected") return verdict;
    if (run.cycleStart !== undefined || NET_CHECKS.includes(check))
      throw new Error(`the counterexample to ${check} is wrong: ${confirmation.reason}`);
    const lasso = completed(this.net, run);
    return lasso && this.confirmed(check, { ...verdict, run: lasso });
  }
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function unlessInterrupted(error: unknown): undefined {
  if (!(error instanceof Interrupted)) throw error;
}

/** Gives each check of a net its own verdict. */
export async function verifyNet(model: Model, options: VerifyOptions = {}): Promise<Verification> {
  const { checks = checkNames(model) } = options;
  if (checks.includes(CENSUS_CHECK)) return countMarkings(model, options);
  const verifier = attempt(withGrace(limitsOf(options)), () => new NetVerifier(model, netOf(model), checks, options));
  if (!(verifier instanceof Interrupted)) return verifier.verify();
  return { results: checks.map((check) => unsearched(check, verifier.reason)), warnings: [] };
}
