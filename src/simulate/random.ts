import type { Move } from "../codegen/stepper-types";

/** A Weyl sequence through MurmurHash3's finaliser, after Steele, Lea and Flood's SplitMix (2014). */
export class Random {
  private counter: number;

  constructor(seed: number) {
    this.counter = mix(seed | 0) ^ Math.floor(seed / 2 ** 32);
  }

  below(bound: number): number {
    this.counter = (this.counter + 0x9e3779b9) | 0;
    return Math.floor(((mix(this.counter) >>> 0) / 2 ** 32) * bound);
  }

  /** First a process and then one of its moves, so that a process with many options does not crowd out the others. */
  pick(moves: readonly Move[]): Move {
    if (moves.length === 1) return moves[0];
    let processes = 0;
    for (let first = 0; first < moves.length; first = endOfProcess(moves, first)) processes++;
    let first = 0;
    for (let passed = this.below(processes); passed > 0; passed--) first = endOfProcess(moves, first);
    return moves[first + this.below(endOfProcess(moves, first) - first)];
  }
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** A process's moves are adjacent. */
function endOfProcess(moves: readonly Move[], first: number): number {
  let end = first + 1;
  while (end < moves.length && moves[end].pid === moves[first].pid) end++;
  return end;
}
