import type { KeyBatch } from "./duplicate-cache";
import type { Rows } from "./rows";

/** See `TableMemory` and `KeyTable`. */
export interface ProberParts {
  readonly words: number;
  readonly keys: Int32Array;
  readonly slots: Int32Array;
  readonly holes: Int32Array;
  readonly isLarge: boolean;
  readonly block: Int32Array;
  readonly takeBlock: () => boolean;
}

/**
 * Linear probing for a batch of keys at a time. Each access that will miss the cache is first made for the whole
 * batch in a loop that does nothing else, so that the processor waits for many at once.
 */
export interface Prober {
  /** Gives the first `count` misses of the duplicate cache their ids. False if ids ran out. */
  insert(count: number, slotCount: number, alone: boolean): boolean;
  /** Enters stored keys, known to be distinct, into the slots. */
  index(firstId: number, count: number, slotCount: number, alone: boolean): void;
}

/** Self-contained, for `specialise`. */
export function createProber(parts: ProberParts, batch: KeyBatch, rows: Rows): Prober {
  const { words, takeBlock } = parts;
  const { hash, difference, copy } = rows;
  const batchSize = batch.hashes.length;
  const scratch = {
    // Touching goes four at a time, and may run past the end.
    places: new Int32Array(batchSize + 3),
    /** The keys that must probe on; after probing, those that have stopped at a slot with their tag. */
    pending: new Int32Array(batchSize),
    /** How many have stopped at the end of a cache line instead, and then which. */
    crossing: new Int32Array(1 + batchSize),
    /** Keeps the compiler from dropping the loads that only warm the cache. */
    touched: new Int32Array(1),
  };

  /** There are always fewer ids than slots. */
  const idBitsFor = (slotCount: number): number => 32 - Math.clz32(slotCount - 1);

  const touchSlots = (count: number, slotCount: number): void => {
    const { slots } = parts;
    const { hashes } = batch;
    const { places } = scratch;
    const scale = slotCount / 2 ** 31;
    for (let i = 0; i < count; i++) places[i] = (hashes[i] >>> 1) * scale;
    let sum = 0;
    for (let i = 0; i < count; i += 4) {
      sum |= slots[places[i]] | slots[places[i + 1]] | slots[places[i + 2]] | slots[places[i + 3]];
    }
    scratch.touched[0] = sum;
  };

  /**
   * Probes for each pending key, up to an empty slot, where it is added, or to one with its tag, where it
   * stays pending. Returns how many do, or -1 if ids ran out. In a large table it also stops before the next cache
   * line, which would be a miss that overlaps no other. Where lines begin is a guess: glibc puts 16 bytes first.
   */
  const probe = (count: number, slotCount: number, alone: boolean): number => {
    const { keys, slots, block } = parts;
    const { keys: sought, offsets, hashes, ids } = batch;
    const { places, pending, crossing } = scratch;
    const idBits = idBitsFor(slotCount);
    const tagMask = -1 << idBits;
    const lineMask = parts.isLarge ? 15 : -1;
    // V8 would otherwise work out at each turn whether the parameter is truthy.
    const isAlone = alone === true;
    let left = 0;
    let crossed = 0;
    for (let n = 0; n < count; n++) {
      const i = pending[n];
      const tag = hashes[i] << idBits;
      for (let place = places[i]; ; ) {
        const entry = slots[place];
        if (entry === 0) {
          if (block[0] === block[1] && (isAlone || !takeBlock())) return -1;
          const id = block[0];
          copy(sought, offsets[i], keys, id * words);
          if (isAlone) slots[place] = tag | (id + 1);
          else if (Atomics.compareExchange(slots, place, 0, tag | (id + 1)) !== 0) continue;
          block[0] = id + 1;
          ids[i] = id;
          break;
        }
        if (++place === slotCount) place = 0;
        if ((entry & tagMask) === tag) {
          ids[i] = (entry & ~tagMask) - 1;
          places[i] = place;
          pending[left++] = i;
          break;
        }
        if (((place + 4) & lineMask) === 0) {
          places[i] = place;
          crossing[++crossed] = i;
          break;
        }
      }
    }
    crossing[0] = crossed;
    return left;
  };

  /** Compares each pending key with the stored one that has its tag. Returns how many must probe on. */
  const compare = (count: number): number => {
    const { keys, slots } = parts;
    const { keys: sought, offsets, ids } = batch;
    const { pending, crossing, places } = scratch;
    const crossed = crossing[0];
    let sum = 0;
    for (let n = 1; n <= crossed; n++) sum |= slots[places[crossing[n]]];
    for (let n = 0; n < count; n++) sum |= keys[ids[pending[n]] * words];
    scratch.touched[0] = sum;
    let left = 0;
    for (let n = 0; n < count; n++) {
      const i = pending[n];
      pending[left] = i;
      left += +(difference(sought, offsets[i], keys, ids[i] * words) !== 0);
    }
    for (let n = 1; n <= crossed; n++) pending[left++] = crossing[n];
    return left;
  };

  return {
    insert(count, slotCount, alone): boolean {
      const { pending } = scratch;
      touchSlots(count, slotCount);
      for (let i = 0; i < count; i++) pending[i] = i;
      for (let left = count; left > 0; left = compare(left)) {
        left = probe(left, slotCount, alone);
        if (left < 0) return false;
      }
      return true;
    },
    index(firstId, count, slotCount, alone): void {
      const { keys, slots, holes } = parts;
      const { hashes } = batch;
      const { places } = scratch;
      const idBits = idBitsFor(slotCount);
      for (let i = 0; i < count; i++) hashes[i] = hash(keys, (firstId + i) * words, 0);
      touchSlots(count, slotCount);
      for (let i = 0, id = firstId; i < count; i++, id++) {
        if ((holes[id >>> 5] & (1 << id)) !== 0) continue;
        const entry = (hashes[i] << idBits) | (id + 1);
        let place = places[i];
        while (slots[place] !== 0 || (!alone && Atomics.compareExchange(slots, place, 0, entry) !== 0)) {
          if (++place === slotCount) place = 0;
        }
        if (alone) slots[place] = entry;
      }
    },
  };
}
