import type { Machine } from "../../machine/machine";
import type { Search } from "../../machine/search";

/** What an exploration keeps of each state that it expands. */
export interface Recording {
  /** Keep only the states with `ClaimClass.MayCycle`, and only their edges to such states. */
  readonly onlyMayCycle: boolean;
  readonly movers: boolean;
}

/**
 * The explored graph, valid until the next `advance`. A recorded state has a row at `row = rowOf[id] >>> 0`:
 *
 *     rows[row + Row.Status]               its `Status` bits
 *     rows[row + Row.Shape]                (edges << Row.EdgeShift) | its `ClaimClass` bits
 *     rows[row + Row.Enabled + w]          `Machine.enabled`, for w < code.enabledWords
 *     rows[row + firstEdge + e * edgeWords]        the id of successor e, in the machine's order; ids may repeat
 *     rows[row + firstEdge + e * edgeWords + 1]    its mover, if movers are recorded
 *
 * `rowOf[id]` is 0 for a state not expanded yet or not kept, and for the few ids that threads leave unused.
 */
export interface RecordedGraph {
  /** Ids are below this. They rise with the distance from the initial states, whose ids come first. */
  readonly idLimit: number;
  readonly initialCount: number;
  readonly rowOf: Int32Array;
  readonly rows: Int32Array;
  readonly firstEdge: number;
  readonly edgeWords: number;
}

export const Row = { Status: 0, Shape: 1, Enabled: 2, EdgeShift: 2 } as const;

/** The words of a row before its first edge. */
export function headWordsOf({ code }: Machine): number {
  return Row.Enabled + code.enabledWords;
}

/** A breadth-first search over an exact store. With no goals it runs until the space is exhausted. */
export interface Exploration extends Search {
  /** A guess that most of the work is done. */
  readonly isWaning: boolean;
  /** Without a `Recording`, no state has a row. */
  graph(): RecordedGraph;
  /** A copy of the state's words. */
  stateOf(id: number): Int32Array;
  /** `Machine.probe` of the state. */
  probe(id: number): Int32Array;
  /** A shortest path from an initial state, both ends included. */
  pathTo(id: number): Int32Array[];
}
