import type { Machine } from "../../machine/machine";
import type { SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import type { Budget } from "../../store/memory";
import type { StateStore } from "../../store/state-store";
import { StoreKeeper } from "../../store/store-keeper";
import { Crew, type Range } from "../parallel/crew";
import { chunkSizeFor, EXPAND, Expander, Tally } from "./expander";
import { type Exploration, headWordsOf, type RecordedGraph, type Recording } from "./graph";
import { GraphKeeper } from "./graph-keeper";
import { Levels } from "./levels";
import type { SafetyOrder } from "./orders";
import { fitsRelay, Relay } from "./relay";
import { COMPLETE, OUT_OF_MEMORY, SlicedSearch, type Steps, weightOf } from "./sliced-search";

const CHORE_CHUNK = 1 << 14;
/** A range of fewer chunks is not worth waking the workers for. */
const MIN_SHARED_CHUNKS = 3;
/** A search that is waning would probably end before its threads were optimised, so it waits this many warm-ups. */
const WANING_PATIENCE = 3;
/** As a multiple of `largeFrom`. */
const CLERK_TRANSITIONS = 20;

export function createExploration(
  machine: Machine,
  goals: number,
  settings: SearchSettings,
  budget: Budget,
  recording?: Recording,
): Exploration {
  return new BreadthFirstSearch(machine, goals, settings, budget, recording);
}

/** Level by level. The store's ids are the queue: a level is a range of them. */
class BreadthFirstSearch extends SlicedSearch implements Exploration {
  private readonly keeper: StoreKeeper;
  private readonly store: StateStore;
  private readonly graphKeeper: GraphKeeper | undefined;
  private readonly levels: Levels;
  private readonly expander: Expander;
  private readonly tallies: Float64Array[];
  private readonly createdAt = performance.now();
  private relay: Relay | undefined;
  private startStatus = 0;
  private initialCount = 0;

  constructor(
    private readonly machine: Machine,
    goals: number,
    private readonly settings: SearchSettings,
    private readonly budget: Budget,
    recording: Recording | undefined,
  ) {
    super(goals);
    this.keeper = new StoreKeeper(machine.code.words, budget);
    if (settings.isSampled) this.keeper.settle();
    this.store = this.keeper.store;
    this.graphKeeper = recording && new GraphKeeper(machine, this.keeper, budget, recording);
    this.levels = new Levels(machine, this.store, budget);
    this.tallies = [newTally()];
    this.expander = new Expander(machine, this.store, this.graphKeeper?.recorder, this.tallies[0], settings.workers);
  }

  statistics(): SearchStatistics {
    return {
      states: this.stateCount,
      transitions: this.tallies.reduce((sum, tally) => sum + tally[Tally.Transitions], 0),
      depth: Math.max(0, this.levels.count - 2),
      bytes: Math.ceil(this.budget.used - this.keeper.spareBytes - (this.graphKeeper?.spareBytes ?? 0)),
      statusSeen: this.tallies.reduce((seen, tally) => seen | tally[Tally.StatusSeen], this.startStatus),
    };
  }

  get isWaning(): boolean {
    return this.levels.isPastPeak && this.levels.forecast() < 2 * this.stateCount;
  }

  graph(): RecordedGraph {
    const memory = this.graphKeeper?.memory();
    const idLimit = this.store.roots.idCount;
    return {
      idLimit,
      initialCount: this.initialCount,
      rowOf: memory?.rowOf ?? new Int32Array(idLimit),
      rows: memory?.rows ?? new Int32Array(0),
      firstEdge: headWordsOf(this.machine),
      edgeWords: memory?.recording.movers ? 2 : 1,
    };
  }

  stateOf(id: number): Int32Array {
    return this.store.copyOf(id);
  }

  probe(id: number): Int32Array {
    const offset = this.store.load(id, 0);
    return this.machine.probe(this.store.loaded, offset);
  }

  pathTo(id: number): Int32Array[] {
    return this.levels.pathTo(id);
  }

  protected get stateCount(): number {
    return this.store.roots.keyCount;
  }

  protected *search(): Steps<SearchEnd> {
    const { levels, store } = this;
    const chunkSize = Math.min(chunkSizeFor(store), Math.ceil(this.settings.largeFrom / 8) || 400);
    if (!levels.begin(0) || !(yield* this.storeInitialStates())) return this.foundAll ? COMPLETE : OUT_OF_MEMORY;
    let pausedAt = 0;
    for (let from = 0, to = this.initialCount; from < to && !this.foundAll; from = to, to = store.roots.idCount) {
      if (!levels.begin(to)) return OUT_OF_MEMORY;
      // There may be millions of narrow levels, so they skip all that is done between chunks.
      const isDone = to - pausedAt <= chunkSize && this.expander.perform(EXPAND, from, to);
      if (isDone && (this.tallies[0][Tally.StatusSeen] & this.missing) === 0) continue;
      if (!isDone && !(yield* this.complete(EXPAND, { from, to }, chunkSize))) {
        return this.foundAll ? COMPLETE : OUT_OF_MEMORY;
      }
      this.reportFindings();
      pausedAt = to;
    }
    return COMPLETE;
  }

  private *storeInitialStates(): Steps<boolean> {
    const { machine, store } = this;
    const count = machine.start();
    this.startStatus = machine.status[0];
    this.report(this.startStatus, () => []);
    const states = machine.successors.slice(0, count * store.words);
    while (!store.insertAll(states, 0, count, new Int32Array(count))) {
      if (!(yield* this.makeRoom())) return false;
    }
    this.initialCount = store.roots.idCount;
    return true;
  }

  /** Does a task on a range, with the crew where that pays. False if it stopped short: no memory, or no goal left. */
  private *complete(task: number, whole: Range, chunkSize: number): Steps<boolean> {
    const left = [whole];
    for (let range = left.pop(); range; range = left.pop()) {
      const { from, to } = range;
      const crew = to - from >= MIN_SHARED_CHUNKS * chunkSize ? this.crewIfLarge() : undefined;
      const relay = crew && task === EXPAND && this.relay?.isWorthwhile && !this.store.isCompressed && this.relay;
      let fits = true;
      if (crew && !relay) left.push(...(yield* crew.round(task, range, chunkSize, this.shouldPause)));
      else {
        const end = Math.min(to, from + (relay ? relay.chunkSize : chunkSize));
        fits = relay ? yield* relay.expand(from, end) : this.expander.perform(task, from, end);
        if (!fits || end < to) left.push({ from: fits ? end : from, to });
      }
      this.reportFindings();
      if (this.foundAll || (!fits && !(yield* this.makeRoom()))) return false;
      yield;
    }
    return true;
  }

  private *makeRoom(): Steps<boolean> {
    const upkeep = this.keeper.makeRoom(this.levels.forecast());
    for (;;) {
      const step = upkeep.next();
      if (step.done) return step.value && (this.graphKeeper?.makeRoom() ?? true);
      if (step.value) yield* this.complete(step.value.chore, { from: 0, to: step.value.count }, CHORE_CHUNK);
      else yield;
    }
  }

  private reportFindings(): void {
    for (const tally of this.tallies) {
      if ((tally[Tally.StatusSeen] & this.missing) === 0) continue;
      this.report(tally[Tally.StatusSeen], (goal) => this.pathTo(tally[Tally.FirstWith + Math.log2(goal)]));
    }
  }

  private crewIfLarge(): Crew<SafetyOrder> | undefined {
    const { workers, largeFrom, warmUpMilliseconds, startThread, deadline } = this.settings;
    if (this.crew || workers < 2 || this.stateCount * weightOf(this.store.words) < largeFrom) return this.crew;
    const relays = workers === 2 && fitsRelay(this.machine);
    const { isWaning } = this;
    // A clerk has little code to optimise, so it pays as soon as there is much to file.
    const needsClerk = relays && !isWaning && this.tallies[0][Tally.Transitions] >= CLERK_TRANSITIONS * largeFrom;
    const patience = warmUpMilliseconds * (isWaning ? WANING_PATIENCE : 1);
    if (!needsClerk && performance.now() - this.createdAt < patience) return undefined;
    while (this.tallies.length < workers) this.tallies.push(newTally());
    if (relays) this.relay = new Relay(this.machine, this.expander, () => this.crew?.wake());
    this.crew = new Crew(this.expander, workers, startThread, {
      kind: "breadth-first",
      code: this.machine.code,
      deadline,
      store: this.keeper.share(),
      graph: this.graphKeeper?.share(),
      relay: this.relay?.ring,
      tallies: this.tallies,
    });
    return this.crew;
  }
}

function newTally(): Float64Array {
  return new Float64Array(new SharedArrayBuffer(8 * Tally.Length));
}
