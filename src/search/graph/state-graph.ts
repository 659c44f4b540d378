import { ClaimClass, type Machine, type MachineCode, NO_MOVER, Status } from "../../machine/machine";

/** The words of a recorded state's row. Its edges follow them: each a node and, if movers are recorded, a pid. */
export enum Row {
  Status = 0,
  /** The number of edges, shifted, with the `ClaimClass` bits. */
  Degree = 1,
  /** `Machine.enabled` begins here. After it come a bit for the request of each assumption, and one for each response. */
  Enabled = 2,
}
export const DEGREE_SHIFT = 2;

function assumptionWordsOf({ assumptions }: MachineCode): number {
  return assumptions ? Math.ceil((assumptions.ofStates + assumptions.ofSteps) / 32) : 0;
}

/** The words of a row before its first edge. */
export function headWordsOf({ code }: Machine): number {
  return Row.Enabled + code.enabledWords + 2 * assumptionWordsOf(code);
}

/** Begins the row of the state that the machine has just expanded, with no edges yet. */
export function writeHead(machine: Machine, states: Int32Array, offset: number, rows: Int32Array, row: number): void {
  const { enabled } = machine;
  rows[row + Row.Status] = machine.status[0];
  for (let word = 0; word < enabled.length; word++) rows[row + Row.Enabled + word] = enabled[word];
  rows[row + Row.Degree] = machine.classify(states, offset);
  if (!machine.code.assumptions) return;
  const probes = machine.probe(states, offset);
  machine.status[0] = rows[row + Row.Status];
  const [first, words] = [row + Row.Enabled + enabled.length, assumptionWordsOf(machine.code)];
  for (let word = 0; word < 2 * words; word++) rows[first + word] = 0;
  for (let probe = 0; probe < probes.length; probe++) {
    if (probes[probe] !== 0) rows[first + (probe & 1) * words + (probe >> 6)] |= 1 << (probe >> 1);
  }
}

/**
 * Reads a recorded graph. A node's edges are the positions `for (edge = begin(node); edge < end(node); edge += stride)`,
 * in the machine's order. Targets may repeat.
 */
export class StateGraph {
  readonly stride: number;
  readonly enabledWords: number;
  readonly assumptionWords: number;
  private readonly stateAssumptions: number;
  private readonly firstEdge: number;
  private readonly rowOf: Uint32Array;

  /** `rowOf` gives 0 for a node that is not expanded yet or not kept, and for the few ids that threads leave unused. */
  constructor(
    readonly size: number,
    rowOf: Int32Array,
    private readonly rows: Int32Array,
    machine: Machine,
    hasMovers: boolean,
  ) {
    this.stride = hasMovers ? 2 : 1;
    this.firstEdge = headWordsOf(machine);
    this.enabledWords = machine.code.enabledWords;
    this.assumptionWords = assumptionWordsOf(machine.code);
    this.stateAssumptions = machine.code.assumptions?.ofStates ?? 0;
    this.rowOf = new Uint32Array(rowOf.buffer, rowOf.byteOffset, size);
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
    return row === 0 ? 0 : row + this.firstEdge + (this.rows[row + Row.Degree] >>> DEGREE_SHIFT) * this.stride;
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

  status(node: number): number {
    return this.rows[this.rowOf[node] + Row.Status];
  }

  isAccepting(node: number): boolean {
    return (this.rows[this.rowOf[node] + Row.Degree] & ClaimClass.Accepting) !== 0;
  }

  /** 1 for each recorded node that has `ClaimClass.MayCycle`. */
  mayCycle(): Uint8Array {
    const set = new Uint8Array(this.size);
    for (let node = 0; node < this.size; node++) {
      if (this.isRecorded(node) && this.rows[this.rowOf[node] + Row.Degree] & ClaimClass.MayCycle) set[node] = 1;
    }
    return set;
  }

  /** False for a reduced state, which counts as neither enabling nor disabling any process. */
  knowsEnabled(node: number): boolean {
    return (this.status(node) & Status.Reduced) === 0;
  }

  /** 32 bits of the set of assumptions whose request is true. Movers must have been recorded. */
  requests(node: number, word: number): number {
    const requests = this.rows[this.rowOf[node] + Row.Enabled + this.enabledWords + word];
    const ofStates = this.stateAssumptions - 32 * word;
    if (ofStates >= 32 || !this.hasEdges(node) || this.mover(this.begin(node)) !== NO_MOVER) return requests;
    return ofStates <= 0 ? 0 : requests & ~(-1 << ofStates);
  }

  responses(node: number, word: number): number {
    return this.rows[this.rowOf[node] + Row.Enabled + this.enabledWords + this.assumptionWords + word];
  }

  /** 32 bits of the set of processes that can move. */
  enabled(node: number, word: number): number {
    return this.rows[this.rowOf[node] + Row.Enabled + word];
  }
}
