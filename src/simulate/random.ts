import type { Offers } from "../codegen/stepper-types";

/** A Weyl sequence through MurmurHash3's finaliser, after Steele, Lea and Flood's SplitMix (2014). */
export class Random {
  private readonly origin: number;

  constructor(seed: number) {
    this.origin = mix(seed | 0) ^ Math.floor(seed / 2 ** 32);
  }

  /**
   * The number of the move to take at this step of a run. It picks first a process and then one of its moves, so
   * that a process with many options does not crowd out the others.
   */
  pick(offers: Offers, step: number): number {
    if (offers.count === 1) return 0;
    let processes = 0;
    for (let first = 0; first < offers.count; first = endOfProcess(offers, first)) processes++;
    // The whole part chooses the process, and the fraction its move.
    const draw = ((mix((this.origin + Math.imul(step + 1, 0x9e3779b9)) | 0) >>> 0) / 2 ** 32) * processes;
    const process = Math.floor(draw);
    let first = 0;
    for (let passed = 0; passed < process; passed++) first = endOfProcess(offers, first);
    return first + Math.floor((draw - process) * (endOfProcess(offers, first) - first));
  }
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function endOfProcess(offers: Offers, first: number): number {
  const { pid } = offers.actor(first);
  let end = first + 1;
  while (end < offers.count && offers.actor(end).pid === pid) end++;
  return end;
}
