import { type Machine, Status } from "../machine/machine";
import type { Path, Search, SearchEnd, SearchSettings, SearchStatistics } from "../machine/search";
import { AnalysisSchedule } from "../search/scc/analysis-schedule";
import { ANALYSIS_BYTES_PER_NODE } from "../search/scc/components";
import { findExploredLasso } from "../search/scc/lasso";
import { RecordingSearch } from "../search/scc/recording-search";
import { shortenLasso } from "../search/shorten/shorten-lasso";
import { shortenPath } from "../search/shorten/shorten-path";
import { allowanceOf, type CycleOptions, createDepthFirst } from "./create-depth-first";
import type { DepthFirstSearch } from "./depth-first";
import { TeamSearch } from "./team-search";

/** Steps of a depth-first search between two looks at the clock, and the scout's head start. */
const BURST = 4096;
/** Breadth-first search starts from nothing, so it takes over at this share of `largeFrom`, just past a sample. */
const DEPTH_FIRST_SHARE = 1 / 20;
/** What the scout makes up for that, if the search outlasts its warm-up. */
const LATE_STEPS = 150_000;
/** The scout's share of the edges that the breadth-first search follows, and of its memory. */
const SCOUT_STEPS = 1 / 48;
const SCOUT_MEMORY = 1 / 8;
/** Shortening may visit this many states, and this share of those that the search stored. */
const BASE_EFFORT = 8192;
const EFFORT_SHARE = 1 / 16;
const SHORTENING_MEMORY = 1 / 8;

/**
 * Searches the product of a model and a claim for the claim's end, or for a fair cycle through an accepting state.
 * With fairness, a cycle that leaves the `MayCycle` states never counts.
 */
export function createCycleSearch(machine: Machine, options: CycleOptions, settings: SearchSettings): Search {
  return new CycleSearch(machine, options, settings);
}

/**
 * Depth-first search decides small spaces, and all that use a lossy store. A large or fair exact search goes
 * breadth-first, which batches and spreads over threads, and analyses the components of the graph that it records.
 * Depth-first search then goes on as a scout for violations that lie deep. A large lossy search starts again as a team.
 */
