import { hashAll, scaleFor } from "./hash";
import { copyWords, sameWords } from "./words";

/** The arrays of a table. Once they are shared memory, each thread can put its own `KeyTable` over them. */
export interface TableMemory {
  readonly header: Int32Array;
  /** The key with a given id is at `id * words`. */
  readonly keys: Int32Array;
  /** 0 if empty, else id + 1 in the low bits and, in all the others, a tag from the key's hash. */
  readonly slots: Int32Array;
  /** A bit for each id that a thread took and did not use. */
  readonly holes: Int32Array;
}

export const Header = { Words: 0, Slots: 1, IdLimit: 2, NextId: 3, HoleCount: 4, Length: 5 } as const;

/** Keys whose cache misses are overlapped. */
const GROUP = 256;

/**
 * Gives keys of a fixed width dense ids, by linear probing. Threads need no lock: each writes a new key under an id
 * of its own, and then publishes the id by compare-and-swap. `TableKeeper` makes room.
 */
export class KeyTable {
  /** Keeps the compiler from dropping the loads that only warm the cache. */
  touched = 0;
  /** Ids taken at a time while other threads insert too; 0 when alone. */
  private blockSize = 0;
  private nextId = 0;
  private blockEnd = 0;
  private readonly hashes = new Int32Array(GROUP);
  private readonly places = new Int32Array(GROUP);
  private readonly candidates = new Int32Array(GROUP);

  constructor(public memory: TableMemory) {}

  get idCount(): number {
    return this.memory.header[Header.NextId];
  }

  get keyCount(): number {
    return this.idCount - this.memory.header[Header.HoleCount];
  }

  isHole(id: number): boolean {
    return (this.memory.holes[id >>> 5] & (1 << id)) !== 0;
  }

  /** From now until `leave`, other threads may be writing too. */
  join(blockSize: number): void {
    this.blockSize = blockSize;
    this.nextId = this.blockEnd = 0;
  }

  leave(): void {
    const { header, holes } = this.memory;
    for (let id = this.nextId; id < this.blockEnd; id++) Atomics.or(holes, id >>> 5, 1 << id);
    Atomics.add(header, Header.HoleCount, this.blockEnd - this.nextId);
    this.blockSize = 0;
  }

  /** Finds or adds consecutive keys and writes their ids. False if it ran out of ids: make room and repeat. */
  insertAll(source: Int32Array, offset: number, count: number, ids: Int32Array): boolean {
    const { header } = this.memory;
    const words = header[Header.Words];
    if (header[Header.Slots] === 0) return count === 0;
    const alone = this.blockSize === 0;
    if (alone) {
      this.nextId = header[Header.NextId];
      this.blockEnd = header[Header.IdLimit];
    }
    let fits = true;
    for (let first = 0; fits && first < count; first += GROUP) {
      const size = Math.min(GROUP, count - first);
      this.touchSlots(source, offset + first * words, size);
      this.touchKeys(size);
      fits = this.settle(source, offset + first * words, size, ids, first);
    }
    if (alone) header[Header.NextId] = this.nextId;
    return fits;
  }

  /** Enters these ids into slots that were cleared. */
  index(from: number, to: number): void {
    const { header, keys, slots } = this.memory;
    const { hashes, places } = this;
    const slotCount = header[Header.Slots];
    const idBits = idBitsFor(slotCount);
    const alone = this.blockSize === 0;
    for (let first = from; first < to; first += GROUP) {
      const size = Math.min(GROUP, to - first);
      this.touchSlots(keys, first * header[Header.Words], size);
      for (let i = 0; i < size; i++) {
        if (this.isHole(first + i)) continue;
        const entry = (hashes[i] << idBits) | (first + i + 1);
        let place = places[i];
        while (slots[place] !== 0 || (!alone && Atomics.compareExchange(slots, place, 0, entry) !== 0)) {
          if (++place === slotCount) place = 0;
        }
        if (alone) slots[place] = entry;
      }
    }
  }

  /** Loads each key's first slot in a loop with no branch, so that the processor waits for many at once. */
  private touchSlots(source: Int32Array, offset: number, count: number): void {
    const { header, slots } = this.memory;
    const { hashes, places } = this;
    const scale = scaleFor(header[Header.Slots]);
    hashAll(source, offset, header[Header.Words], count, hashes);
    for (let i = 0; i < count; i++) places[i] = (hashes[i] >>> 0) * scale;
    let touched = 0;
    for (let i = 0; i < count; i++) touched |= slots[places[i]];
    this.touched = touched & 1;
  }

  /** Moves each place on to a slot that is empty or has the right tag, and loads the keys that those name. */
  private touchKeys(count: number): void {
    const { header, keys, slots } = this.memory;
    const { hashes, places, candidates } = this;
    const words = header[Header.Words];
    const slotCount = header[Header.Slots];
    const idBits = idBitsFor(slotCount);
    let found = 0;
    for (let i = 0; i < count; i++) {
      const tag = hashes[i] << idBits;
      let place = places[i];
      for (let entry = slots[place]; entry !== 0; entry = slots[place]) {
        if ((entry ^ tag) >>> idBits === 0) {
          candidates[found++] = (entry ^ tag) - 1;
          break;
        }
        if (++place === slotCount) place = 0;
      }
      places[i] = place;
    }
    let touched = 0;
    for (let i = 0; i < found; i++) touched |= keys[candidates[i] * words];
    this.touched = touched & 1;
  }

  private settle(source: Int32Array, offset: number, count: number, ids: Int32Array, firstId: number): boolean {
    const { header, keys, slots } = this.memory;
    const { hashes, places } = this;
    const words = header[Header.Words];
    const slotCount = header[Header.Slots];
    const idBits = idBitsFor(slotCount);
    const alone = this.blockSize === 0;
    for (let i = 0, at = offset; i < count; i++, at += words) {
      const tag = hashes[i] << idBits;
      let place = places[i];
      let id = 0;
      for (;;) {
        const entry = slots[place];
        if (entry === 0) {
          if (this.nextId === this.blockEnd && (alone || !this.takeBlock())) return false;
          id = this.nextId;
          copyWords(source, at, keys, id * words, words);
          if (alone) slots[place] = tag | (id + 1);
          else if (Atomics.compareExchange(slots, place, 0, tag | (id + 1)) !== 0) continue;
          this.nextId = id + 1;
          break;
        }
        if ((entry ^ tag) >>> idBits === 0) {
          id = (entry ^ tag) - 1;
          if (sameWords(source, at, keys, id * words, words)) break;
        }
        if (++place === slotCount) place = 0;
      }
      ids[firstId + i] = id;
    }
    return true;
  }

  private takeBlock(): boolean {
    const { header } = this.memory;
    for (;;) {
      const from = Atomics.load(header, Header.NextId);
      const to = Math.min(from + this.blockSize, header[Header.IdLimit]);
      if (from === to) return false;
      if (Atomics.compareExchange(header, Header.NextId, from, to) === from) {
        this.nextId = from;
        this.blockEnd = to;
        return true;
      }
    }
  }
}

/** There are always fewer ids than slots. */
function idBitsFor(slotCount: number): number {
  return 32 - Math.clz32(slotCount - 1);
}
