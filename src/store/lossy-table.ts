import { avalanche, scaleFor } from "./hash";
import { type Rows, rowsOf } from "./rows";
import { CACHED_BIT_WORDS } from "./tuning";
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
  /** For each key of a batch, its first word in the table of bits. */
  private places = new Uint32Array(0);

  constructor(
    public memory: LossyMemory,
    words: number,
    variant: number,
  ) {
    this.rows = rowsOf(words);
    this.seeds = Int32Array.from({ length: MARKS }, (_, mark) => avalanche((MARKS * variant + mark) | 0));
  }

  lookUp(states: Int32Array, count: number, mark: number, keys: Int32Array): void {
    const { sizes, fingerprints } = this.memory;
    this.rows.fingerprint(states, count, this.seeds[mark], keys);
    if (sizes[Size.Bits] > 0) {
      this.dropSetBits(count, keys);
      return;
    }
    // Linear probing branches on what it reads, so its places are fetched first.
    let sum = 0;
    for (let at = 0; at < 2 * count; at += 2) sum |= fingerprints[2 * homeOf(keys[at], sizes[Size.Fingerprints])];
    this.touched[0] = sum;
    for (let at = 0; at < 2 * count; at += 2) keys[at] &= +this.visitFingerprint(keys[at], keys[at + 1], false) - 1;
  }

  add(high: number, low: number): boolean {
    return this.memory.sizes[Size.Bits] > 0 ? this.setBits(high, low) : !this.visitFingerprint(high, low, true);
  }

  /** The loop that reads the table does little else, so that the processor waits for many words at once. */
  private dropSetBits(count: number, keys: Int32Array): void {
    const { sizes, bits } = this.memory;
    const size = sizes[Size.Bits];
    const span = spanIn(size);
    // Touching goes four at a time, and may run past the end.
    if (this.places.length < count + 3) this.places = new Uint32Array(2 * count + 3);
    const { places } = this;
    for (let i = 0; i < count; i++) places[i] = firstWordOf(keys[2 * i], size);
    let sum = 0;
    for (let i = 0; i < count; i += 4)
      sum |= bits[places[i]] | bits[places[i + 1]] | bits[places[i + 2]] | bits[places[i + 3]];
    this.touched[0] = sum;
    for (let i = 0; i < count; i++) {
      const first = places[i];
      const low = keys[2 * i + 1];
      const second = nearby(first, (low >>> 15) & span, size);
      keys[2 * i] &= areSet(bits[first], bits[second], bits[nearby(first, (low >>> 23) & span, size)], low) - 1;
    }
  }

  /** False if they were all set. Two threads may undo each other's bit, which only makes one search a state again. */
  private setBits(high: number, low: number): boolean {
    const { sizes, bits } = this.memory;
    const size = sizes[Size.Bits];
    const first = firstWordOf(high, size);
    const second = nearby(first, (low >>> 15) & spanIn(size), size);
    const third = nearby(first, (low >>> 23) & spanIn(size), size);
    if (areSet(bits[first], bits[second], bits[third], low) !== 0) return false;
    bits[first] |= 1 << low;
    bits[second] |= 1 << (low >> 5);
    bits[third] |= 1 << (low >> 10);
    return true;
  }

  /** Whether the fingerprint seemed to be in the table. With `insert`, it is afterwards. */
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

function firstWordOf(high: number, size: number): number {
  return ((high >>> 0) * scaleFor(size)) >>> 0;
}

/**
 * A mask for the distance between a state's words. In a table larger than the cache they lie in one cache line (Putze,
 * Sanders and Singler's blocked Bloom filter, 2007).
 */
function spanIn(size: number): number {
  return size > CACHED_BIT_WORDS ? 15 : 255;
}

/** Another word of the same block. Where cache lines begin is a guess: glibc puts four words first. */
function nearby(word: number, distance: number, size: number): number {
  const other = (((word + 4) ^ distance) - 4) >>> 0;
  return other < size ? other : word;
}

/** 1 if a state's bit is set in each of its three words. */
function areSet(first: number, second: number, third: number, low: number): number {
  return (first >> low) & (second >> (low >> 5)) & (third >> (low >> 10)) & 1;
}

export function homeOf(high: number, size: number): number {
  return ((high >>> 0) * scaleFor(size)) | 0;
}
