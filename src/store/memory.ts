import { DEFAULT_MEMORY, type Memory } from "../base/memory";
import { ADDRESS_SPACE_SHARE, COLLECT_FROM_WORDS, COPY_LIMIT_WORDS, RESERVATION_FACTOR } from "./tuning";

/** The most elements that a typed array can have on Node 20. */
const MAX_LENGTH = 2 ** 32 - 1;
/** Enough to make V8 collect. */
const DECOY_BYTES = 1 << 27;

/** Ends a search from a place that has no other way to say so. */
export class OutOfMemory extends Error {}

/** The memory that some structures share. */
export class Budget {
  used = 0;
  /** How often a shared region has moved, which leaves other threads with a stale array. */
  moves = 0;

  constructor(
    readonly maxBytes: number,
    readonly memory: Memory = DEFAULT_MEMORY,
    private readonly lentBytes?: () => number,
  ) {}

  get free(): number {
    return Math.max(0, this.maxBytes - this.used - (this.lentBytes?.() ?? 0));
  }
}

/**
 * A zeroed array that grows within a budget. Once large, it reserves all the address space that it could ever need,
 * which the system backs with memory only where it is written. It then never moves, so it leaves no dead copies
 * behind and other threads can hold it. Where address space is short it reserves less, and may have to move again.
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
    const { budget } = this;
    if (length <= this.length) return true;
    const moves = length > this.words.length;
    // Nothing tells when a shared array's old copy is freed, so it stays on the bill.
    const bytes = 4 * (moves && this.isShared ? length : length - this.length);
    if (bytes > budget.free) return false;
    if (moves && length <= COPY_LIMIT_WORDS && !this.isShared) this.moveTo(new Int32Array(2 * length));
    else if (moves && !this.reserve(length)) return false;
    if (this.length < COLLECT_FROM_WORDS && length >= COLLECT_FROM_WORDS) promptCollection(budget.memory);
    budget.used += bytes;
    this.length = length;
    return true;
  }

  /** As `ensure`, with some to spare, for an array that grows by a few words at a time. */
  extend(length: number): boolean {
    return length <= this.length || this.ensure(length + Math.floor(length / 16) + 64) || this.ensure(length);
  }

  /** Moves to shared memory for good. */
  share(): Int32Array {
    if (!this.isShared && !this.reserve(this.length)) throw new OutOfMemory();
    return this.words;
  }

  private reserve(needed: number): boolean {
    const { budget } = this;
    const space = budget.memory.addressSpace() / 4;
    if (needed > Math.min(space, MAX_LENGTH)) return false;
    const generous = Math.max(space * ADDRESS_SPACE_SHARE, Math.min(needed * RESERVATION_FACTOR, space / 2));
    const most = Math.min(generous, budget.maxBytes / 4, MAX_LENGTH);
    // Asking for far less after a refusal leaves room for the other regions.
    for (const wanted of [most, Math.max(most * ADDRESS_SPACE_SHARE, 2 * needed), 2 * needed, needed]) {
      const buffer = tryAllocate(budget.memory, 4 * Math.max(needed, Math.floor(Math.min(wanted, most))));
      if (!buffer) continue;
      if (this.isShared) budget.moves++;
      this.moveTo(new Int32Array(buffer));
      this.isShared = true;
      return true;
    }
    return false;
  }

  private moveTo(words: Int32Array): void {
    words.set(this.words.subarray(0, this.length));
    this.words = words;
  }
}

/** For the few counters that threads share, which no budget counts. */
export function sharedBytes(memory: Memory, bytes: number): ArrayBufferLike {
  const buffer = tryAllocate(memory, bytes);
  if (!buffer) throw new OutOfMemory();
  return buffer;
}

function tryAllocate(memory: Memory, bytes: number): ArrayBufferLike | undefined {
  try {
    return memory.allocate(bytes);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** V8 does not count shared memory, so it may keep dead stores for ever. It does count this, which is never touched. */
function promptCollection(memory: Memory): void {
  if (memory.addressSpace() > RESERVATION_FACTOR * DECOY_BYTES) new ArrayBuffer(DECOY_BYTES);
}
