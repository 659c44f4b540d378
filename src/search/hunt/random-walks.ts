import { initialStates } from "../../machine/queries";
import type { SearchEnd } from "../../machine/search";
import { StateSequence } from "../../machine/state-sequence";
import { HashBits } from "../../store/hash-bits";
import { Region } from "../../store/memory";
import { rowsOf } from "../../store/rows";
import { HUNTER_TABLE_BYTES, HUNTER_TURN_WORK, WALKS } from "../../store/tuning";
import type { Goals } from "../goals";
import { COMPLETE, OUT_OF_MEMORY, type Steps } from "../strategy";
import type { Attempt } from "./hunters";
import type { MeteredMachine } from "./metered-machine";
import { SamplingSearch } from "./sampling-search";

/**
 * Random walks from the start, each for as long as it meets new states. Uniform choices rarely fill a queue or put off
 * a crash, so each walk draws two biases of its own:
 *
 * - Processes move in an order of priority, which it changes at every step, or seldom (after Burckhardt and others,
 *   "A randomized scheduler with probabilistic guarantees of finding bugs", 2010).
 * - It shuns the steps that change a few fields (after Groce and others, "Swarm testing", 2012).
 */
export class RandomWalks extends SamplingSearch {
  private readonly rows = rowsOf(this.words);
  private readonly seen = new HashBits(HUNTER_TABLE_BYTES / 2, this.budget);
  private readonly path = new Region(this.budget);
  private readonly meter: MeteredMachine;
  private readonly shunned = new Int32Array(this.words);
  private walks = 0;
  /** Of this walk: its states, and how many old ones in a row it has met and may meet. */
  private length = 0;
  private stale = 0;
  private patience = 0;
  /** The seed of the priorities, and the steps that it lasts on average. */
  private priorities = 0;
  private period = 1;

  constructor(
    private readonly goals: Goals,
    { machine, budget, variant }: Attempt,
  ) {
    super(machine, budget, variant);
    this.meter = machine;
  }

  *run(): Steps<SearchEnd> {
    const { goals, path, words } = this;
    const starts = initialStates(this.machine);
    if (starts.length === 0 || !path.ensure(words)) return OUT_OF_MEMORY;
    this.begin(starts);
    while (!this.seen.isCrowded || this.stale === 0) {
      const found = this.takeTurn(starts);
      if (found !== 0) {
        const states = new StateSequence(words, path.words.slice(0, this.length * words));
        goals.shorten(this.meter, found, { states }, this.states, this.budget);
        return COMPLETE;
      }
      yield;
    }
    return OUT_OF_MEMORY;
  }

  /** Stops early at a state with missing goals, and returns those. */
  private takeTurn(starts: readonly Int32Array[]): number {
    const { meter, path, rows, words } = this;
    for (const end = meter.work + HUNTER_TURN_WORK; meter.work < end; ) {
      const at = (this.length - 1) * words;
      const count = this.expand(path.words, at);
      const found = meter.status[0] & this.goals.missing;
      if (found !== 0) return found;
      const isNew = this.seen.add(rows.hash(path.words, at, 0));
      this.states = this.seen.size;
      this.stale = isNew ? 0 : this.stale + 1;
      if (count > 0 && this.stale < this.patience && path.extend(at + 2 * words)) {
        rows.copy(meter.successors, this.choose(count, at) * words, path.words, at + words);
        this.depth = Math.max(this.depth, this.length++);
      } else this.begin(starts);
    }
    return 0;
  }

  private begin(starts: readonly Int32Array[]): void {
    const { shunned } = this;
    const { masks, words } = this.meter.fields;
    this.path.words.set(starts[this.random(starts.length)]);
    this.length = 1;
    this.stale = 0;
    // All runs may begin alike, for any number of steps. As with Luby's restarts, each length gets equal work.
    this.patience = WALKS.patience * (++this.walks & -this.walks);
    this.period = 1 << (this.random(2) * this.random(WALKS.periodBits));
    this.priorities = this.random(2 ** 30);
    shunned.fill(0);
    for (let left = this.random(2) * this.random(2 + masks.length * WALKS.shunnedShare); left > 0; left--) {
      const field = this.random(masks.length);
      shunned[words[field]] |= masks[field];
    }
  }

  private choose(count: number, at: number): number {
    if (this.stale > 0 || this.random(this.period) === 0) this.priorities = this.random(2 ** 30);
    let move = this.preferred(count, this.priorities);
    for (let tries = 1; tries < WALKS.tries && this.isShunned(move, at); tries++)
      move = this.preferred(count, this.random(2 ** 30));
    return move;
  }

  private isShunned(move: number, at: number): boolean {
    const { words, shunned } = this;
    const { successors } = this.meter;
    const path = this.path.words;
    let changes = 0;
    for (let word = 0; word < words; word++)
      changes |= (successors[move * words + word] ^ path[at + word]) & shunned[word];
    return changes !== 0;
  }
}