class CycleSearch implements Search {
  readonly findings = new Map<number, Path>();
  private depthFirst: DepthFirstSearch | undefined;
  private breadthFirst: RecordingSearch | undefined;
  private team: TeamSearch | undefined;
  /** The search whose figures count. */
  private leader: { statistics(): SearchStatistics };
  private readonly schedule = new AnalysisSchedule();
  private readonly createdAt = performance.now();
  private scoutSteps = 0;
  private end: SearchEnd | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly options: CycleOptions,
    private readonly settings: SearchSettings,
  ) {
    const { store, variant } = settings;
    const maxBytes = store === "exact" ? settings.maxBytes * SCOUT_MEMORY : settings.maxBytes;
    this.depthFirst = createDepthFirst(machine, options, store, allowanceOf(maxBytes, options.fairness), variant);
    this.leader = this.depthFirst;
    // The sample was searched depth-first, and stands in for the scout's head start.
    if (settings.isSampled) this.scoutSteps = BURST;
    if (store === "exact" && (settings.isSampled || options.fairness !== "none")) this.goBreadthFirst();
  }

  async advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined> {
    const until = performance.now() + milliseconds;
    while (!this.end) {
      const left = Math.max(0, until - performance.now());
      if (this.breadthFirst) await this.explore(this.breadthFirst, left, maxStates);
      else if (this.team) await this.hunt(this.team, left, maxStates);
      else if (this.depthFirst) this.descend(this.depthFirst, maxStates);
      if (performance.now() >= until || this.statistics().states >= maxStates) break;
    }
    return this.end;
  }

  statistics(): SearchStatistics {
    return this.leader.statistics();
  }

  close(): void {
    this.breadthFirst?.exploration.close();
    this.team?.close();
  }

  private descend(search: DepthFirstSearch, maxStates: number): void {
    const { store, workers, variant } = this.settings;
    const exact = store === "exact";
    // A shard of a swarm stays on one thread, since races would make it irreproducible.
    const teamFrom = workers > 1 && variant === 0 ? this.settings.largeFrom : Number.POSITIVE_INFINITY;
    const largeFrom = exact ? Math.ceil(this.settings.largeFrom * DEPTH_FIRST_SHARE) : teamFrom;
    const outcome = search.run(BURST, Math.min(maxStates, largeFrom));
    if (outcome?.kind === "violated") this.reportDeep(search, outcome.path);
    else if (outcome && !(exact && outcome.kind === "out-of-memory")) this.end = outcome;
    else if (outcome || search.statistics().states >= largeFrom) {
      if (exact) this.goBreadthFirst();
      else this.formTeam();
    }
  }

  private formTeam(): void {
    this.depthFirst = undefined;
    this.team = new TeamSearch(this.machine, this.options, this.settings);
    this.leader = this.team;
  }

  private async hunt(team: TeamSearch, milliseconds: number, maxStates: number): Promise<void> {
    const end = await team.advance(milliseconds, maxStates);
    const path = team.findings.get(Status.ClaimEnded);
    if (path) this.reportDeep(team, path);
    else this.end = end;
  }

  private goBreadthFirst(): void {
    const recording = { onlyMayCycle: true, movers: this.options.fairness !== "none" };
    const { machine, settings } = this;
    this.breadthFirst = new RecordingSearch(machine, Status.ClaimEnded, settings, recording, ANALYSIS_BYTES_PER_NODE);
    this.leader = this.breadthFirst;
  }

  private async explore(search: RecordingSearch, milliseconds: number, maxStates: number): Promise<void> {
    const scoutBytes = this.depthFirst?.statistics().bytes ?? 0;
    const end = await search.advance(milliseconds, Math.min(maxStates, this.schedule.nextSize), scoutBytes);
    const { states, transitions } = search.statistics();
    let path = search.exploration.findings.get(Status.ClaimEnded);
    // A thread that died may have left a row half written.
    if (!path && (end ? end.kind !== "thread-died" : this.schedule.isDue(states))) {
      path = findExploredLasso(this.machine, search.exploration, this.options.fairness);
    }
    const isFull = end?.kind === "out-of-memory";
    if (path) this.report(path);
    else if (this.depthFirst && (!end || isFull)) this.scout(this.depthFirst, transitions, isFull);
    this.end ??= end;
  }

  private scout(search: DepthFirstSearch, transitions: number, isLastChance: boolean): void {
    const isLate = isLastChance || performance.now() - this.createdAt > 2 * this.settings.warmUpMilliseconds;
    const owed = isLate ? LATE_STEPS + Math.ceil(transitions * SCOUT_STEPS) : BURST;
    const steps = owed - this.scoutSteps;
    this.scoutSteps += steps;
    const outcome = search.run(steps, Number.POSITIVE_INFINITY);
    if (outcome?.kind === "violated") this.reportDeep(search, outcome.path);
    else if (outcome) this.depthFirst = undefined;
  }

  private reportDeep(finder: DepthFirstSearch | TeamSearch, path: Path): void {
    const effort = BASE_EFFORT + Math.ceil(this.statistics().states * EFFORT_SHARE);
    if (finder.statistics().states > this.statistics().states) this.leader = finder;
    this.report(this.options.verdictOnly ? path : this.shortened(path, effort));
  }

  private shortened(path: Path, effort: number): Path {
    const { machine } = this;
    return path.cycleStart === undefined
      ? { states: shortenPath(machine, path.states, Status.ClaimEnded, effort) }
      : shortenLasso(machine, path, this.options.fairness, effort, this.settings.maxBytes * SHORTENING_MEMORY);
  }

  private report(path: Path): void {
    this.findings.set(Status.ClaimEnded, path);
    this.end = { kind: "complete" };
  }
}
