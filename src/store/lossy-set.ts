import { checkpoint } from "../base/limits";
import type { SearchEnd } from "../machine/search";
import { bitstateCoverage } from "./lossy-coverage";
import { BITS_PER_STATE, homeOf, type LossyMemory, LossyTable, Size } from "./lossy-table";
import { type Budget, Region, sharedBytes } from "./memory";
import { DEFER_BITS, FIRST_SLOTS, MAX_LOAD, USUAL_LOAD } from "./tuning";
import type { VisitedSet } from "./visited-set";

const MAX_SLOTS = 2 ** 31 - 1;
const MAX_BIT_WORDS = 2 ** 32 - 1;

/** Owns the memory of a `LossyTable`. A compact one grows, and a bitstate one ends up with its whole budget. */
export class LossySet implements VisitedSet {
  readonly table: LossyTable;
  private capacity = 0;
  private isConcurrent = false;
  private readonly sizes: Uint32Array;
  private readonly fingerprints: Region;
  private readonly bits: Region;
  /** The size that the table of bits will have, or 0. */
  private bitWords: number;

  constructor(
    private readonly kind: "compact" | "bitstate",
    words: number,
    private readonly budget: Budget,
    variant: number,
  ) {
    const share = budget.free > DEFER_BITS.fromBytes ? 1 - DEFER_BITS.share : 1;
    this.bitWords = kind === "compact" ? 0 : Math.min(MAX_BIT_WORDS, Math.floor((budget.free * share) / 4));
    this.sizes = new Uint32Array(sharedBytes(budget.memory, 8));
    this.fingerprints = new Region(budget);
    this.bits = new Region(budget);
    this.table = new LossyTable(this.memory(), words, variant);
  }

  roomFor(entries: number, wanted: number): number {
    while (entries + wanted > this.capacity && (this.growFingerprints() || this.moveToBits()));
    return Math.min(wanted, this.capacity - entries);
  }

  conclude(entries: number, states: number, transitions: number): SearchEnd {
    const { kind: store } = this;
    // Each pair of entries has the same fingerprint with probability 2 ** -64.
    const omissionProbability = -Math.expm1(-(entries ** 2) / 2 ** 65);
    if (store === "compact") return { kind: "lossy", coverage: { store, omissionProbability } };
    const hashFactor = (32 * this.bitWords) / Math.max(1, entries);
    const estimatedCoverage = bitstateCoverage(hashFactor, states, transitions);
    return { kind: "lossy", coverage: { store, bitsPerState: BITS_PER_STATE, hashFactor, estimatedCoverage } };
  }

  share(): LossyMemory {
    this.fingerprints.share();
    this.bits.share();
    this.isConcurrent = true;
    this.table.memory = this.memory();
    return this.table.memory;
  }

  private growFingerprints(): boolean {
    const old = this.sizes[Size.Fingerprints];
    const wanted = Math.floor(Math.max(FIRST_SLOTS, old * (old < 1 << 20 ? 4 : 1.5)));
    // An eighth is left for a stack that shares the budget.
    const affordable = old + (this.budget.free - 4 * this.bitWords) / 9;
    const size = Math.floor(Math.min(wanted, affordable, MAX_SLOTS));
    if (size < old * 1.1 + 2 || !this.fingerprints.ensure(2 * size)) return false;
    this.table.memory = this.memory();
    this.sizes[Size.Fingerprints] = size;
    this.capacity = Math.floor(size * (size < wanted ? MAX_LOAD : USUAL_LOAD));
    this.spread(old, size);
    return true;
  }

  /**
   * Rehashes in place, from the top down. A fingerprint's home rises with the size, so nearly all land among those
   * already moved; the few that would not are put in last.
   */
  private spread(old: number, size: number): void {
    const slots = this.fingerprints.words;
    const late: number[] = [];
    for (let from = old - 1; from >= 0; from--) {
      checkpoint();
      const high = slots[2 * from];
      const low = slots[2 * from + 1];
      if (high === 0) continue;
      slots[2 * from] = slots[2 * from + 1] = 0;
      let to = homeOf(high, size);
      while (to >= from && to < size && slots[2 * to] !== 0) to++;
      if (to < from || to === size) late.push(high, low);
      else {
        slots[2 * to] = high;
        slots[2 * to + 1] = low;
      }
    }
    for (let at = 0; at < late.length; at += 2) this.table.add(late[at], late[at + 1]);
  }

  /** Where the system grants less than the budget, a smaller table is better than none. */
  private moveToBits(): boolean {
    while (this.bitWords > 0 && !this.bits.ensure(this.bitWords)) this.bitWords = Math.floor(this.bitWords / 2);
    if (this.bitWords === 0) return false;
    this.table.memory = this.memory();
    this.sizes[Size.Bits] = this.bitWords;
    this.capacity = Number.POSITIVE_INFINITY;
    const slots = this.fingerprints.words;
    for (let at = 0; at < this.fingerprints.length; at += 2) {
      checkpoint();
      if (slots[at] !== 0) this.table.add(slots[at], slots[at + 1]);
    }
    return true;
  }

  private memory(): LossyMemory {
    return {
      sizes: this.sizes,
      fingerprints: this.fingerprints.words,
      bits: this.bits.words,
      isConcurrent: this.isConcurrent,
    };
  }
}
