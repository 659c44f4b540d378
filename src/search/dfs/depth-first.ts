import { type Machine, Status } from "../../machine/machine";
import type { SearchEnd, SearchSettings, SearchStatistics } from "../../machine/search";
import { LossySet } from "../../store/lossy-set";
import { Budget, Region, sharedBytes } from "../../store/memory";
import { BITSTATE_STACK, HUNTER_TABLE_BYTES, LANES, TURN_STEPS } from "../../store/tuning";
import type { VisitedSet } from "../../store/visited-set";
import type { Goals } from "../goals";
import { WorkerPool } from "../parallel/pool";
import { COMPLETE, OUT_OF_MEMORY, type Steps, type Strategy, weightOf } from "../strategy";
import { DepthFirstDriver } from "./driver";
import type { Visitor } from "./lane";
import { framesIn, MAX_FRAMES, Register, type Stack, stackWords } from "./stack";

/** The memory of a depth-first search. The two budgets may be the same. */
export interface Storage {
  readonly visited: VisitedSet;
  readonly tableBudget: Budget;
  readonly stackBudget: Budget;
}

/** For a search that was asked to use a lossy store. */
export function lossyStorage(store: "compact" | "bitstate", words: number, settings: SearchSettings): Storage {
  const { maxBytes, memory, variant } = settings;
  const { share, extraBytes } = BITSTATE_STACK;
  const stackBytes = Math.max(extraBytes, maxBytes * share);
  const tableBudget = new Budget(store === "compact" ? maxBytes : maxBytes + extraBytes - stackBytes, memory);
  const stackBudget = store === "compact" ? tableBudget : new Budget(stackBytes, memory);
  return { visited: new LossySet(store, words, tableBudget, variant), tableBudget, stackBudget };
}

export function hunterStorage(words: number, { maxBytes, memory }: Budget, variant: number): Storage {
  const tableBudget = new Budget(Math.min(HUNTER_TABLE_BYTES, maxBytes / 2), memory);
  const stackBudget = new Budget(maxBytes - tableBudget.maxBytes, memory);
  return { visited: new LossySet("bitstate", words, tableBudget, variant), tableBudget, stackBudget };
}

/**
 * Depth-first search: for goal states or, with a visitor, for cycles too. Without one, several stacks, on any number
 * of threads, can share a lossy set. A stack that runs out of work takes over the lower half of the longest (Rao and Kumar,
 * "Parallel depth first search", 1987).
 */
