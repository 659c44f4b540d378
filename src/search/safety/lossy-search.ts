import type { Machine } from "../../machine/machine";
import type { SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import type { LossySet } from "../../store/lossy-set";
import { type Budget, Region } from "../../store/memory";
import { Crew } from "../parallel/crew";
import { shortenPath } from "../shorten/shorten-path";
import { Diver, framesIn, type Lane, Register, stackWords } from "./diver";
import { COMPLETE, OUT_OF_MEMORY, SlicedSearch, type Steps, weightOf } from "./sliced-search";

/** Steps in a lane's turn. Threads get longer turns, since they wait for one another after each. */
const STEPS_ALONE = 1 << 11;
const STEPS_SHARED = 1 << 13;
const MIN_STEPS = 1 << 7;
const MAX_FRAMES = 2 ** 30;
/** Shortening a path may take this many expansions, and one more for every few states searched. */
const SHORTENING_EFFORT = 30_000;
const STATES_PER_SHORTENING = 16;

/**
 * Depth-first search over a lossy set. Threads share the set, and each works on a lane of its own. A lane that runs
 * out of work takes over the lower half of the longest (Rao and Kumar's stack splitting).
 */
export class LossySearch extends SlicedSearch {
  private readonly lanes: Lane[] = [];
  private readonly stacks: Region[] = [];
  private readonly diver: Diver;
  private readonly weight: number;

  constructor(
    private readonly machine: Machine,
    goals: number,
    private readonly settings: SearchSettings,
    private readonly visited: LossySet,
    private readonly stackBudget: Budget,
  ) {
    super(goals);
    this.weight = weightOf(machine.code.words);
    this.diver = new Diver(machine, visited.table, settings.variant, this.lanes);
    this.addLane(0);
  }

  statistics(): SearchStatistics {
    return {
      states: this.stateCount,
      transitions: this.read(Register.Transitions).reduce((sum, count) => sum + count),
      depth: Math.max(1, ...this.read(Register.MaxDepth)) - 1,
      bytes: this.stacks.reduce((bytes, stack) => bytes + 4 * stack.length, this.visited.bytes),
      statusSeen: this.read(Register.StatusSeen).reduce((seen, status) => seen | status),
    };
  }

  protected get stateCount(): number {
    return this.visited.count;
  }

  protected *search(): Steps<SearchEnd> {
    const { lanes, visited } = this;
    if (this.fit(0, 1) === 0) return OUT_OF_MEMORY;
    while (lanes.some((lane) => workOf(lane) > 0)) {
      this.hireIfLarge();
      this.shareWork();
      const wanted = Math.max(MIN_STEPS, (this.crew ? STEPS_SHARED : STEPS_ALONE) / this.weight);
      const steps = Math.floor(visited.roomFor(lanes.length * Math.floor(wanted)) / lanes.length);
      if (steps === 0) return OUT_OF_MEMORY;
      yield* this.takeTurns(steps);
      for (const lane of lanes) {
        visited.countAdded(lane.registers[Register.NewStates]);
        lane.registers[Register.NewStates] = 0;
        this.report(lane.registers[Register.StatusSeen], (goal) => this.shortPathOf(lane, goal));
      }
      if (this.foundAll) return COMPLETE;
      yield;
    }
    if (this.read(Register.Truncated).includes(1)) return OUT_OF_MEMORY;
    return { kind: "lossy", coverage: visited.coverage(this.statistics().transitions) };
  }

  private *takeTurns(steps: number): Steps<void> {
    const { lanes, crew } = this;
    lanes.forEach(({ registers }, lane) => {
      registers[Register.Capacity] = this.fit(lane, registers[Register.Depth] + steps + 1);
      registers[Register.Steps] = steps;
      registers[Register.Goals] = this.missing;
    });
    const all = { from: 0, to: lanes.length };
    const left = crew ? yield* crew.round(0, all, 1, () => false) : [all];
    for (const { from, to } of left) this.diver.perform(0, from, to);
  }

  private shortPathOf(lane: Lane, goal: number): Int32Array[] {
    const effort = SHORTENING_EFFORT + this.stateCount / STATES_PER_SHORTENING;
    return shortenPath(this.machine, this.diver.pathOf(lane), goal, effort);
  }

  /** Tries to make room for that many frames, and returns how many there is room for. */
  private fit(lane: number, frames: number): number {
    const { words } = this.machine.code;
    const stack = this.stacks[lane];
    let wanted = Math.min(frames, MAX_FRAMES);
    while (!stack.ensure(stackWords(wanted, words))) wanted = Math.floor((wanted + framesIn(stack.length, words)) / 2);
    this.lanes[lane].stack = stack.words;
    return framesIn(stack.length, words);
  }

  private shareWork(): void {
    this.lanes.forEach((idle, index) => {
      if (workOf(idle) > 0) return;
      const busy = this.lanes.reduce((most, lane) => (workOf(lane) > workOf(most) ? lane : most));
      const floor = busy.registers[Register.Floor];
      const split = floor + Math.floor(workOf(busy) / 2);
      if (split === floor || this.fit(index, split) < split) return;
      idle.stack.set(busy.stack.subarray(0, stackWords(split, this.machine.code.words)));
      idle.registers[Register.Floor] = floor;
      idle.registers[Register.Depth] = split - 1;
      busy.registers[Register.Floor] = split;
    });
  }

  /** A shard of a swarm stays on one thread, since races would make it irreproducible. */
  private hireIfLarge(): void {
    const { workers, largeFrom, startThread, deadline, variant } = this.settings;
    if (this.crew || workers < 2 || variant !== 0 || this.stateCount * this.weight < largeFrom) return;
    while (this.lanes.length < workers) this.addLane(-1);
    this.lanes.forEach((lane, index) => {
      lane.stack = this.stacks[index].share();
    });
    this.crew = new Crew(this.diver, workers, startThread, {
      kind: "depth-first",
      code: this.machine.code,
      deadline,
      table: this.visited.share(),
      variant,
      lanes: this.lanes,
    });
  }

  private addLane(depth: number): void {
    const stack = new Region(this.stackBudget);
    const registers = new Float64Array(new SharedArrayBuffer(8 * Register.Length));
    registers[Register.Depth] = depth;
    this.stacks.push(stack);
    this.lanes.push({ registers, stack: stack.words });
  }

  private read(register: number): number[] {
    return this.lanes.map((lane) => lane.registers[register]);
  }
}

/** The frames that the lane has yet to finish. */
function workOf({ registers }: Lane): number {
  return registers[Register.Depth] + 1 - registers[Register.Floor];
}
