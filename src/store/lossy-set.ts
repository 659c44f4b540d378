import type { Coverage } from "../machine/search";
import { bitstateCoverage } from "./lossy-coverage";
import { BITS_PER_STATE, homeOf, type LossyMemory, LossyTable, Size } from "./lossy-table";
import { Budget, Region } from "./memory";
import { Visit, type VisitedSet } from "./visited-set";

const FIRST_SLOTS = 1024;
const MAX_SLOTS = 2 ** 31 - 1;
const USUAL_LOAD = 0.8;
const MAX_LOAD = 0.92;
const MAX_BIT_BYTES = 2 ** 34 - 4;
/** A table of bits up to this size is used from the start. */
const SMALL_BIT_BYTES = 16 << 20;
/** A larger one waits until fingerprints have filled this share of it, so that a small search touches little. */
const FINGERPRINT_SHARE = 1 / 32;

/** Owns the memory of a `LossyTable`. */
export class LossySet implements VisitedSet {
  readonly table: LossyTable;
  count = 0;
  /** Marks of any kind. */
  private entries = 0;
  private capacity = 0;
  private readonly sizes = new Uint32Array(new SharedArrayBuffer(8));
  private readonly fingerprints: Region;
  private readonly bits: Region;
  private readonly fingerprintBudget: Budget;
  private readonly bitBudget: Budget;

  /** A bitstate set takes `bitBytes` from the budget at once. With none, the set is compact, and grows. */
  constructor(words: number, budget: Budget, variant: number, bitBytes?: number) {
    const bytes = bitBytes === undefined ? 0 : Math.max(4, Math.min(bitBytes, budget.free, MAX_BIT_BYTES));
    const early = bytes > SMALL_BIT_BYTES ? bytes * FINGERPRINT_SHARE : 0;
    budget.take(bytes);
    this.bitBudget = new Budget(bytes - early);
    this.fingerprintBudget = bitBytes === undefined ? budget : new Budget(early);
    this.fingerprints = new Region(this.fingerprintBudget);
    this.bits = new Region(this.bitBudget);
    this.table = new LossyTable(this.memory(), words, variant);
  }

  get bytes(): number {
    return 4 * (this.fingerprints.length + this.bits.length);
  }

  add(states: Int32Array, offset: number, mark: number): Visit {
    if (this.roomFor(1) === 0) return this.has(states, offset, mark) ? Visit.Seen : Visit.Full;
    if (this.table.visit(states, offset, mark, true)) return Visit.Seen;
    this.entries++;
    if (mark === 0) this.count++;
    return Visit.New;
  }

  has(states: Int32Array, offset: number, mark: number): boolean {
    return this.table.visit(states, offset, mark, false);
  }

  /** How many of that many states may be put straight into the table. Report them with `countAdded`. */
  roomFor(wanted: number): number {
    while (this.entries + wanted > this.capacity && (this.growFingerprints() || this.moveToBits()));
    return Math.min(wanted, this.capacity - this.entries);
  }

  countAdded(states: number, entries: number = states): void {
    this.entries += entries;
    this.count += states;
  }

  share(): LossyMemory {
    this.fingerprints.share();
    this.bits.share();
    this.table.memory = this.memory();
    return this.table.memory;
  }

  coverage(transitions: number): Coverage {
    // Each pair of entries has the same fingerprint with probability 2 ** -64.
    const omissionProbability = -Math.expm1(-(this.entries ** 2) / 2 ** 65);
    if (this.bitBudget.maxBytes === 0) return { store: "compact", omissionProbability };
    const hashFactor = (8 * this.bitBudget.maxBytes) / Math.max(1, this.entries);
    const estimatedCoverage = bitstateCoverage(hashFactor, this.count, transitions);
    return { store: "bitstate", bitsPerState: BITS_PER_STATE, hashFactor, estimatedCoverage };
  }

  private growFingerprints(): boolean {
    const old = this.sizes[Size.Fingerprints];
    const wanted = Math.max(FIRST_SLOTS, old * (old < 1 << 20 ? 4 : 1.5));
    const size = Math.floor(Math.min(wanted, old + this.fingerprintBudget.free / 8 / 1.125, MAX_SLOTS));
    if (size < old * 1.1 + 2 || !this.fingerprints.ensure(2 * size)) return false;
    this.table.memory = this.memory();
    this.sizes[Size.Fingerprints] = size;
    this.capacity = Math.floor(size * (size < Math.floor(wanted) ? MAX_LOAD : USUAL_LOAD));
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
    for (let at = 0; at < late.length; at += 2) this.table.visitFingerprint(late[at], late[at + 1], true);
  }

  private moveToBits(): boolean {
    const words = Math.floor(this.bitBudget.free / 4);
    if (words === 0 || !this.bits.ensure(words)) return false;
    this.table.memory = this.memory();
    this.sizes[Size.Bits] = words;
    this.capacity = Number.POSITIVE_INFINITY;
    const slots = this.fingerprints.words;
    for (let at = 0; at < this.fingerprints.length; at += 2) {
      if (slots[at] !== 0) this.table.visitBits(slots[at], slots[at + 1], true);
    }
    return true;
  }

  private memory(): LossyMemory {
    return { sizes: this.sizes, fingerprints: this.fingerprints.words, bits: this.bits.words };
  }
}