export class DepthFirstSearch implements Strategy {
  private readonly stacks: Stack[] = [];
  private readonly regions: Region[] = [];
  private readonly budgets: readonly Budget[];
  private readonly driver: DepthFirstDriver;
  private pool: WorkerPool | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly goals: Goals,
    private readonly settings: SearchSettings,
    private readonly storage: Storage,
    private readonly visitor?: Visitor,
  ) {
    this.budgets = [...new Set([storage.tableBudget, storage.stackBudget])];
    this.driver = new DepthFirstDriver(machine, storage.visited.table, settings.variant, this.stacks, visitor);
    this.addStack(0);
  }

  statistics(): SearchStatistics {
    return {
      states: this.sum(Register.States),
      transitions: this.sum(Register.Transitions),
      depth: this.stacks.reduce((most, { registers }) => Math.max(most, registers[Register.MaxDepth]), 0),
      bytes: this.budgets.reduce((bytes, { used }) => bytes + used, 0),
      statusSeen: this.stacks.reduce((seen, { registers }) => seen | registers[Register.StatusSeen], 0),
    };
  }

  close(): void {
    this.pool?.close();
  }

  *run(): Steps<SearchEnd> {
    const { machine, stacks, goals, visitor } = this;
    const { visited, stackBudget } = this.storage;
    if (this.fit(0, 1) === 0) return OUT_OF_MEMORY;
    while (stacks.some((stack) => framesLeft(stack) > 0)) {
      if (stacks.length === 1) this.spreadIfLarge();
      this.splitStacks();
      const steps = Math.floor(
        visited.roomFor(this.sum(Register.Entries), stacks.length * this.turnSteps) / stacks.length,
      );
      if (steps === 0) return OUT_OF_MEMORY;
      yield* this.takeTurns(steps);
      const states = this.sum(Register.States);
      if (visitor?.lasso) goals.shorten(machine, Status.ClaimEnded, visitor.lasso, states, stackBudget);
      for (const stack of stacks) {
        const found = stack.registers[Register.StatusSeen] & goals.missing;
        if (found !== 0) goals.shorten(machine, found, { states: this.driver.pathOf(stack) }, states, stackBudget);
      }
      if (goals.areFound) return COMPLETE;
      yield;
    }
    if (visitor?.isTruncated || this.sum(Register.Truncated) > 0) return OUT_OF_MEMORY;
    return visited.conclude(this.sum(Register.Entries), this.sum(Register.States), this.sum(Register.Transitions));
  }

  /** Tests make small searches large, and their work must be shared too. */
  private get turnSteps(): number {
    const shared = Math.min(TURN_STEPS.shared / weightOf(this.machine.code.words), this.settings.largeFrom + 1);
    return this.stacks.length > 1 ? Math.ceil(shared) : TURN_STEPS.alone;
  }

  private *takeTurns(steps: number): Steps<void> {
    const { stacks, pool } = this;
    stacks.forEach(({ registers }, index) => {
      registers[Register.Capacity] = this.fit(index, registers[Register.Depth] + steps + 1);
      registers[Register.Steps] = steps;
      registers[Register.Goals] = this.goals.missing;
    });
    if (pool) yield* pool.round(0, { from: 0, to: stacks.length }, stacks.length / this.settings.workers);
    else this.driver.perform(0, 0, stacks.length);
  }

  /** Tries to make room for that many frames, and returns how many there is room for. */
  private fit(index: number, frames: number): number {
    const { words } = this.machine.code;
    const region = this.regions[index];
    let wanted = Math.min(frames, MAX_FRAMES);
    while (!region.ensure(stackWords(wanted, words)))
      wanted = Math.floor((wanted + framesIn(region.length, words)) / 2);
    this.stacks[index].frames = region.words;
    return framesIn(region.length, words);
  }

  private splitStacks(): void {
    this.stacks.forEach((idle, index) => {
      if (framesLeft(idle) > 0) return;
      const busy = this.stacks.reduce((most, stack) => (framesLeft(stack) > framesLeft(most) ? stack : most));
      const floor = busy.registers[Register.Floor];
      const split = floor + Math.floor(framesLeft(busy) / 2);
      // The copy must leave the busy stacks room to grow.
      const bytes = 4 * (stackWords(split, this.machine.code.words) - this.regions[index].length);
      if (split === floor || bytes > this.storage.stackBudget.free / 4 || this.fit(index, split) < split) return;
      idle.frames.set(busy.frames.subarray(0, stackWords(split, this.machine.code.words)));
      idle.registers[Register.Floor] = floor;
      idle.registers[Register.Depth] = split - 1;
      busy.registers[Register.Floor] = split;
    });
  }

  /** A shard of a swarm stays on one thread, since races would make it irreproducible. */
  private spreadIfLarge(): void {
    const { machine, settings, stacks } = this;
    const { largeFrom, variant } = settings;
    const { visited, tableBudget } = this.storage;
    if (this.visitor || !(visited instanceof LossySet)) return;
    if (this.sum(Register.States) * weightOf(machine.code.words) < largeFrom) return;
    const workers = variant === 0 ? settings.workers : 1;
    const lanes = tableBudget.maxBytes > HUNTER_TABLE_BYTES ? LANES : 1;
    while (stacks.length < workers * lanes) this.addStack(-1);
    if (workers === 1) return;
    this.pool = new WorkerPool(this.driver, machine.code, settings, {
      describe: () => {
        for (const [index, region] of this.regions.entries()) stacks[index].frames = region.share();
        return { kind: "depth-first", table: visited.share(), variant, stacks };
      },
      moves: () => this.budgets.reduce((sum, { moves }) => sum + moves, 0),
    });
  }

  private addStack(depth: number): void {
    const { stackBudget } = this.storage;
    const region = new Region(stackBudget);
    const registers = new Float64Array(sharedBytes(stackBudget.memory, 8 * Register.Length));
    registers[Register.Depth] = depth;
    this.regions.push(region);
    this.stacks.push({ registers, frames: region.words });
  }

  private sum(register: Register): number {
    return this.stacks.reduce((sum, { registers }) => sum + registers[register], 0);
  }
}

/** The frames that the stack has yet to finish. */
function framesLeft({ registers }: Stack): number {
  return registers[Register.Depth] + 1 - registers[Register.Floor];
}
