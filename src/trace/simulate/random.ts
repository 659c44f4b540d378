import type { Offers } from "../../compile/stepper/types";

/** A Weyl sequence through MurmurHash3's finaliser, after Steele, Lea and Flood's SplitMix (2014). */
export class Random {
  private readonly origin: number;

  constructor(seed: number) {
    this.origin = mix(seed | 0) ^ Math.floor(seed / 2 ** 32);
  }

  /** 32 random bits for this step of a run, the same each time. */
  bits(step: number): number {
    return mix((this.origin + Math.imul(step + 1, 0x9e3779b9)) | 0);
  }

  /** A number from 0 up to 1 for this step, unrelated to its bits. */
  fraction(step: number): number {
    return (mix(this.bits(step)) >>> 0) / 2 ** 32;
  }

  /**
   * The number of the move to take at this step of a run. It picks first a process and then one of its moves, so
   * that a process with many options does not crowd out the others.
   */
  pick(offers: Offers, step: number): number {
    // The whole part chooses the process, and the fraction its move.
    const draw = this.fraction(step) * offers.processCount;
    const process = Math.floor(draw);
    const first = offers.firstOf(process);
    return first + Math.floor((draw - process) * (offers.firstOf(process + 1) - first));
  }
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
