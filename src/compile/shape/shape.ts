/**
 * A shape is a guess at how much of the model's generality its runs really use: which processes get which pids,
 * and which values each cell holds. Generated code checks the guess at every write and every `run`, and throws
 * `Outgrown` when it is wrong, so layout and analyses may take it for true.
 */
export interface Shape extends ExpansionRoom {
  readonly processes: readonly ProcessKey[];
  /** By cell name. A cell without an entry may hold any value of its type. */
  readonly domains: ReadonlyMap<string, Domain>;
}

/** The room for one expansion's successors, and for the states that it sets aside. */
export interface ExpansionRoom {
  readonly maxFanOut: number;
  readonly maxLoopStates: number;
}

/** One way for a pid to be in use. Each gets its own specialised code. */
export interface ProcessKey {
  readonly pid: number;
  readonly processType: number;
  /** The number of channels that exist when it is created; 0 if it declares none of its own. */
  readonly channelBase: number;
}

/** The values from `low` to `high`, cut to the cell's type: for a byte, -1 to 2 means 255, 0, 1 and 2. */
export interface Domain {
  readonly low: number;
  readonly high: number;
  /** For channel numbers: only these. */
  readonly only?: readonly number[];
}
