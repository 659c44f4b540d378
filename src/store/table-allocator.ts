import { Header, KeyTable, type TableMemory } from "./key-table";
import { type Budget, Region, sharedBytes } from "./memory";
import { FIRST_SLOTS, growthFactor, LARGE_SLOTS, MAX_LOAD, USUAL_LOAD } from "./tuning";

const MAX_SLOTS = 2 ** 31 - 1;

/** What `TableAllocator.makeRoom` did. After "resized" the slots must be cleared and every id indexed again. */
export type Room = "extended" | "resized" | "none";

interface Column {
  readonly region: Region;
  readonly bitsPerId: number;
}

/** Owns the memory of a `KeyTable` and decides how it grows. No thread may use the table meanwhile. */
export class TableAllocator {
  readonly table: KeyTable;
  private readonly header: Int32Array;
  private readonly keys: Region;
  private readonly slots: Region;
  private readonly holes: Region;
  private readonly columns: Column[] = [];

  constructor(
    words: number,
    private readonly budget: Budget,
  ) {
    this.header = new Int32Array(sharedBytes(budget.memory, 4 * Header.Length));
    this.header[Header.Words] = words;
    this.keys = new Region(budget);
    this.slots = new Region(budget);
    this.holes = this.addColumn(1);
    this.table = new KeyTable(this.memory());
  }

  /** An array that always has this many bits for each id. Add it before the first key. */
  addColumn(bitsPerId: number): Region {
    const region = new Region(this.budget);
    this.columns.push({ region, bitsPerId });
    return region;
  }

  get isFull(): boolean {
    return this.header[Header.NextId] === this.header[Header.IdLimit];
  }

  /** Paid for, but not written yet. */
  get spareBytes(): number {
    return (this.header[Header.IdLimit] - this.header[Header.NextId]) * this.bytesPerId;
  }

  share(): TableMemory {
    for (const region of [this.keys, this.slots, this.holes]) region.share();
    return this.publish();
  }

  makeRoom(): Room {
    const { header } = this;
    const resized = header[Header.IdLimit] >= Math.floor(header[Header.Slots] * USUAL_LOAD) && this.resize();
    const load = header[Header.IdLimit] < Math.floor(header[Header.Slots] * USUAL_LOAD) ? USUAL_LOAD : MAX_LOAD;
    const extended = this.extend(Math.floor(header[Header.Slots] * load));
    if (header[Header.Slots] >= LARGE_SLOTS || this.keys.isShared) this.share();
    else this.publish();
    if (resized) return "resized";
    return extended ? "extended" : "none";
  }

  private get bytesPerId(): number {
    return this.columns.reduce((bytes, column) => bytes + column.bitsPerId / 8, 4 * this.header[Header.Words]);
  }

  /** What further ids can draw on: keys that were made narrower leave paid words behind. */
  private get freeBytes(): number {
    return this.budget.free + 4 * (this.keys.length - this.header[Header.IdLimit] * this.header[Header.Words]);
  }

  private resize(): boolean {
    const { header, bytesPerId } = this;
    const slots = header[Header.Slots];
    const wanted = Math.max(FIRST_SLOTS, slots * growthFactor(slots, header[Header.Words]));
    // The size at which slots and ids would run out together.
    const balanced = (this.freeBytes + 4 * slots + bytesPerId * header[Header.IdLimit]) / (4 + bytesPerId * USUAL_LOAD);
    const size = Math.floor(Math.min(wanted, balanced, slots + this.budget.free / 4, MAX_SLOTS));
    if (size * USUAL_LOAD < slots * MAX_LOAD + 2 || !this.slots.ensure(size)) return false;
    header[Header.Slots] = size;
    return true;
  }

  /** Takes only a share of what is free, since other structures grow too. */
  private extend(most: number): boolean {
    const { header } = this;
    const limit = header[Header.IdLimit];
    const doubled = Math.max(limit, Math.ceil(2048 / header[Header.Words]));
    const share = Math.ceil(this.freeBytes / this.bytesPerId / 8);
    for (let step = Math.min(most - limit, doubled, share); step > 0; step >>= 1) {
      const ids = limit + step;
      if (
        this.keys.ensure(ids * header[Header.Words]) &&
        this.columns.every(({ region, bitsPerId }) => region.ensure(Math.ceil((ids * bitsPerId) / 32)))
      ) {
        header[Header.IdLimit] = ids;
        return true;
      }
    }
    return false;
  }

  /** The table compiles new code for new memory, so it gets that only if an array has moved. */
  private publish(): TableMemory {
    const { keys, slots, holes } = this.table.memory;
    if (keys !== this.keys.words || slots !== this.slots.words || holes !== this.holes.words) {
      this.table.memory = this.memory();
    }
    return this.table.memory;
  }

  private memory(): TableMemory {
    const { header, keys, slots, holes } = this;
    return { header, keys: keys.words, slots: slots.words, holes: holes.words, isLarge: slots.isShared };
  }
}
