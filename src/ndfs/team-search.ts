import { type Machine, Status } from "../machine/machine";
import type { SearchEnd, SearchSettings, SearchStatistics } from "../machine/search";
import { Crew } from "../search/parallel/crew";
import { COMPLETE, OUT_OF_MEMORY, SlicedSearch, type Steps, weightOf } from "../search/safety/sliced-search";
import { bitstateShares } from "../store/create-visited-set";
import { LossySet } from "../store/lossy-set";
import { Budget, Region } from "../store/memory";
import { allowanceOf, type CycleOptions } from "./create-depth-first";
import { Figure, Hunter, type HuntOrder, Phase, type Post, pathIn } from "./hunter";
import type { Order } from "./orders";

/** Steps in a turn, and turns for each thread in a round. */
const STEPS = 1 << 10;
const MIN_STEPS = 1 << 5;
const TURNS = 16;
/** Shares of the memory, for all threads together: the states that they hold open, and a compact search's stacks. */
const OPEN_SHARE = 1 / 16;
const COMPACT_STACK_SHARE = 1 / 3;

/** A cycle search in which every thread goes depth-first by itself, and all share one lossy table. */
export class TeamSearch extends SlicedSearch<Order> {
  private readonly visited: LossySet;
  private readonly order: HuntOrder;
  private entries = 0;

  constructor(
    private readonly machine: Machine,
    options: CycleOptions,
    private readonly settings: SearchSettings,
  ) {
    super(Status.ClaimEnded);
    const { store, maxBytes, workers } = settings;
    const openBytes = maxBytes * OPEN_SHARE;
    const { bytes, windowBytes } = allowanceOf(maxBytes, options.fairness);
    const rest = bytes - openBytes;
    const { bitBytes, stackBytes } =
      store === "bitstate" ? bitstateShares(rest) : { bitBytes: undefined, stackBytes: rest * COMPACT_STACK_SHARE };
    this.visited = new LossySet(machine.code.words, new Budget(bitBytes ?? rest - stackBytes), 0, bitBytes);
    this.order = {
      kind: "cycles",
      options,
      table: this.visited.share(),
      allowance: { bytes: stackBytes / workers, windowBytes: windowBytes / workers },
      openBytes: openBytes / workers,
      posts: Array.from({ length: workers }, () => ({
        figures: new Float64Array(new SharedArrayBuffer(8 * Figure.Length)),
        // Only reserved, until there is a path.
        path: new Region(new Budget(Math.max(4, stackBytes + windowBytes))).share(),
      })),
    };
  }

  statistics(): SearchStatistics {
    return {
      states: this.stateCount,
      transitions: this.sum(Figure.Transitions),
      depth: Math.max(...this.read(Figure.Depth)),
      bytes: this.visited.bytes + this.sum(Figure.Bytes),
      statusSeen: this.read(Figure.StatusSeen).reduce((seen, status) => seen | status),
    };
  }

  /** Several threads may hold the same state open. */
  protected get stateCount(): number {
    return this.visited.count + Math.max(...this.read(Figure.Open));
  }

  protected *search(): Steps<SearchEnd> {
    const { machine, order, visited } = this;
    const { workers, startThread, deadline } = this.settings;
    const hunter = new Hunter(machine, order, 0);
    const crew = new Crew<Order>(hunter, workers, startThread, { ...order, code: machine.code, deadline });
    this.crew = crew;
    const turns = TURNS * workers;
    const wanted = Math.max(MIN_STEPS, Math.floor(STEPS / weightOf(machine.code.words)));
    do {
      // A step puts at most one entry in the table.
      const steps = Math.floor(visited.roomFor(turns * wanted) / turns);
      if (steps === 0) return OUT_OF_MEMORY;
      yield* crew.round(steps, { from: 0, to: turns }, 1, () => false);
      const entries = this.sum(Figure.Entries);
      visited.countAdded(this.sum(Figure.States) - visited.count, entries - this.entries);
      this.entries = entries;
      const end = this.takeNews();
      if (end) return end;
      yield;
    } while (this.postIn(Phase.Searching));
    if (this.postIn(Phase.OutOfMemory)) return OUT_OF_MEMORY;
    return { kind: "lossy", coverage: visited.coverage(this.sum(Figure.Transitions)) };
  }

  private takeNews(): SearchEnd | undefined {
    const { machine } = this;
    const finder = this.postIn(Phase.Violated);
    if (finder) {
      this.findings.set(Status.ClaimEnded, pathIn(finder, machine.code.words));
      return COMPLETE;
    }
    return undefined;
  }

  private postIn(phase: number): Post | undefined {
    return this.order.posts.find(({ figures }) => figures[Figure.Phase] === phase);
  }

  private read(figure: number): number[] {
    return this.order.posts.map(({ figures }) => figures[figure]);
  }

  private sum(figure: number): number {
    return this.read(figure).reduce((sum, value) => sum + value);
  }
}
