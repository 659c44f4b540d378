import { MAX_PROCESSES } from "../../ir/model";
import type { Context } from "../codegen/context";
import type { Actor, Move, Offers, StepState } from "./types";

/** What is kept of each move besides its state. */
const Fact = { Control: 0, Actor: 1, Partner: 2, Channel: 3, FailureSite: 4, FailureValue: 5 } as const;
const FACTS = 6;
const NOBODY = -1;

/** Below this length a loop is quicker than a call of `set`. */
const SHORT_STATE = 16;

export function copyState(from: Int32Array, to: Int32Array): void {
  if (from.length >= SHORT_STATE) to.set(from);
  else for (let word = 0; word < from.length; word++) to[word] = from[word];
}

/** Collects what generated code reports, without allocating: most moves are never taken. */
export class OfferBuffer implements Offers {
  count = 0;
  processCount = 0;
  exclusive = false;
  private lastPid = NOBODY;
  private readonly firsts = new Int32Array(MAX_PROCESSES + 1);
  /** By the number that generated code gives an actor, which counts from 1. */
  private readonly pids: Int32Array;
  readonly actors: readonly Actor[];
  private readonly states: Int32Array[] = [];
  private readonly values: (readonly number[])[] = [];
  private records = new Int32Array(4 * FACTS);

  /** `state` is the array on which the generated code works. */
  constructor(
    private readonly context: Context,
    private readonly state: Int32Array,
    private readonly generation: number,
  ) {
    this.actors = context.actors.items.map(({ process: { pid, type }, transition }) => ({ pid, type, transition }));
    this.pids = Int32Array.from([NOBODY, ...this.actors.map(({ pid }) => pid)]);
  }

  readonly report = (
    control: number,
    actor: number,
    partner: number,
    channel: number,
    values: readonly number[],
    site: number,
    value: number,
  ): void => {
    const at = this.count * FACTS;
    if (at === this.records.length) this.grow();
    const { records, state } = this;
    records[at + Fact.Control] = control;
    records[at + Fact.Actor] = actor;
    records[at + Fact.Partner] = partner;
    records[at + Fact.Channel] = channel;
    records[at + Fact.FailureSite] = site;
    records[at + Fact.FailureValue] = value;
    if (this.count === this.states.length) this.states.push(new Int32Array(state.length));
    copyState(state, this.states[this.count]);
    if (this.pids[actor] !== this.lastPid) {
      this.lastPid = this.pids[actor];
      this.firsts[this.processCount++] = this.count;
    }
    this.values[this.count++] = values;
  };

  clear(): void {
    this.count = 0;
    this.processCount = 0;
    this.lastPid = NOBODY;
  }

  firstOf(process: number): number {
    return process < this.processCount ? this.firsts[process] : this.count;
  }

  actor(index: number): Actor {
    return this.actors[this.fact(index, Fact.Actor) - 1];
  }

  partner(index: number): Actor | undefined {
    const partner = this.fact(index, Fact.Partner);
    return partner === 0 ? undefined : this.actors[partner - 1];
  }

  failure(index: number): Move["failure"] {
    const site = this.fact(index, Fact.FailureSite);
    return site === 0 ? undefined : this.context.failures.at(site)(this.fact(index, Fact.FailureValue));
  }

  next(index: number): StepState {
    return { words: this.states[index].slice(), control: this.fact(index, Fact.Control), generation: this.generation };
  }

  move(index: number): Move {
    const { pid, type, transition } = this.actor(index);
    const failure = this.failure(index);
    const next = failure?.kind === "run-time error" ? undefined : this.next(index);
    const channel = this.fact(index, Fact.Channel);
    return { pid, type, transition, partner: this.partner(index), values: this.values[index], channel, failure, next };
  }

  moves(): Move[] {
    const moves: Move[] = [];
    for (let index = 0; index < this.count; index++) moves.push(this.move(index));
    return moves;
  }

  private fact(index: number, fact: number): number {
    return this.records[index * FACTS + fact];
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.records.length);
    larger.set(this.records);
    this.records = larger;
  }
}
