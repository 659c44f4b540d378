import { Heap } from "../../base/heap";
import type { SearchEnd } from "../../machine/search";
import { HashBits } from "../../store/hash-bits";
import { Region } from "../../store/memory";
import { ABSENT, StateList } from "../../store/state-list";
import { HUNTER_TABLE_BYTES, HUNTER_TURN_WORK, NOVELTY, NOVELTY_STYLES } from "../../store/tuning";
import type { Goals } from "../goals";
import { COMPLETE, OUT_OF_MEMORY, type Steps } from "../strategy";
import type { Attempt } from "./hunters";
import type { MeteredMachine } from "./metered-machine";
import { type Family, HASHES, Projections } from "./projections";
import { SamplingSearch } from "./sampling-search";

/** What the model's text tells a hunter. */
export interface Hints {
  readonly targets: readonly Target[];
  readonly families: readonly Family[];
}

/** One way to meet a goal, such as one assertion's failing. */
export interface Target {
  /** A `Status` bit. */
  readonly goal: number;
  readonly guide: () => Guide;
}

export interface Guide {
  /** A guess at how far a state is from the target. */
  readonly distance: (states: Int32Array, offset: number) => number;
  /** What guessing costs. */
  readonly work: number;
}

/** What the search keeps for each state in plain arrays, which no budget counts. */
const BYTES_PER_STATE = 48;
/** The words of a cell, which counts the states that have one value of one projection. */
enum Cell {
  Expanded,
  Waiting,
  Length,
}

/**
 * Best-first search by count-based novelty (after Rosa and Lipovetzky, 2024). It counts how often each value of some
 * random projections has been expanded, and prefers the state whose counts have the least product. So a state in which
 * something rare has happened is tried with all that can follow.
 * A guided search adds the distance to one of the targets.
 */
export class NoveltySearch extends SamplingSearch {
  private readonly meter: MeteredMachine;
  private readonly seen = new HashBits(HUNTER_TABLE_BYTES / 2, this.budget);
  private readonly cells = new Region(this.budget);
  private readonly cellShift = Math.clz32(Math.min(HUNTER_TABLE_BYTES / 2, this.budget.free / 4) / 8) + 1;
  private readonly projections: Projections;
  private readonly list = new StateList(this.words, this.budget);
  /** For each state in the list, the hash of each projection. */
  private readonly hashes = new Region(this.budget);
  private readonly parents: number[] = [];
  private readonly distances: number[] = [];
  private readonly open = new Heap();
  private readonly guide: Guide | undefined;
  private readonly greed: number;
  private readonly copies: number;
  private expansionsLeft: number;

  constructor(
    private readonly goals: Goals,
    { machine, budget, index, variant }: Attempt,
    kind: keyof typeof NOVELTY_STYLES,
    { targets, families }: Hints = { targets: [], families: [] },
  ) {
    super(machine, budget, variant);
    this.meter = machine;
    const styles = NOVELTY_STYLES[kind];
    const { usesFamilies, greed, copies } = styles[index % styles.length];
    const wanted = targets.filter(({ goal }) => greed > 0 && (goal & goals.missing) !== 0);
    this.guide = wanted[this.random(wanted.length)]?.guide();
    this.greed = greed;
    this.copies = copies;
    this.projections = new Projections(machine.fields, usesFamilies ? families : [], (limit) => this.random(limit));
    const round = 1 + Math.floor(index / styles.length);
    this.expansionsLeft = NOVELTY.expansions * (round & -round);
  }

  *run(): Steps<SearchEnd> {
    const { meter, list, open, goals, budget } = this;
    if (!this.cells.ensure(Cell.Length * 2 ** (32 - this.cellShift))) return OUT_OF_MEMORY;
    this.offer(ABSENT, meter.start());
    for (let end = 0; open.size > 0 && this.expansionsLeft-- > 0 && list.length * BYTES_PER_STATE < budget.free; ) {
      if (meter.work >= end) {
        yield;
        end = meter.work + HUNTER_TURN_WORK;
      }
      const id = this.takeBest();
      const count = this.expand(list.words, list.offsetOf(id));
      const found = meter.status[0] & goals.missing;
      if (found !== 0) {
        goals.shorten(meter, found, { states: list.pathTo(id, this.parents) }, this.states, budget);
        return COMPLETE;
      }
      this.offer(id, count);
    }
    return OUT_OF_MEMORY;
  }

  /** Costs only rise, so one need not be brought up to date before it comes first. */
  private takeBest(): number {
    const { open, cells } = this;
    for (; ; this.meter.work += NOVELTY.queueWork) {
      const bound = open.leastCost + NOVELTY.slack;
      const id = open.pop();
      const cost = this.costOf(id);
      if (cost > bound) {
        open.push(id, cost);
        continue;
      }
      for (let projection = 0; projection < NOVELTY.projections; projection++) {
        const cell = this.cellOf(id, projection);
        cells.words[cell + Cell.Expanded]++;
        cells.words[cell + Cell.Waiting]--;
      }
      return id;
    }
  }

  /** Queues the machine's successors, from a random one on, since the first of its kind is the one that is kept. */
  private offer(parent: number, count: number): void {
    const { meter, list, words, hashes, projections, guide } = this;
    const cells = this.cells.words;
    const first = this.random(count);
    const before = parent === ABSENT ? new Int32Array(words) : list.copyOf(parent);
    const whole = parent === ABSENT ? 0 : hashes.words[parent * HASHES + NOVELTY.projections];
    for (let rank = 0; rank < count; rank++) {
      const at = ((first + rank) % count) * words;
      const id = list.length;
      const counts = whole + projections.compare(before, meter.successors, at);
      if (!this.seen.add((counts + this.random(this.copies)) | 0)) {
        meter.work -= NOVELTY.savedWork;
        continue;
      }
      if (!hashes.extend((id + 1) * HASHES)) break;
      projections.update(hashes.words, parent * HASHES, id * HASHES);
      meter.work += NOVELTY.queueWork + (guide?.work ?? 0);
      const distance = guide ? guide.distance(meter.successors, at) : 0;
      let isWanted = parent === ABSENT || distance < this.distances[parent];
      for (let projection = 0; projection < NOVELTY.projections && !isWanted; projection++)
        isWanted = cells[this.cellOf(id, projection) + Cell.Waiting] < NOVELTY.waiting;
      if (!isWanted || list.add(meter.successors, at) !== id) continue;
      for (let projection = 0; projection < NOVELTY.projections; projection++)
        cells[this.cellOf(id, projection) + Cell.Waiting]++;
      this.parents.push(parent);
      this.distances.push(distance);
      this.open.push(id, this.costOf(id));
    }
    this.states = list.length;
  }

  private costOf(id: number): number {
    const cells = this.cells.words;
    let product = 1;
    for (let projection = 0; projection < NOVELTY.projections; projection++)
      product *= 1 + cells[this.cellOf(id, projection) + Cell.Expanded];
    return Math.log(product) / NOVELTY.projections + this.greed * this.distances[id];
  }

  private cellOf(id: number, projection: number): number {
    const hash = this.hashes.words[id * HASHES + projection];
    return Cell.Length * (Math.imul(hash + projection, 0x9e3779b1) >>> this.cellShift);
  }
}
