import { Heap } from "../../base/heap";
import { Status } from "../../machine/machine";
import type { SearchEnd } from "../../machine/search";
import { avalanche } from "../../store/hash";
import { HashBits } from "../../store/hash-bits";
import { ABSENT, StateList } from "../../store/state-list";
import { BEST_FIRST, HUNTER_TABLE_BYTES, HUNTER_TURN_WORK } from "../../store/tuning";
import type { Goals } from "../goals";
import { COMPLETE, OUT_OF_MEMORY, type Steps } from "../strategy";
import type { Attempt } from "./hunters";
import { atomOf, type MeteredMachine } from "./metered-machine";
import { SamplingSearch } from "./sampling-search";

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

/** A state has a new atom, or else a new pair of atoms, or neither. */
enum Novelty {
  Atom,
  Pair,
  None,
}

/** What the search keeps for each state in plain arrays, which no budget counts. */
const BYTES_PER_STATE = 48;
/** More than any id, and few enough that three ranks fit in one number. */
const RANKS = 2 ** 24;

/**
 * Best-first width search (Lipovetzky and Geffner, 2017). It keeps only the states that show something new among those
 * as far from the target, and prefers the most novel and then the nearest. So it follows a good guess, and is not
 * trapped by a bad one.
 *
 * Each attempt heads for another target, or for none. A deadlock is taken to be near where there are few moves
 * (Edelkamp, Lluch-Lafuente and Leue, 2001).
 */
export class WidthSearch extends SamplingSearch {
  private readonly meter: MeteredMachine;
  private readonly known = new HashBits(HUNTER_TABLE_BYTES / 2, this.budget);
  private readonly list = new StateList(this.words, this.budget);
  private readonly parents: number[] = [];
  private readonly open = new Heap();
  private readonly atoms: Int32Array;
  private readonly target: Guide | "deadlock" | undefined;
  private readonly maxStates: number;

  constructor(
    private readonly goals: Goals,
    { machine, budget, index, variant }: Attempt,
    targets: readonly Target[],
  ) {
    super(machine, budget, variant);
    this.meter = machine;
    this.atoms = new Int32Array(machine.fields.masks.length);
    const wanted = targets.filter(({ goal }) => (goal & goals.missing) !== 0);
    const kinds = [
      ...(wanted.length > 0 ? [() => wanted[this.random(wanted.length)].guide()] : []),
      ...(goals.missing & Status.Deadlocked ? [() => "deadlock" as const] : []),
      () => undefined,
    ];
    this.target = kinds[index % kinds.length]();
    const round = 1 + Math.floor(index / kinds.length);
    this.maxStates = BEST_FIRST.states * (round & -round);
  }

  *run(): Steps<SearchEnd> {
    const { meter, list, open, goals, budget } = this;
    this.offer(ABSENT, meter.start());
    for (let end = 0; open.size > 0 && list.length < Math.min(this.maxStates, budget.free / BYTES_PER_STATE); ) {
      if (meter.work >= end) {
        yield;
        end = meter.work + HUNTER_TURN_WORK;
      }
      const id = open.pop();
      const count = this.expand(list.words, list.offsetOf(id));
      const found = meter.status[0] & goals.missing;
      if (found !== 0) {
        goals.shortenEach(found, { states: list.pathTo(id, this.parents) }, this.states, budget);
        return COMPLETE;
      }
      this.offer(id, count);
    }
    return OUT_OF_MEMORY;
  }

  /** Queues the machine's successors, from a random one on, since the first to show something gets the credit. */
  private offer(parent: number, count: number): void {
    const { meter, list, parents, words, target } = this;
    const first = this.random(count);
    for (let rank = 0; rank < count; rank++) {
      const at = ((first + rank) % count) * words;
      if (list.indexOf(meter.successors, at) !== ABSENT) continue;
      const distance = typeof target === "object" ? target.distance(meter.successors, at) : target ? count : 0;
      meter.work += typeof target === "object" ? target.work : 0;
      const novelty = parent === ABSENT ? Novelty.Atom : this.noveltyOf(at, parent, distance);
      if (novelty === Novelty.None) continue;
      const id = list.add(meter.successors, at);
      if (id === ABSENT) break;
      parents.push(parent);
      // Among equals the latest goes first.
      this.open.push(id, (novelty * RANKS + Math.min(distance, RANKS - 1)) * RANKS - id);
    }
    this.states = list.length;
  }

  /** It looks only at the atoms that the step has brought, and their pairs with all others. */
  private noveltyOf(at: number, parent: number, distance: number): Novelty {
    const { atoms, known, list } = this;
    const { words: wordOf, masks } = this.meter.fields;
    const states = this.meter.successors;
    const stored = list.words;
    const before = list.offsetOf(parent);
    const salt = avalanche(distance);
    let novelty = Novelty.None;
    for (let field = 0; field < atoms.length; field++)
      atoms[field] = atomOf(field, states[at + wordOf[field]] & masks[field]);
    let pairs = atoms.length;
    for (let field = 0; field < atoms.length; field++) {
      if (((states[at + wordOf[field]] ^ stored[before + wordOf[field]]) & masks[field]) === 0) continue;
      const atom = (atoms[field] + salt) | 0;
      if (known.add(atom)) novelty = Novelty.Atom;
      for (let other = 0; other < atoms.length; other++) {
        if (known.add((atom + atoms[other]) | 0) && novelty === Novelty.None) novelty = Novelty.Pair;
      }
      pairs += atoms.length;
    }
    this.meter.work += 1 + Math.floor(pairs / BEST_FIRST.pairsPerWork);
    return novelty;
  }
}
