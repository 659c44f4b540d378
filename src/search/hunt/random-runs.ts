import type { Machine } from "../../machine/machine";
import { initialStates } from "../../machine/queries";
import type { Path, RandomRuns, Search, SearchEnd, SearchSettings } from "../../machine/search";
import { StateSequence } from "../../machine/state-sequence";
import { avalanche } from "../../store/hash";
import { Budget } from "../../store/memory";
import { rowsOf } from "../../store/rows";
import { HUNTER_TURN_WORK } from "../../store/tuning";
import { bitsOf, Goals } from "../goals";
import { OUT_OF_MEMORY, SlicedSearch, type Steps } from "../strategy";
import { SamplingSearch } from "./sampling-search";

/** Searches by simulation alone, until the first goal. It counts in `runs.tally`, and goes on from there if made again. */
export function createRandomRuns(machine: Machine, wanted: number, settings: SearchSettings, runs: RandomRuns): Search {
  const goals = new Goals(machine, wanted);
  const budget = new Budget(settings.maxBytes, settings.memory);
  return new SlicedSearch(goals.findings, settings.limits, () => new Simulator(goals, budget, runs));
}

const SAMPLED: SearchEnd = { kind: "sampled" };

/** A run keeps no history. One that meets a goal is made again from its seed. */
class Simulator extends SamplingSearch {
  private readonly rows = rowsOf(this.words);
  private readonly state = new Int32Array(this.words);
  private starts: Int32Array[] = [];
  private length = 0;

  constructor(
    private readonly goals: Goals,
    budget: Budget,
    private readonly runs: RandomRuns,
  ) {
    super(goals.machine, budget, 0);
  }

  *run(): Steps<SearchEnd> {
    const { goals, machine, words } = this;
    this.starts = initialStates(machine);
    let found = machine.status[0] & goals.missing;
    let path: Path = { states: new StateSequence(words) };
    if (found === 0 && this.starts.length > 0) {
      this.begin();
      while (this.runs.tally.runs < this.runs.count && found === 0) {
        yield;
        found = this.takeTurn();
      }
      if (found === 0) return SAMPLED;
      if (4 * words * this.length > this.budget.free) return OUT_OF_MEMORY;
      path = this.replay();
    }
    for (const goal of bitsOf(found)) goals.settle(goal, path);
    return SAMPLED;
  }

  /** Stops early at a state with goals, and returns them. */
  private takeTurn(): number {
    const { machine, state } = this;
    const { count: runs, steps, tally } = this.runs;
    for (let work = 0; work < HUNTER_TURN_WORK && tally.runs < runs; ) {
      const count = this.expand(state, 0);
      const found = machine.status[0] & this.goals.missing;
      if (found !== 0) return found;
      work += 1 + count;
      this.states++;
      if (count > 0 && this.length < steps) this.move(count);
      else {
        tally.runs++;
        tally.steps += this.length;
        tally.cutOff += Number(count > 0);
        this.begin();
      }
    }
    return 0;
  }

  private begin(): void {
    const { seed, tally } = this.runs;
    this.reseed(avalanche(avalanche(seed | 0) ^ (seed / 2 ** 32)) + avalanche(tally.runs | 0));
    this.state.set(this.starts[this.random(this.starts.length)]);
    this.length = 0;
  }

  private move(count: number): void {
    const move = this.preferred(count, this.random(2 ** 30));
    this.rows.copy(this.machine.successors, move * this.words, this.state, 0);
    this.length++;
  }

  private replay(): Path {
    const length = this.length + 1;
    this.begin();
    const states = StateSequence.from(this.words, length, (index) => {
      if (index > 0) this.move(this.expand(this.state, 0));
      return this.state;
    });
    return { states };
  }
}
