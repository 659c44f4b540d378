import { ClaimClass, type Machine } from "../../machine/machine";
import { type Budget, Region, sharedBytes } from "../../store/memory";
import { DEGREE_SHIFT, headWordsOf, Row, StateGraph, writeHead } from "../graph/state-graph";

/** What a breadth-first search keeps of each state that it expands. */
export interface Recording {
  /** Keep only the states with `ClaimClass.MayCycle`, and only their edges to such states. */
  readonly onlyMayCycle: boolean;
  readonly movers: boolean;
}

/** The arrays of a `StateGraph`, which threads fill together. */
export interface GraphMemory {
  readonly recording: Recording;
  /** The next free word of `rows`, how many there are, and how many a failed `commit` needed. */
  readonly extent: Uint32Array;
  readonly rowOf: Int32Array;
  readonly rows: Int32Array;
}

enum Extent {
  Next,
  Limit,
  Shortfall,
  Length,
}

/** One thread's writer of a graph's rows, a batch at a time. */
export class Recorder {
  private readonly headWords: number;
  /** By batch index, a row up to its first edge. */
  private readonly heads: Int32Array;
  private readonly draft: Int32Array;
  private draftWords = 0;
  /** Pairs of a state's id and the place of its row in the draft. */
  private readonly drafted: Int32Array;
  private draftedCount = 0;

  constructor(
    private readonly machine: Machine,
    public memory: GraphMemory,
  ) {
    this.headWords = headWordsOf(machine);
    this.heads = new Int32Array(this.headWords * machine.batchLimit);
    this.draft = new Int32Array(this.heads.length + 2 * machine.movers.length);
    this.drafted = new Int32Array(2 * machine.batchLimit);
  }

  /** Call straight after expanding the state. */
  noteExpansion(index: number, states: Int32Array, offset: number): void {
    writeHead(this.machine, states, offset, this.heads, index * this.headWords);
  }

  /** Drafts the row of the state with that batch index, whose successors are still in the machine. */
  draftRow(id: number, index: number, ids: Int32Array, from: number, to: number): void {
    const { machine, headWords, heads, draft } = this;
    const { onlyMayCycle, movers } = this.memory.recording;
    const { words } = machine.code;
    if (onlyMayCycle && (heads[index * headWords + Row.Degree] & ClaimClass.MayCycle) === 0) return;
    const row = this.draftWords;
    let at = row;
    for (let word = 0; word < headWords; word++) draft[at++] = heads[index * headWords + word];
    for (let edge = from; edge < to; edge++) {
      if (onlyMayCycle && (machine.classify(machine.successors, edge * words) & ClaimClass.MayCycle) === 0) continue;
      draft[at++] = ids[edge];
      if (movers) draft[at++] = machine.movers[edge];
    }
    draft[row + Row.Degree] |= ((at - row - headWords) >> (movers ? 1 : 0)) << DEGREE_SHIFT;
    this.draftWords = at;
    this.drafted[this.draftedCount++] = id;
    this.drafted[this.draftedCount++] = row;
  }

  /** Publishes the drafted rows. False, with the drafts dropped, if there is no room. */
  commit(): boolean {
    const { draft, draftWords, drafted, draftedCount } = this;
    const { extent, rowOf, rows } = this.memory;
    this.draftWords = this.draftedCount = 0;
    if (draftWords === 0) return true;
    let base = 0;
    do {
      base = extent[Extent.Next];
      if (base + draftWords > extent[Extent.Limit]) {
        extent[Extent.Shortfall] = draftWords;
        return false;
      }
    } while (Atomics.compareExchange(extent, Extent.Next, base, base + draftWords) !== base);
    for (let word = 0; word < draftWords; word++) rows[base + word] = draft[word];
    for (let at = 0; at < draftedCount; at += 2) rowOf[drafted[at]] = base + drafted[at + 1];
    return true;
  }
}

/** Owns the memory into which `Recorder`s write. `rowOf` is a column of the store. */
export class GraphAllocator {
  readonly recorder: Recorder;
  private readonly extent: Uint32Array;
  private readonly rows: Region;

  constructor(
    private readonly machine: Machine,
    private readonly rowOf: Region,
    private readonly budget: Budget,
    private readonly recording: Recording,
  ) {
    this.extent = new Uint32Array(sharedBytes(budget.memory, 4 * Extent.Length));
    // Row 0 means "none".
    this.extent[Extent.Next] = 1;
    this.rows = new Region(budget);
    this.recorder = new Recorder(machine, this.memory());
  }

  get spareBytes(): number {
    return 4 * Math.max(0, this.rows.length - this.extent[Extent.Next]);
  }

  /** Call after the store has grown too, since that may move `rowOf`. */
  makeRoom(): boolean {
    const { rows, extent } = this;
    const needed = extent[Extent.Next] + extent[Extent.Shortfall];
    const spare = Math.floor(Math.min(needed + 1024, this.budget.free / 32));
    const fits = extent[Extent.Shortfall] === 0 || rows.ensure(needed + spare) || rows.ensure(needed);
    extent[Extent.Limit] = rows.length;
    extent[Extent.Shortfall] = 0;
    this.recorder.memory = this.memory();
    return fits;
  }

  share(): GraphMemory {
    this.rowOf.share();
    this.rows.share();
    this.recorder.memory = this.memory();
    return this.recorder.memory;
  }

  /** Valid until the search goes on. */
  graph(size: number): StateGraph {
    return new StateGraph(size, this.rowOf.words, this.rows.words, this.machine, this.recording.movers);
  }

  private memory(): GraphMemory {
    return { recording: this.recording, extent: this.extent, rowOf: this.rowOf.words, rows: this.rows.words };
  }
}
