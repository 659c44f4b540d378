import { checkpoint } from "../../base/limits";
import type { Machine } from "../../machine/machine";
import type { Fairness } from "../../machine/search";
import type { StateSequence } from "../../machine/state-sequence";
import { type Budget, Region } from "../../store/memory";
import { ABSENT, StateList } from "../../store/state-list";
import { DEGREE_SHIFT, headWordsOf, Row, StateGraph, writeHead } from "./state-graph";

/** A part of a machine's graph, recorded one state at a time in any order. A state's node is its index in `states`. */
export class Subgraph {
  readonly states: StateList;
  private readonly rowOf: Region;
  private readonly rows: Region;
  private readonly firstEdge: number;
  private readonly edgeWords: number;
  /** Row 0 stands for none. */
  private nextRow = 1;

  constructor(
    readonly machine: Machine,
    readonly fairness: Fairness,
    readonly budget: Budget,
  ) {
    this.states = new StateList(machine.code.words, budget);
    this.rowOf = new Region(budget);
    this.rows = new Region(budget);
    this.firstEdge = headWordsOf(machine);
    this.edgeWords = fairness === "none" ? 1 : 2;
  }

  /** The state's node, or `ABSENT` if there is no room. */
  add(states: Int32Array, offset: number): number {
    return this.rowOf.extend(this.states.length + 1) ? this.states.add(states, offset) : ABSENT;
  }

  /** False if there is no room. */
  addAll({ words, width }: StateSequence): boolean {
    for (let offset = 0; offset < words.length; offset += width) {
      checkpoint(width);
      if (this.add(words, offset) === ABSENT) return false;
    }
    return true;
  }

  /**
   * Records the machine's latest expansion, which has `count` successors, as the node's edges, or returns false for lack of room.
   * Unless it may `grow`, edges to states outside the subgraph are left out.
   */
  record(node: number, count: number, grow: boolean): boolean {
    const { machine, states } = this;
    const row = this.nextRow;
    checkpoint(1 + count);
    if (!this.rows.extend(row + this.firstEdge + count * this.edgeWords)) return false;
    const rows = this.rows.words;
    let edges = 0;
    for (let index = 0; index < count; index++) {
      const offset = index * machine.code.words;
      const target = grow ? this.add(machine.successors, offset) : states.indexOf(machine.successors, offset);
      if (target === ABSENT && grow) return false;
      if (target === ABSENT) continue;
      const edge = row + this.firstEdge + edges++ * this.edgeWords;
      rows[edge] = target;
      if (this.edgeWords > 1) rows[edge + 1] = machine.movers[index];
    }
    writeHead(machine, states.words, states.offsetOf(node), rows, row);
    rows[row + Row.Degree] |= edges << DEGREE_SHIFT;
    this.rowOf.words[node] = row;
    this.nextRow = row + this.firstEdge + edges * this.edgeWords;
    return true;
  }

  /** As `record`, with the successors of a search that reduces. */
  expand(node: number, grow: boolean): boolean {
    return this.record(node, this.machine.expand(this.states.words, this.states.offsetOf(node), 0), grow);
  }

  isRecorded(node: number): boolean {
    return this.rowOf.words[node] !== 0;
  }

  /** The words of a recorded node's edges: without fairness, simply its successors. */
  edgesOf(node: number): Int32Array {
    const row = this.rowOf.words[node] >>> 0;
    const edges = this.rows.words[row + Row.Degree] >>> DEGREE_SHIFT;
    return this.rows.words.subarray(row + this.firstEdge, row + this.firstEdge + edges * this.edgeWords);
  }

  clear(): void {
    this.rowOf.words.fill(0, 0, this.states.length);
    this.states.truncate(0);
    this.nextRow = 1;
  }

  /** Valid until the next change. */
  graph(): StateGraph {
    return new StateGraph(this.states.length, this.rowOf.words, this.rows.words, this.machine, this.edgeWords > 1);
  }
}
