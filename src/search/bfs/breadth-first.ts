import type { Machine } from "../../machine/machine";
import type { Sample, SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import { StateSequence } from "../../machine/state-sequence";
import { type Budget, sharedBytes } from "../../store/memory";
import type { StateStore } from "../../store/state-store";
import { StoreAllocator } from "../../store/store-allocator";
import { EAGER_QUEUE, MIN_SHARED_CHUNKS, REHASH_CHUNK, ROUND, SAMPLE_SIZE } from "../../store/tuning";
import { bitsOf, type Goals } from "../goals";
import { type Range, WorkerPool, workersNow } from "../parallel/pool";
import { COMPLETE, OUT_OF_MEMORY, type Steps, type Strategy, weightOf } from "../strategy";
import { Counter, EXPAND, Expander } from "./expander";
import { Levels } from "./levels";
import { GraphAllocator, type Recording } from "./recorder";

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * Level-synchronous breadth-first search over an exact store, on any number of threads. The store's ids are the
 * queue: a level is a range of them, which threads take in chunks.
 */
export class BreadthFirstSearch implements Strategy {
  readonly store: StateStore;
  readonly levels: Levels;
  protected readonly graphAllocator: GraphAllocator | undefined;
  private readonly allocator: StoreAllocator;
  private readonly expander: Expander;
  /** For each thread. */
  private readonly counters: Float64Array[];
  private readonly pool: WorkerPool;
  private readonly createdAt = performance.now();
  private isWarm = false;
  private startStatus = 0;
  /** Roughly, while threads are at work. */
  private expandedBelow = 0;
  private levelStart = 0;

  constructor(
    protected readonly machine: Machine,
    protected readonly goals: Goals,
    private readonly settings: SearchSettings,
    protected readonly budget: Budget,
    recording?: Recording,
  ) {
    const allocator = new StoreAllocator(machine.code.words, budget, settings.isSampled);
    const graph = recording && new GraphAllocator(machine, allocator.addColumn(32), budget, recording);
    const counters = Array.from(
      { length: settings.workers },
      () => new Float64Array(sharedBytes(budget.memory, 8 * Counter.Length)),
    );
    this.allocator = allocator;
    this.graphAllocator = graph;
    this.counters = counters;
    this.store = allocator.store;
    this.levels = new Levels(machine, this.store, budget);
    this.expander = new Expander(machine, this.store, graph?.recorder, counters[0], settings.workers);
    this.pool = new WorkerPool(this.expander, machine.code, settings, {
      describe: () => ({ kind: "breadth-first", store: allocator.share(), graph: graph?.share(), counters }),
      moves: () => budget.moves,
    });
  }

  get work(): number {
    return this.counters[0][Counter.Transitions];
  }

  get backlog(): number {
    return 1 - this.expandedBelow / Math.max(1, this.store.roots.idCount);
  }

  statistics(): SearchStatistics {
    return {
      states: this.store.roots.keyCount,
      queued: this.store.roots.idCount - Math.max(this.levelStart, this.expandedBelow),
      transitions: this.counters.reduce((sum, own) => sum + own[Counter.Transitions], 0),
      depth: Math.max(0, this.levels.count - 2),
      bytes: Math.ceil(this.budget.used - this.allocator.spareBytes - (this.graphAllocator?.spareBytes ?? 0)),
      statusSeen: this.counters.reduce((seen, own) => seen | own[Counter.StatusSeen], this.startStatus),
    };
  }

  /** Ids in golden-ratio steps, which no period in the states' order can fall in with. */
  sample(): Sample {
    const { store } = this;
    const expandedBelow = Math.max(this.levelStart, this.expandedBelow);
    const count = Math.min(expandedBelow, Math.ceil(SAMPLE_SIZE / weightOf(store.words)));
    const ids = Array.from({ length: count }, (_, at) => Math.floor(((at * GOLDEN_RATIO) % 1) * expandedBelow));
    const states = ids.filter((id) => !store.roots.isHole(id)).map((id) => store.copyOf(id));
    return { states, depth: Math.max(0, this.levels.count - 3) };
  }

  close(): void {
    this.pool.close();
  }

  *run(): Steps<SearchEnd> {
    const { levels, store, goals } = this;
    // Tests make small searches large, and their levels must be shared too.
    const chunkSize = Math.min(store.batchSize, Math.ceil((this.settings.largeFrom + 1) / 8));
    let fits = this.start();
    let pausedAt = 0;
    for (let from = 0, to = store.roots.idCount; from < to; from = to, to = store.roots.idCount) {
      this.levelStart = from;
      fits &&= levels.begin(to);
      if (!fits || goals.areSettled) break;
      // There may be millions of narrow levels, so they skip all that is done between chunks.
      const isDone = to - pausedAt <= chunkSize && this.expander.perform(EXPAND, from, to);
      if (isDone && !this.hasFindings) continue;
      if (isDone) this.reportFindings();
      else fits = yield* this.complete(EXPAND, { from, to }, chunkSize);
      pausedAt = to;
      if (goals.areSettled) break;
    }
    return fits || goals.areSettled ? COMPLETE : OUT_OF_MEMORY;
  }

  private start(): boolean {
    const { machine, goals } = this;
    const count = machine.start();
    this.startStatus = machine.status[0];
    const fits = this.levels.begin(0) && this.allocator.insert(machine.successors, 0, count);
    const states = new StateSequence(machine.code.words);
    for (const goal of bitsOf(this.startStatus & goals.improvable)) goals.settle(goal, { states });
    return fits && (this.graphAllocator?.makeRoom() ?? true);
  }

  /** Does a task on a range, with threads where that pays. False if it stopped short: no memory, or no goal left. */
  private *complete(task: number, whole: Range, chunkSize: number): Steps<boolean> {
    const left = [whole];
    for (let range = left.pop(); range; range = left.pop()) {
      const { from } = range;
      const isShared = range.to - from >= MIN_SHARED_CHUNKS * chunkSize && this.wantsThreads();
      const { workers } = this.settings;
      const to = Math.min(range.to, from + chunkSize * (isShared ? ROUND.batches * workers : 1));
      if (task === EXPAND) this.expandedBelow = from;
      if (to < range.to) left.push({ from: to, to: range.to });
      const sharedSize = Math.max(chunkSize, Math.ceil((to - from) / (ROUND.chunks * workers)));
      if (isShared) left.push(...(yield* this.pool.round(task, { from, to }, sharedSize, () => this.hasFindings)));
      const fits = isShared || this.expander.perform(task, from, to);
      if (!fits) left.push({ from, to });
      this.reportFindings();
      if (this.goals.areSettled || (!fits && !(yield* this.makeRoom()))) return false;
      yield;
    }
    return true;
  }

  private *makeRoom(): Steps<boolean> {
    const upkeep = this.allocator.makeRoom();
    for (;;) {
      const step = upkeep.next();
      if (step.done) return step.value && (this.graphAllocator?.makeRoom() ?? true);
      if (step.value) yield* this.complete(step.value.task, { from: 0, to: step.value.count }, REHASH_CHUNK);
      else yield;
    }
  }

  private get hasFindings(): boolean {
    return this.counters.some((own) => (own[Counter.StatusSeen] & this.goals.improvable) !== 0);
  }

  private reportFindings(): void {
    for (const own of this.counters) {
      for (const goal of bitsOf(own[Counter.StatusSeen] & this.goals.improvable)) {
        this.goals.settle(goal, { states: this.levels.pathTo(own[Counter.FirstWith + Math.log2(goal)]) });
      }
    }
  }

  private wantsThreads(): boolean {
    const { largeFrom, warmUpMilliseconds } = this.settings;
    const size = (this.store.roots.keyCount * weightOf(this.store.words)) / largeFrom;
    this.isWarm ||= size * this.backlog >= EAGER_QUEUE || performance.now() - this.createdAt >= warmUpMilliseconds;
    return this.isWarm && size >= 1 && workersNow(this.settings) > 1;
  }
}
