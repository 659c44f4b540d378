import { scrambled } from "../../base/scramble";
import type { Move } from "../../compile/stepper/types";

/** A Weyl sequence through MurmurHash3's finaliser, after Steele, Lea and Flood's SplitMix (2014). */
export class Random {
  private readonly origin: number;

  constructor(seed: number) {
    this.origin = scrambled(seed | 0) ^ Math.floor(seed / 2 ** 32);
  }

  /** 32 random bits for this step of a run, the same each time. */
  bits(step: number): number {
    return scrambled((this.origin + Math.imul(step + 1, 0x9e3779b9)) | 0);
  }

  /** A number from 0 up to 1 for this step, unrelated to its bits. */
  fraction(step: number): number {
    return (scrambled(this.bits(step)) >>> 0) / 2 ** 32;
  }

  /**
   * The move to take at this step of a run. It picks first a process and then one of its moves, so that a process with
   * many options does not crowd out the others.
   */
  pick(moves: readonly Move[], step: number): Move | undefined {
    const pids = [...new Set(moves.map(({ pid }) => pid))];
    // The whole part chooses the process, and the fraction its move.
    const draw = this.fraction(step) * pids.length;
    const own = moves.filter(({ pid }) => pid === pids[Math.floor(draw)]);
    return own[Math.floor((draw % 1) * own.length)];
  }
}
