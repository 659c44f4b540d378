import { ClaimClass, type Machine } from "../../machine/machine";
import type { Batch } from "./batch";
import { headWordsOf, type Recording, Row } from "./graph";

export interface GraphMemory {
  readonly recording: Recording;
  /** The next free word of `rows`, how many there are, and how many a failed `commit` needed. */
  readonly extent: Uint32Array;
  readonly rowOf: Int32Array;
  readonly rows: Int32Array;
}

export const Extent = { Next: 0, Limit: 1, Shortfall: 2, Length: 3 } as const;

/** One thread's writer of the rows of a `RecordedGraph`, a batch at a time. */
export class Recorder {
  private readonly headWords: number;
  private draft = new Int32Array(0);
  private draftWords = 0;
  /** Pairs of a state's id and the place of its row in the draft. */
  private readonly drafted: Int32Array;
  private draftedCount = 0;

  constructor(
    private readonly machine: Machine,
    public memory: GraphMemory,
  ) {
    this.headWords = headWordsOf(machine);
    this.drafted = new Int32Array(2 * machine.batchLimit);
  }

  /** Completes the head of a row. Call straight after expanding the state. */
  noteExpansion(heads: Int32Array, seat: number, states: Int32Array, offset: number): void {
    const { machine, headWords } = this;
    const head = seat * headWords;
    for (let word = Row.Enabled; word < headWords; word++) heads[head + word] = machine.enabled[word - Row.Enabled];
    heads[head + Row.Shape] = machine.classify(states, offset);
  }

  /** Drafts the row of the state in that seat, whose successors begin at `from`. */
  addRow(batch: Batch, seat: number, ids: Int32Array, from: number): void {
    const { machine, headWords } = this;
    const { heads, successors } = batch;
    const to = batch.ends[seat];
    const { onlyMayCycle, movers } = this.memory.recording;
    const { words } = machine.code;
    if (onlyMayCycle && (heads[seat * headWords + Row.Shape] & ClaimClass.MayCycle) === 0) return;
    const row = this.draftWords;
    const draft = this.draftWith(row + headWords + 2 * (to - from));
    let at = row;
    for (let word = 0; word < headWords; word++) draft[at++] = heads[seat * headWords + word];
    for (let edge = from; edge < to; edge++) {
      if (onlyMayCycle && (machine.classify(successors, edge * words) & ClaimClass.MayCycle) === 0) continue;
      draft[at++] = ids[edge];
      if (movers) draft[at++] = batch.movers[edge];
    }
    draft[row + Row.Shape] |= ((at - row - headWords) >> (movers ? 1 : 0)) << Row.EdgeShift;
    this.draftWords = at;
    this.drafted[this.draftedCount++] = batch.parents[seat];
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

  private draftWith(words: number): Int32Array {
    if (words > this.draft.length) {
      const larger = new Int32Array(2 * words);
      larger.set(this.draft);
      this.draft = larger;
    }
    return this.draft;
  }
}
