import { avalanche, rehashWords, scaleFor } from "./hash";
import { type Rows, rowsOf } from "./rows";

export interface LossyMemory {
  /** How many `fingerprints` slots and `bits` words are in use. The bits, if there are any, replace the others. */
  readonly sizes: Uint32Array;
  /** Pairs of words, neither of them 0, found by linear probing. */
  readonly fingerprints: Int32Array;
  readonly bits: Int32Array;
}

export const Size = { Fingerprints: 0, Bits: 1 } as const;
export const BITS_PER_STATE = 3;
const MARKS = 8;

/**
 * One thread's access to a set that keeps only a 64-bit fingerprint of each state (Wolper and Leroy's hash
 * compaction), or only a few bits chosen by it (Holzmann's bitstate hashing). `LossySet` makes room.
 */
export class LossyTable {
  /** Whether other threads insert at the same time. */
  concurrent = false;
  private readonly rows: Rows;
  /** By mark. */
  private readonly seeds: Int32Array;
  /** A fingerprint, and a word that keeps the compiler from dropping the loads that only warm the cache. */
  private readonly scratch = new Int32Array(3);

  constructor(
    public memory: LossyMemory,
    private readonly words: number,
    variant: number,
  ) {
    this.rows = rowsOf(words);
    this.seeds = Int32Array.from({ length: MARKS }, (_, mark) => avalanche((MARKS * variant + mark) | 0));
  }

  /** Whether the state seemed to have the mark. With `insert`, it has afterwards. */
  visit(states: Int32Array, offset: number, mark: number, insert: boolean): boolean {
    const { scratch } = this;
    this.fingerprint(states, offset, mark, scratch, 0);
    return this.visitBy(scratch[0], scratch[1], insert);
  }

  /** Writes two words. */
  fingerprint(states: Int32Array, offset: number, mark: number, target: Int32Array, at: number): void {
    const seed = this.seeds[mark];
    target[at] = this.rows.hash(states, offset, seed) || 1;
    target[at + 1] = rehashWords(states, offset, this.words, seed) || 1;
  }

  /** Zeroes the first word of each of these fingerprints that is in the table. Their cache misses overlap. */
  screen(sought: Int32Array, from: number, to: number): void {
    const { sizes, fingerprints } = this.memory;
    // Testing bits takes no branch, so only linear probing needs its places fetched first.
    if (sizes[Size.Bits] === 0) {
      let sum = 0;
      for (let at = from; at < to; at += 2) sum |= fingerprints[2 * homeOf(sought[at], sizes[Size.Fingerprints])];
      this.scratch[2] = sum;
    }
    for (let at = from; at < to; at += 2) sought[at] &= +this.visitBy(sought[at], sought[at + 1], false) - 1;
  }

  visitBy(high: number, low: number, insert: boolean): boolean {
    return this.memory.sizes[Size.Bits] > 0
      ? this.visitBits(high, low, insert)
      : this.visitFingerprint(high, low, insert);
  }

  /**
   * A state's bits lie within one kilobyte, since finding a page of memory takes longer than reading it.
   * Two threads may undo each other's bit. That only makes one of them search a state again.
   */
  visitBits(high: number, low: number, insert: boolean): boolean {
    const { sizes, bits } = this.memory;
    const size = sizes[Size.Bits];
    const first = ((high >>> 0) * scaleFor(size)) >>> 0;
    const second = nearby(first, (low >>> 15) & 255, size);
    const third = nearby(first, (low >>> 23) & 255, size);
    const isSet = (bits[first] >> low) & (bits[second] >> (low >> 5)) & (bits[third] >> (low >> 10)) & 1;
    if (insert && isSet === 0) {
      bits[first] |= 1 << low;
      bits[second] |= 1 << (low >> 5);
      bits[third] |= 1 << (low >> 10);
    }
    return isSet !== 0;
  }

  visitFingerprint(high: number, low: number, insert: boolean): boolean {
    const { sizes, fingerprints } = this.memory;
    const size = sizes[Size.Fingerprints];
    if (size === 0) return false;
    let place = homeOf(high, size);
    for (;;) {
      // Threads claim each half of a slot separately. Whoever writes the second half owns it.
      if (fingerprints[2 * place] === 0) {
        if (!insert) return false;
        this.claim(2 * place, high);
      }
      if (fingerprints[2 * place] === high) {
        if (insert && fingerprints[2 * place + 1] === 0 && this.claim(2 * place + 1, low)) return false;
        if (fingerprints[2 * place + 1] === low) return true;
      }
      if (++place === size) place = 0;
    }
  }

  private claim(index: number, value: number): boolean {
    const { fingerprints } = this.memory;
    if (this.concurrent) return Atomics.compareExchange(fingerprints, index, 0, value) === 0;
    fingerprints[index] = value;
    return true;
  }
}

/** A word of the same block of 256, which is shorter at the table's end. */
function nearby(word: number, place: number, size: number): number {
  const block = (word & ~255) >>> 0;
  return block + (block + 256 <= size ? place : place % (size - block));
}

export function homeOf(high: number, size: number): number {
  return ((high >>> 0) * scaleFor(size)) | 0;
}
