import { Header, KeyTable, type TableMemory } from "./key-table";
import { type Budget, Region, sharedWords } from "./memory";

const FIRST_SLOTS = 1024;
const MAX_SLOTS = 2 ** 31 - 1;
/** Tables grow fourfold up to this many slots. */
const SMALL_SLOTS = 1 << 22;
/** From this size the arrays stay where they are. */
const SETTLED_SLOTS = 1 << 16;
const USUAL_LOAD = 0.78;
/** The load that is borne when there is no memory for more slots, or the search is about to end. */
const MAX_LOAD = 0.92;

/** What `TableKeeper.makeRoom` did. After "resized" the slots must be cleared and every id indexed again. */
export type Room = "extended" | "resized" | "none";

interface Column {
  readonly region: Region;
  readonly bitsPerId: number;
}

/** Owns the memory of a `KeyTable` and decides how it grows. No thread may use the table meanwhile. */
export class TableKeeper {
  readonly table: KeyTable;
  private readonly header = sharedWords(Header.Length);
  private readonly keys: Region;
  private readonly slots: Region;
  private readonly holes: Region;
  private readonly columns: Column[] = [];

  constructor(
    words: number,
    private readonly budget: Budget,
  ) {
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

  /** `forecast` guesses the final number of ids. A large table that is nearly done is not worth rebuilding. */
  makeRoom(forecast?: number): Room {
    const { header } = this;
    const slots = header[Header.Slots];
    const isNearlyDone = slots >= SMALL_SLOTS && forecast !== undefined && forecast < slots * MAX_LOAD;
    const isDue = header[Header.IdLimit] >= Math.floor(slots * (isNearlyDone ? MAX_LOAD : USUAL_LOAD));
    const resized = isDue && this.resize(forecast ?? 0);
    const load = header[Header.IdLimit] < Math.floor(header[Header.Slots] * USUAL_LOAD) ? USUAL_LOAD : MAX_LOAD;
    const extended = this.extend(Math.floor(header[Header.Slots] * load));
    if (header[Header.Slots] >= SETTLED_SLOTS || this.keys.isShared) this.share();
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

  private resize(forecast: number): boolean {
    const { header, bytesPerId } = this;
    const slots = header[Header.Slots];
    const wanted = Math.max(FIRST_SLOTS, slots * growthFactor(slots, header[Header.Words], forecast));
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
    return { header: this.header, keys: this.keys.words, slots: this.slots.words, holes: this.holes.words };
  }
}

/**
 * Rebuilding is dear, so tables grow as fast as they can while those of five million keys or more stay within
 * 16 bytes a key. Two-word keys leave the least room, unless many more are to come.
 */
function growthFactor(slots: number, words: number, forecast: number): number {
  if (slots < SMALL_SLOTS) return 4;
  if (slots === SMALL_SLOTS) return words === 1 ? 3.25 : 2.25;
  if (words === 1) return 2.3;
  return words !== 2 || forecast > 1.3 * slots ? 2 : 1.4;
}
