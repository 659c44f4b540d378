import { type Budget, Region } from "./memory";

/** A set of hashes, one bit each. It only guides searches, so it may take a new hash for an old one. */
export class HashBits {
  size = 0;
  private readonly words: Int32Array;
  private readonly mask: number;

  /** Takes at most that many bytes, and half of what the budget has left. */
  constructor(bytes: number, budget: Budget) {
    const region = new Region(budget);
    const length = 2 ** Math.floor(Math.log2(Math.max(4, Math.min(bytes, budget.free / 2)) / 4));
    this.words = region.ensure(length) ? region.words : new Int32Array(1);
    this.mask = Math.max(0, region.length - 1);
  }

  /** From here on it would take too many new hashes for old ones. */
  get isCrowded(): boolean {
    return this.size > 8 * this.mask;
  }

  /** True if the hash is new. */
  add(hash: number): boolean {
    const word = (hash >>> 5) & this.mask;
    if ((this.words[word] & (1 << hash)) !== 0) return false;
    this.words[word] |= 1 << hash;
    this.size++;
    return true;
  }
}
