import { checkpoint } from "../../base/limits";
import { type Machine, Status } from "../../machine/machine";
import type { SearchEnd, SearchStatistics } from "../../machine/search";
import { avalanche } from "../../store/hash";
import type { Budget } from "../../store/memory";
import type { Steps, Strategy } from "../strategy";

/** A search that makes random choices and proves nothing: its figures, and its random numbers. */
export abstract class SamplingSearch implements Strategy {
  protected readonly words: number;
  protected states = 0;
  protected transitions = 0;
  protected depth = 0;
  private statusSeen = 0;
  private seed = 0;

  constructor(
    protected readonly machine: Machine,
    protected readonly budget: Budget,
    seed: number,
  ) {
    this.words = machine.code.words;
    this.reseed(seed);
  }

  abstract run(): Steps<SearchEnd>;

  statistics(): SearchStatistics {
    const { states, transitions, depth, statusSeen } = this;
    return { states, transitions, depth, statusSeen, bytes: this.budget.used };
  }

  close(): void {}

  protected reseed(seed: number): void {
    this.seed = avalanche(seed);
  }

  /** From 0 up to `limit`. A Weyl sequence through a hash, after Steele, Lea and Flood's SplitMix (2014). */
  protected random(limit: number): number {
    this.seed = (this.seed + 0x9e3779b9) | 0;
    return ((avalanche(this.seed) >>> 1) * limit * 2 ** -31) | 0;
  }

  /** Any move of the process with the highest priority. A process's moves are adjacent. */
  protected preferred(count: number, priorities: number): number {
    const { movers } = this.machine;
    let first = 0;
    let length = 0;
    let highest = -1;
    for (let from = 0, to = 1; from < count; from = to++) {
      while (to < count && movers[to] === movers[from]) to++;
      const priority = avalanche(priorities + movers[from]) >>> 2;
      if (priority <= highest) continue;
      first = from;
      length = to - from;
      highest = priority;
    }
    return first + this.random(length);
  }

  /** It meets the cycle proviso by chance. */
  protected expand(states: Int32Array, offset: number): number {
    const { machine } = this;
    let count = machine.expand(states, offset, 0);
    if (machine.status[0] & Status.NeedsProviso && this.random(2) === 0) count = machine.expandFully(states, offset, 0);
    checkpoint(1 + count);
    this.statusSeen |= machine.status[0];
    this.transitions += count;
    return count;
  }
}
