import { ClaimClass, Status } from "../../machine/machine";
import { type RecordedGraph, Row } from "../safety/graph";

/**
 * Reads a recorded graph. A node is a state's id, and its edges are the positions
 * `for (edge = begin(node); edge < end(node); edge += stride)`.
 */
export class StateGraph {
  readonly size: number;
  readonly stride: number;
  readonly enabledWords: number;
  private readonly rowOf: Uint32Array;
  private readonly rows: Int32Array;
  private readonly firstEdge: number;

  constructor({ idLimit, rowOf, rows, firstEdge, edgeWords }: Omit<RecordedGraph, "initialCount">) {
    this.size = idLimit;
    this.stride = edgeWords;
    this.enabledWords = firstEdge - Row.Enabled;
    this.rowOf = new Uint32Array(rowOf.buffer, rowOf.byteOffset, idLimit);
    this.rows = rows;
    this.firstEdge = firstEdge;
  }

  /** A node that is not recorded has no edges, and nothing else may be asked about it. */
  isRecorded(node: number): boolean {
    return this.rowOf[node] !== 0;
  }

  begin(node: number): number {
    return this.rowOf[node] + this.firstEdge;
  }

  end(node: number): number {
    const row = this.rowOf[node];
    return row === 0 ? 0 : row + this.firstEdge + (this.rows[row + Row.Shape] >>> Row.EdgeShift) * this.stride;
  }

  hasEdges(node: number): boolean {
    return this.begin(node) < this.end(node);
  }

  target(edge: number): number {
    return this.rows[edge];
  }

  /** Only if movers were recorded. */
  mover(edge: number): number {
    return this.rows[edge + 1];
  }

  isAccepting(node: number): boolean {
    return (this.rows[this.rowOf[node] + Row.Shape] & ClaimClass.Accepting) !== 0;
  }

  /** 1 for each recorded node that has `ClaimClass.MayCycle`. */
  mayCycle(): Uint8Array {
    const set = new Uint8Array(this.size);
    for (let node = 0; node < this.size; node++) {
      if (this.isRecorded(node) && this.rows[this.rowOf[node] + Row.Shape] & ClaimClass.MayCycle) set[node] = 1;
    }
    return set;
  }

  /** False for a reduced state, which counts as neither enabling nor disabling any process. */
  knowsEnabled(node: number): boolean {
    return (this.rows[this.rowOf[node] + Row.Status] & Status.Reduced) === 0;
  }

  /** 32 bits of the set of processes that can move. */
  enabled(node: number, word: number): number {
    return this.rows[this.rowOf[node] + Row.Enabled + word];
  }
}
