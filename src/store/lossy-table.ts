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

/**
 * One thread's access to a set that keeps only a 64-bit fingerprint of each state (Wolper and Leroy's hash
 * compaction), or only a few bits chosen by it (Holzmann's bitstate hashing). `LossySet` makes room.
 */
export class LossyTable {
  /** Whether other threads insert at the same time. */
  concurrent = false;
  private readonly rows: Rows;

  constructor(
    public memory: LossyMemory,
    private readonly words: number,
    private readonly variant: number,
  ) {
    this.rows = rowsOf(words);
  }

  /** Whether the state seemed to have the mark. With `insert`, it has afterwards. */
  visit(states: Int32Array, offset: number, mark: number, insert: boolean): boolean {
    const seed = avalanche((8 * this.variant + mark) | 0);
    const high = this.rows.hash(states, offset, seed) || 1;
    const low = rehashWords(states, offset, this.words, seed) || 1;
    return this.memory.sizes[Size.Bits] > 0
      ? this.visitBits(high, low, insert)
      : this.visitFingerprint(high, low, insert);
  }

  /** Two threads may undo each other's bit. That only makes one of them search a state again. */
  visitBits(high: number, low: number, insert: boolean): boolean {
    const { sizes, bits } = this.memory;
    const scale = scaleFor(sizes[Size.Bits]);
    let missing = 0;
    for (let probe = 0; probe < BITS_PER_STATE; probe++) {
      const word = (((high + Math.imul(probe, low)) >>> 0) * scale) >>> 0;
      const bit = (1 << (low >>> (5 * probe))) & ~bits[word];
      if (insert && bit !== 0) bits[word] |= bit;
      missing |= bit;
    }
    return missing === 0;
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

export function homeOf(high: number, size: number): number {
  return ((high >>> 0) * scaleFor(size)) | 0;
}
