import { checkpoint } from "../../../base/limits";
import { sameWords } from "../../../base/words";
import type { Machine } from "../../../machine/machine";
import type { Fairness } from "../../../machine/search";
import { findFairComponents } from "../../../search/graph/components";
import { Subgraph } from "../../../search/graph/subgraph";
import { type Budget, OutOfMemory, Region } from "../../../store/memory";
import { ABSENT, StateList } from "../../../store/state-list";

/** The set of no states: the specification cannot follow. */
export const NO_STATES = 0;

/** What is known of a list: 0 until it is computed, then its value plus one. */
const Memo = { Closure: 0, MayRest: 1, Size: 2 } as const;
/** Of a state. `Stamp` is the last closure that took it in. */
const Known = { Observation: 0, Stamp: 1, Size: 2 } as const;

/**
 * The subset construction over a specification, made as far as it is asked for. A set holds all the states in which
 * the specification can be after some observed behaviour. They look alike, and steps that change nothing observed
 * stay within the set. What is observed is the machine's probes.
 *
 * It throws `OutOfMemory` when the budget is spent. A set is a sorted list of (state, rest) cells, each stored once, so equal sets have equal numbers.
 */
export class Specification {
  private readonly explored: Subgraph;
  private readonly known: Region;
  private readonly observations: StateList;
  private readonly cells: StateList;
  private readonly memos: Region;
  /** Pairs of a set and an observation, and by the same index the set that follows. */
  private readonly steps: StateList;
  private readonly stepTargets: Region;
  private readonly scratch: Subgraph;
  private readonly pair = new Int32Array(2);
  private closures = 0;

  constructor(
    private readonly machine: Machine,
    private readonly fairness: Fairness,
    budget: Budget,
  ) {
    this.explored = new Subgraph(machine, "none", budget);
    this.known = new Region(budget);
    this.observations = new StateList(machine.code.probeCount, budget);
    this.cells = new StateList(2, budget);
    this.memos = new Region(budget);
    this.steps = new StateList(2, budget);
    this.stepTargets = new Region(budget);
    this.scratch = new Subgraph(machine, fairness, budget);
  }

  /** The set in which the specification starts, or `NO_STATES` if its initial values cannot be computed. */
  start(): number {
    return this.machine.start() === 0 ? NO_STATES : this.close([need(this.explored.add(this.machine.successors, 0))]);
  }

  /** As `start`, but `NO_STATES` too unless it starts with these observed values. */
  startWith(values: Int32Array): number {
    const set = this.start();
    return set !== NO_STATES && sameWords(values, 0, this.valuesOf(set), 0, values.length) ? set : NO_STATES;
  }

  /** The set after a step that leads to these observed values. */
  follow(set: number, values: Int32Array): number {
    const current = this.observations.offsetOf(this.observationOf(this.firstOf(set)));
    if (sameWords(values, 0, this.observations.words, current, values.length)) return set;
    const observation = need(this.observations.add(values, 0));
    const count = this.steps.length;
    const step = this.intern(this.steps, set, observation);
    if (step === count) {
      need(this.stepTargets.extend(count + 1));
      const target = this.close(this.successorsOf(set).filter((state) => this.observationOf(state) === observation));
      this.stepTargets.words[step] = target;
    }
    return this.stepTargets.words[step];
  }

  /** Whether some fair run from the set never changes what is observed. */
  mayRest(set: number): boolean {
    return this.memoized(set, Memo.MayRest, () => Number(this.findRest(set))) === 1;
  }

  valuesOf(set: number): Int32Array {
    return this.observations.copyOf(this.observationOf(this.firstOf(set)));
  }

  /** The other observed values to which one step can lead. */
  allowedAfter(set: number): Int32Array[] {
    const observations = new Set(this.successorsOf(set).map((state) => this.observationOf(state)));
    observations.delete(this.observationOf(this.firstOf(set)));
    return [...observations].map((observation) => this.observations.copyOf(observation));
  }

  private findRest(set: number): boolean {
    const { machine, scratch } = this;
    const { states } = this.explored;
    scratch.clear();
    for (const member of this.membersOf(set)) need(scratch.add(states.words, states.offsetOf(member)));
    for (let node = 0; node < scratch.states.length; node++) {
      const end = machine.expand(scratch.states.words, scratch.states.offsetOf(node), 0);
      if (end === 0) return true;
      need(scratch.record(node, end, false));
    }
    return findFairComponents(scratch.graph(), { fairness: this.fairness, accepting: false }) !== undefined;
  }

  /** The set of states that look alike, with all that unobserved steps lead to. */
  private close(seeds: readonly number[]): number {
    if (seeds.length === 0) return NO_STATES;
    const members = [...new Set(seeds)];
    return this.memoized(this.listOf(members), Memo.Closure, () => {
      const observation = this.observationOf(members[0]);
      const stamp = ++this.closures;
      for (const member of members) this.known.words[member * Known.Size + Known.Stamp] = stamp;
      for (let place = 0; place < members.length; place++) {
        for (const next of this.stepsFrom(members[place])) {
          const mark = next * Known.Size + Known.Stamp;
          if (this.observationOf(next) !== observation || this.known.words[mark] === stamp) continue;
          this.known.words[mark] = stamp;
          members.push(next);
        }
      }
      return this.listOf(members);
    });
  }

  private successorsOf(set: number): number[] {
    const successors: number[] = [];
    for (const member of this.membersOf(set)) for (const next of this.stepsFrom(member)) successors.push(next);
    return successors;
  }

  private stepsFrom(state: number): Int32Array {
    const { explored } = this;
    checkpoint();
    if (!explored.isRecorded(state)) need(explored.expand(state, true));
    return explored.edgesOf(state);
  }

  private observationOf(state: number): number {
    const place = state * Known.Size + Known.Observation;
    need(this.known.extend((state + 1) * Known.Size));
    if (this.known.words[place] === 0) {
      const { states } = this.explored;
      this.known.words[place] =
        1 + need(this.observations.add(this.machine.probe(states.words, states.offsetOf(state)), 0));
    }
    return this.known.words[place] - 1;
  }

  private listOf(members: readonly number[]): number {
    let list = NO_STATES;
    for (const member of Int32Array.from(members).sort()) list = 1 + this.intern(this.cells, member, list);
    return list;
  }

  private firstOf(list: number): number {
    return this.cells.words[this.cells.offsetOf(list - 1)];
  }

  private membersOf(list: number): number[] {
    const members: number[] = [];
    for (let rest = list; rest !== NO_STATES; rest = this.cells.words[this.cells.offsetOf(rest - 1) + 1]) {
      checkpoint();
      members.push(this.firstOf(rest));
    }
    return members;
  }

  private intern(pairs: StateList, first: number, second: number): number {
    checkpoint();
    this.pair[0] = first;
    this.pair[1] = second;
    return need(pairs.add(this.pair, 0));
  }

  private memoized(list: number, field: number, compute: () => number): number {
    const place = list * Memo.Size + field;
    need(this.memos.extend(place + 1));
    if (this.memos.words[place] === 0) {
      const value = compute();
      this.memos.words[place] = value + 1;
    }
    return this.memos.words[place] - 1;
  }
}

function need<Result extends number | boolean>(result: Result): Result {
  if (result === ABSENT || result === false) throw new OutOfMemory();
  return result;
}
