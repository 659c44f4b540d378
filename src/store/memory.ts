/** The most elements that a typed array can have on Node 20. */
const MAX_LENGTH = 2 ** 32 - 1;
/** Up to this many words a region grows by copying. */
const COPY_LIMIT = 1 << 17;
/** A region that passes this many words first has those of earlier searches collected. */
const COLLECT_FROM = 1 << 22;

/** The memory that the structures of one search share. */
export class Budget {
  used = 0;

  constructor(readonly maxBytes: number) {}

  get free(): number {
    return this.maxBytes - this.used;
  }

  /** False, with nothing taken, if that much is not free. */
  take(bytes: number): boolean {
    if (bytes > this.free) return false;
    this.used += bytes;
    return true;
  }

  release(bytes: number): void {
    this.used -= bytes;
  }
}

/**
 * A zeroed array that grows within a budget. Once large, it reserves all the address space that it could ever
 * need, which the system backs with memory only where it is written. From then on it never moves, so it leaves
 * no dead copies behind and other threads can hold it.
 */
export class Region {
  /** May be replaced by `ensure` and `share`, and may be longer than `length`. */
  words: Int32Array = new Int32Array(0);
  /** The words paid for. */
  length = 0;
  isShared = false;

  constructor(private readonly budget: Budget) {}

  /** Makes the first `length` words usable, or returns false. */
  ensure(length: number): boolean {
    if (length <= this.length) return true;
    if (4 * (length - this.length) > this.budget.free) return false;
    if (length > this.words.length) {
      if (length > COPY_LIMIT) this.share();
      else if (!this.isShared) this.moveTo(new Int32Array(Math.max(length, 2 * this.words.length)));
      if (length > this.words.length) return false;
    }
    if (this.length < COLLECT_FROM && length >= COLLECT_FROM) promptCollection();
    this.budget.take(4 * (length - this.length));
    this.length = length;
    return true;
  }

  /** As `ensure`, with some to spare, for an array that grows by a few words at a time. */
  extend(length: number): boolean {
    return length <= this.length || this.ensure(length + Math.floor(length / 16) + 64) || this.ensure(length);
  }

  /** Moves to shared memory for good. */
  share(): Int32Array {
    if (!this.isShared) {
      this.moveTo(reserve(Math.min(MAX_LENGTH, Math.ceil(this.budget.maxBytes / 4)), this.length));
      this.isShared = true;
    }
    return this.words;
  }

  /** Returns the memory to the budget and starts again, empty. */
  release(): void {
    this.budget.release(4 * this.length);
    this.words = new Int32Array(0);
    this.length = 0;
    this.isShared = false;
  }

  private moveTo(words: Int32Array): void {
    words.set(this.words.subarray(0, this.length));
    this.words = words;
  }
}

export function sharedWords(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * length));
}

/** A budget may exceed what the system lets one allocation reserve. */
function reserve(wanted: number, needed: number): Int32Array {
  for (let length = wanted; length > needed; length = Math.floor(length * 0.75)) {
    try {
      return sharedWords(length);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return sharedWords(needed);
}

/** V8 does not count shared memory, so it may keep dead stores for ever. It does count this, which is never touched. */
function promptCollection(): void {
  new ArrayBuffer(1 << 27);
}
