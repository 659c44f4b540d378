import { avalanche, rehashWords, scaleFor } from "./hash";
import { type Rows, rowsOf } from "./rows";
import type { VisitedTable } from "./visited-set";

export interface LossyMemory {
  /** How many `fingerprints` slots and `bits` words are in use. The bits, if there are any, replace the others. */
  readonly sizes: Uint32Array;
  /** Pairs of words, neither of them 0, found by linear probing. */
  readonly fingerprints: Int32Array;
  readonly bits: Int32Array;
  /** Whether several threads insert. */
  readonly isConcurrent: boolean;
}

export enum Size {
  Fingerprints,
  Bits,
}

export const BITS_PER_STATE = 3;
const MARKS = 8;

/**
 * One thread's access to a set that keeps only a 64-bit fingerprint of each state (Wolper and Leroy's hash
 * compaction), or only a few bits chosen by it (Holzmann's bitstate hashing). `LossySet` makes room.
 */
export class LossyTable implements VisitedTable {
  private readonly rows: Rows;
  /** By mark. */
  private readonly seeds: Int32Array;
  /** Keeps the compiler from dropping the loads that only warm the cache. */
  private readonly touched = new Int32Array(1);

  constructor(
    public memory: LossyMemory,
    private readonly words: number,
    variant: number,
  ) {
    this.rows = rowsOf(words);
    this.seeds = Int32Array.from({ length: MARKS }, (_, mark) => avalanche((MARKS * variant + mark) | 0));
  }

  lookUp(states: Int32Array, count: number, mark: number, keys: Int32Array): void {
    const { words, rows } = this;
    const { sizes, fingerprints } = this.memory;
    const seed = this.seeds[mark];
    for (let index = 0; index < count; index++) {
      keys[2 * index] = rows.hash(states, index * words, seed) || 1;
      keys[2 * index + 1] = rehashWords(states, index * words, words, seed) || 1;
    }
    // Testing bits takes no branch, so only linear probing needs its places fetched first.
    if (sizes[Size.Bits] === 0) {
      let sum = 0;
      for (let at = 0; at < 2 * count; at += 2) sum |= fingerprints[2 * homeOf(keys[at], sizes[Size.Fingerprints])];
      this.touched[0] = sum;
    }
    for (let at = 0; at < 2 * count; at += 2) keys[at] &= +this.visit(keys[at], keys[at + 1], false) - 1;
  }

  add(high: number, low: number): boolean {
    return !this.visit(high, low, true);
  }

  /** Whether the fingerprint seemed to be in the table. With `insert`, it is afterwards. */
  private visit(high: number, low: number, insert: boolean): boolean {
    return this.memory.sizes[Size.Bits] > 0
      ? this.visitBits(high, low, insert)
      : this.visitFingerprint(high, low, insert);
  }

  /**
   * A state's bits lie within one kilobyte, since finding a page of memory takes longer than reading it.
   * Two threads may undo each other's bit. That only makes one of them search a state again.
   */
  private visitBits(high: number, low: number, insert: boolean): boolean {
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

  private visitFingerprint(high: number, low: number, insert: boolean): boolean {
    const { sizes, fingerprints } = this.memory;
    const size = sizes[Size.Fingerprints];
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
    if (this.memory.isConcurrent) return Atomics.compareExchange(fingerprints, index, 0, value) === 0;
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
