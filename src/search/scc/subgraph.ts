import type { Machine } from "../../machine/machine";
import type { Fairness } from "../../machine/search";
import { type Budget, Region } from "../../store/memory";
import { ABSENT, StateList } from "../../store/state-list";
import { headWordsOf, Row } from "../safety/graph";
import { StateGraph } from "./state-graph";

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
    budget: Budget,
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

  /**
   * Records the machine's latest expansion, `first` to `end`, as the node's edges, or returns false for lack of room.
   * Unless it may `grow`, edges to states outside the subgraph are left out.
   */
  record(node: number, first: number, end: number, grow: boolean): boolean {
    const { machine, states } = this;
    const row = this.nextRow;
    if (!this.rows.extend(row + this.firstEdge + (end - first) * this.edgeWords)) return false;
    const rows = this.rows.words;
    let edges = 0;
    for (let index = first; index < end; index++) {
      const offset = index * machine.code.words;
      const target = grow ? this.add(machine.successors, offset) : states.indexOf(machine.successors, offset);
      if (target === ABSENT && grow) return false;
      if (target === ABSENT) continue;
      const edge = row + this.firstEdge + edges++ * this.edgeWords;
      rows[edge] = target;
      if (this.edgeWords > 1) rows[edge + 1] = machine.movers[index];
    }
    rows[row + Row.Status] = machine.status[0];
    for (let word = 0; word < machine.code.enabledWords; word++) rows[row + Row.Enabled + word] = machine.enabled[word];
    rows[row + Row.Shape] = (edges << Row.EdgeShift) | machine.classify(states.words, states.offsetOf(node));
    this.rowOf.words[node] = row;
    this.nextRow = row + this.firstEdge + edges * this.edgeWords;
    return true;
  }

  isRecorded(node: number): boolean {
    return this.rowOf.words[node] !== 0;
  }

  /** The words of a recorded node's edges: without fairness, simply its successors. */
  edgesOf(node: number): Int32Array {
    const row = this.rowOf.words[node] >>> 0;
    const edges = this.rows.words[row + Row.Shape] >>> Row.EdgeShift;
    return this.rows.words.subarray(row + this.firstEdge, row + this.firstEdge + edges * this.edgeWords);
  }

  clear(): void {
    this.rowOf.words.fill(0, 0, this.states.length);
    this.states.clear();
    this.nextRow = 1;
  }

  /** Valid until the next change. */
  graph(): StateGraph {
    const { firstEdge, edgeWords } = this;
    const idLimit = this.states.length;
    return new StateGraph({ idLimit, rowOf: this.rowOf.words, rows: this.rows.words, firstEdge, edgeWords });
  }
}
