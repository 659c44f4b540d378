import { Status } from "../../machine/machine";
import type { StateStore } from "../../store/state-store";
import { type Batch, BatchHeader, Count } from "./batch";
import { Row } from "./graph";
import type { Recorder } from "./recorder";

/** Puts the successors of batches into the store, and their edges into the graph if there is one. */
export class Filer {
  /** For each successor. */
  private seatOf = new Int32Array(0);
  private ids = new Int32Array(0);

  constructor(
    private readonly store: StateStore,
    private readonly recorder: Recorder | undefined,
    private readonly headWords: number,
  ) {}

  /** False if there is no room. */
  file(batch: Batch): boolean {
    const { store } = this;
    const { header, ends, successors, receipt } = batch;
    const count = header[BatchHeader.Successors];
    if (this.ids.length < count) {
      this.ids = new Int32Array(2 * count);
      this.seatOf = new Int32Array(2 * count);
    }
    if (store.isCompressed) this.noteSeats(batch);
    const needsIds = header[BatchHeader.NeedsIds] !== 0;
    const made = ends[header[BatchHeader.Seats] - 1];
    if (!store.insertAll(successors, 0, count, this.seatOf, needsIds ? this.ids : undefined, count < made))
      return false;
    receipt.counts[Count.Transitions] += made;
    return !needsIds || this.followUp(batch);
  }

  private noteSeats({ header, ends }: Batch): void {
    const { seatOf } = this;
    for (let seat = 0, successor = 0; seat < header[BatchHeader.Seats]; seat++) {
      while (successor < ends[seat]) seatOf[successor++] = seat;
    }
  }

  /** The proviso: by way of rising ids, every reduced state leads to a fully expanded one, so no step is ignored. */
  private followUp(batch: Batch): boolean {
    const { recorder, ids, headWords } = this;
    const { header, parents, ends, heads } = batch;
    const { counts, deferred } = batch.receipt;
    const seats = header[BatchHeader.Seats];
    const doubt = header[BatchHeader.Doubted] * Status.NeedsProviso;
    for (let seat = 0, from = 0; seat < seats; from = ends[seat++]) {
      if ((heads[seat * headWords + Row.Status] & doubt) !== 0 && !hasHigher(ids, from, ends[seat], parents[seat])) {
        deferred[counts[Count.Deferred]++] = parents[seat];
        counts[Count.Transitions] -= ends[seat] - from;
      } else recorder?.addRow(batch, seat, ids, from);
    }
    return recorder === undefined || recorder.commit();
  }
}

function hasHigher(ids: Int32Array, from: number, to: number, id: number): boolean {
  for (let at = from; at < to; at++) if (ids[at] > id) return true;
  return false;
}
