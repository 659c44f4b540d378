import { fixedWords } from "../machine/fixed-words";
import { createProber, type Prober } from "./prober";
import { type Rows, rowsOf } from "./rows";
import {
  createGroup,
  createOpenSieve,
  createSieve,
  type Group,
  lineBitsFor,
  MAX_SIFTED_WORDS,
  type Sieve,
} from "./sieve";
import { specialise } from "./specialise";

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

/** Keys whose cache misses are overlapped, unless they are so wide that they would flood the cache. */
const GROUP = 512;
const GROUP_WORDS = 1 << 13;
/**
 * From this many slots, a sieve that outgrows the core's own cache is still cheaper than the table. It pays if the
 * usual one lets through this many keys for each that is new.
 */
const HUGE_SLOTS = 1 << 25;
const LEAKY_RATIO = 1.5;

interface Kernel {
  readonly words: number;
  readonly memory: TableMemory;
  readonly rows: Rows;
  readonly groupSize: number;
  readonly group: Group;
  readonly sieve: Sieve;
  readonly openSieve: Sieve;
  readonly prober: Prober;
}

/**
 * Gives keys of a fixed width dense ids. Threads need no lock: each writes a new key under an id of its own, and
 * then publishes the id by compare-and-swap. `TableKeeper` makes room.
 */
export class KeyTable {
  /** Ids taken at a time while other threads insert too; 0 when alone. */
  private blockSize = 0;
  /** The ids that this thread may use: the next, and the end. */
  private readonly block = fixedWords(2);
  /** Counted while this thread is alone. */
  private strangerCount = 0;
  private addedCount = 0;
  private hasLargeSieve = false;
  private latestKernel: Kernel | undefined;

  constructor(public memory: TableMemory) {}

  get idCount(): number {
    return this.memory.header[Header.NextId];
  }

  get keyCount(): number {
    return this.idCount - this.memory.header[Header.HoleCount];
  }

  get hasHoles(): boolean {
    return this.memory.header[Header.HoleCount] !== 0;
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

  /**
   * Finds or adds consecutive keys and writes their ids. False if it ran out of ids: make room and repeat.
   * Keys that a `Thinner` has passed are not sifted again.
   */
  insertAll(source: Int32Array, offset: number, count: number, ids?: Int32Array, areThinned = false): boolean {
    const { block } = this;
    const { header } = this.memory;
    if (header[Header.Slots] === 0) return count === 0;
    const { kernel } = this;
    const { words, rows, groupSize, group, prober } = kernel;
    const sieve = areThinned ? kernel.openSieve : kernel.sieve;
    const alone = this.blockSize === 0;
    if (alone) {
      block[0] = header[Header.NextId];
      block[1] = header[Header.IdLimit];
    }
    let fits = true;
    for (let first = 0; fits && first < count; first += groupSize) {
      const size = Math.min(groupSize, count - first);
      const from = offset + first * words;
      // Depth-first searches bring one key at a time, and making a view costs more than copying that.
      if (size === 1) rows.copy(source, from, group.keys, 0);
      else group.keys.set(source.subarray(from, from + size * words));
      const strangers = sieve.sift(size);
      if (alone) this.strangerCount += strangers;
      fits = prober.insert(strangers, header[Header.Slots], alone);
      if (fits) sieve.learn(strangers);
      else kernel.sieve.forget();
      if (fits && ids) sieve.writeIds(size, ids, first);
    }
    if (alone) {
      this.addedCount += block[0] - header[Header.NextId];
      header[Header.NextId] = block[0];
      this.reviewSieve();
    }
    return fits;
  }

  /** Enters these ids into slots that were cleared. */
  index(from: number, to: number): void {
    const { groupSize, prober } = this.kernel;
    const slotCount = this.memory.header[Header.Slots];
    for (let first = from; first < to; first += groupSize) {
      prober.index(first, Math.min(groupSize, to - first), slotCount, this.blockSize === 0);
    }
  }

  private reviewSieve(): void {
    if (this.hasLargeSieve || this.memory.header[Header.Slots] < HUGE_SLOTS) return;
    this.hasLargeSieve = this.strangerCount > LEAKY_RATIO * this.addedCount;
    if (this.hasLargeSieve) this.latestKernel = undefined;
  }

  private get kernel(): Kernel {
    const { header } = this.memory;
    const kernel = this.latestKernel;
    if (kernel?.memory === this.memory && kernel.words === header[Header.Words]) return kernel;
    this.latestKernel = this.createKernel();
    return this.latestKernel;
  }

  /** Shared arrays never move and belong to a table of some size, so code is worth compiling for them alone. */
  private createKernel(): Kernel {
    const { hasLargeSieve } = this;
    const { header, keys, slots, holes } = this.memory;
    const words = header[Header.Words];
    const isSettled = slots.buffer instanceof SharedArrayBuffer;
    const groupSize = Math.min(isSettled ? GROUP : GROUP / 8, Math.ceil(GROUP_WORDS / words));
    const rows = rowsOf(words);
    const group = createGroup(new Int32Array(groupSize * words), words);
    const prepared = <Factory extends (...parameters: never[]) => unknown>(factory: Factory): Factory =>
      isSettled ? specialise(factory) : factory;
    const openSieve = prepared(createOpenSieve)(words, group, rows);
    const sieve =
      words > MAX_SIFTED_WORDS
        ? openSieve
        : prepared(createSieve)(words, group, rows, lineBitsFor(words) + (hasLargeSieve ? 6 : isSettled ? 0 : -6));
    const takeBlock = (): boolean => this.takeBlock();
    const prober = prepared(createProber)(
      { words, keys, slots, holes, isLarge: isSettled, block: this.block, takeBlock },
      group,
      rows,
    );
    return { words, memory: this.memory, rows, groupSize, group, sieve, openSieve, prober };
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
