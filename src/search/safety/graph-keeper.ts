import type { Machine } from "../../machine/machine";
import { type Budget, Region } from "../../store/memory";
import type { StoreKeeper } from "../../store/store-keeper";
import type { Recording } from "./graph";
import { Extent, type GraphMemory, Recorder } from "./recorder";

/** Owns the memory into which `Recorder`s write. */
export class GraphKeeper {
  readonly recorder: Recorder;
  private readonly extent = new Uint32Array(new SharedArrayBuffer(4 * Extent.Length));
  private readonly rowOf: Region;
  private readonly rows: Region;

  constructor(
    machine: Machine,
    keeper: StoreKeeper,
    private readonly budget: Budget,
    private readonly recording: Recording,
  ) {
    this.rowOf = keeper.addColumn(32);
    this.rows = new Region(budget);
    // Row 0 means "none".
    this.extent[Extent.Next] = 1;
    this.recorder = new Recorder(machine, this.memory());
  }

  get spareBytes(): number {
    return 4 * Math.max(0, this.rows.length - this.extent[Extent.Next]);
  }

  /** Call after the store has grown too, since that may move `rowOf`. */
  makeRoom(): boolean {
    const { recorder, rows, extent } = this;
    const needed = extent[Extent.Next] + extent[Extent.Shortfall];
    const spare = Math.floor(Math.min(needed + 1024, this.budget.free / 32));
    const fits = extent[Extent.Shortfall] === 0 || rows.ensure(needed + spare) || rows.ensure(needed);
    extent[Extent.Limit] = rows.length;
    extent[Extent.Shortfall] = 0;
    recorder.memory = this.memory();
    return fits;
  }

  share(): GraphMemory {
    this.rowOf.share();
    this.rows.share();
    this.recorder.memory = this.memory();
    return this.recorder.memory;
  }

  memory(): GraphMemory {
    return { recording: this.recording, extent: this.extent, rowOf: this.rowOf.words, rows: this.rows.words };
  }
}
