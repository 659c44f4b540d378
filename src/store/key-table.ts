import { copyWords } from "../base/words";
import { fixedWords } from "../machine/fixed-words";
import { createDuplicateCache, createEmptyCache, type DuplicateCache, type KeyBatch } from "./duplicate-cache";
import { createProber, type Prober } from "./prober";
import { rowsOf } from "./rows";
import { specialise } from "./specialise";
import { batchSizeFor, CACHE_WORDS, MAX_CACHED_WORDS } from "./tuning";

/** The arrays of a table. Once they are shared memory, each thread can put its own `KeyTable` over them. */
export interface TableMemory {
  readonly header: Int32Array;
  /** The key with a given id is at `id * words`. */
  readonly keys: Int32Array;
  /** 0 if empty, else id + 1 in the low bits and, in all the others, a tag from the key's hash. */
  readonly slots: Int32Array;
  /** A bit for each id that a thread took and did not use. */
  readonly holes: Int32Array;
  /** The table is, or is likely to become, too large for the cache. Its arrays then stay where they are. */
  readonly isLarge: boolean;
}

export const Header = { Words: 0, Slots: 1, IdLimit: 2, NextId: 3, HoleCount: 4, Length: 5 } as const;

/** The code and the buffers for one `TableMemory` and one width of key. */
interface Kernel {
  readonly words: number;
  readonly memory: TableMemory;
  readonly batch: KeyBatch;
  readonly cache: DuplicateCache;
  readonly prober: Prober;
}

/**
 * Gives keys of a fixed width dense ids. Threads need no lock: each writes a new key under an id of its own, and
 * then publishes the id by compare-and-swap; the loser of a race compares keys and takes the winner's id. So a key has
 * one id, the same in every thread and for ever. `TableAllocator` makes room.
 */
export class KeyTable {
  /** Ids taken at a time while other threads insert too; 0 when alone. */
  private blockSize = 0;
  /** The ids that this thread may use: the next, and the end. */
  private readonly block = fixedWords(2);
  private latestKernel: Kernel | undefined;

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
    this.block.fill(0);
  }

  leave(): void {
    const { header, holes } = this.memory;
    const [from, to] = this.block;
    for (let id = from; id < to; id++) Atomics.or(holes, id >>> 5, 1 << id);
    Atomics.add(header, Header.HoleCount, to - from);
    this.blockSize = 0;
  }

  /** Finds or adds consecutive keys and writes their ids. False if it ran out of ids: make room and repeat. */
  insertAll(source: Int32Array, offset: number, count: number, ids?: Int32Array): boolean {
    const { block } = this;
    const { header } = this.memory;
    if (header[Header.Slots] === 0) return count === 0;
    const { words, batch, cache, prober } = this.kernel;
    const alone = this.blockSize === 0;
    if (alone) {
      block[0] = header[Header.NextId];
      block[1] = header[Header.IdLimit];
    }
    let fits = true;
    for (let first = 0; fits && first < count; first += batch.ids.length) {
      const size = Math.min(batch.ids.length, count - first);
      const from = offset + first * words;
      // A narrow level brings one key at a time, and making a view costs more than copying that.
      if (size === 1) copyWords(source, from, batch.keys, 0, words);
      else batch.keys.set(source.subarray(from, from + size * words));
      const misses = cache.filter(size);
      fits = prober.insert(misses, header[Header.Slots], alone);
      if (fits) cache.learn(misses);
      else cache.clear();
      if (fits && ids) cache.writeIds(size, ids, first);
    }
    if (alone) header[Header.NextId] = block[0];
    return fits;
  }

  /** Enters these ids into slots that were cleared. */
  index(from: number, to: number): void {
    const { batch, prober } = this.kernel;
    const slotCount = this.memory.header[Header.Slots];
    for (let first = from; first < to; first += batch.ids.length) {
      prober.index(first, Math.min(batch.ids.length, to - first), slotCount, this.blockSize === 0);
    }
  }

  private get kernel(): Kernel {
    const { header } = this.memory;
    const kernel = this.latestKernel;
    if (kernel?.memory === this.memory && kernel.words === header[Header.Words]) return kernel;
    this.latestKernel = this.createKernel();
    return this.latestKernel;
  }

  private createKernel(): Kernel {
    const { memory, block } = this;
    const { header, keys, slots, holes, isLarge } = memory;
    const words = header[Header.Words];
    const size = Math.ceil(batchSizeFor(words) / (isLarge ? 1 : 8));
    const column = (): Int32Array => new Int32Array(size);
    const batch = { keys: new Int32Array(size * words), offsets: column(), hashes: column(), ids: column() };
    const rows = rowsOf(words);
    const prepare: typeof specialise = isLarge ? specialise : (factory) => factory;
    const createCache = words > MAX_CACHED_WORDS ? createEmptyCache : createDuplicateCache;
    const cache = prepare(createCache)(words, batch, rows, isLarge ? CACHE_WORDS.large : CACHE_WORDS.small);
    const takeBlock = (): boolean => this.takeBlock();
    const prober = prepare(createProber)({ words, keys, slots, holes, isLarge, block, takeBlock }, batch, rows);
    return { words, memory, batch, cache, prober };
  }

  private takeBlock(): boolean {
    const { header } = this.memory;
    for (;;) {
      const from = Atomics.load(header, Header.NextId);
      const to = Math.min(from + this.blockSize, header[Header.IdLimit]);
      if (from === to) return false;
      if (Atomics.compareExchange(header, Header.NextId, from, to) === from) {
        this.block[0] = from;
        this.block[1] = to;
        return true;
      }
    }
  }
}
