import type { StubbornSets, StubbornTables } from "./stubborn-sets";

/** Bits of a state's status, as `Machine.expand` reports them. */
export const Status = {
  /** A step from this state fails an assertion or a trace block, or is a run-time error. */
  Failed: 1,
  Deadlocked: 2,
  /** The claim has reached its end or failed, so every continuation is a violation. */
  ClaimEnded: 4,
  /** A step from this state is a run-time error, and so has no successor. `Failed` is set too. */
  RunTimeError: 8,
  /** The successors are an ample subset. */
  Reduced: 16,
  /**
   * The subset is sound only if some successor comes later than this state in a strict order of the search's
   * choosing; otherwise call `expandFully`. Never set when there is a claim: such a graph is fixed in advance.
   */
  NeedsProviso: 32,
  /** Invariant i is false in this state if the bit `FirstInvariant << i` is set. */
  FirstInvariant: 64,
  /** One way for the claim to take its step never leaves an atomic sequence, and so has no successor. */
  ClaimDiverged: 1 << 30,
} as const;

export const MAX_INVARIANTS = 24;

/** Bits of `Machine.classify`. */
export const ClaimClass = {
  Accepting: 1,
  /** The claim's location lies on a cycle through an accepting location. No other state is on an accepting cycle. */
  MayCycle: 2,
} as const;

/** The mover of the step by which a stopped run repeats its last state. */
export const NO_MOVER = 255;

/** What the machines of this project give as their `batchLimit`. */
export const BATCH_LIMIT = 1024;

/** A compiled model as plain data, so that it can be sent to other threads. */
export interface MachineCode {
  readonly source: string;
  /** 32-bit words in a stored state: at least 1. */
  readonly words: number;
  /** For each stored word, the bits at which a value begins: a counter, a variable or an array's element. */
  readonly valueStarts: Int32Array;
  /** Words that the generated code works on: the stored ones, then scratch. */
  readonly workWords: number;
  /** The most successors that one expansion may append. */
  readonly maxFanOut: number;
  /** For the states that one expansion sets aside while it follows loops inside atomic sequences. */
  readonly maxLoopBytes: number;
  /** Words in `Machine.enabled`; 0 unless compiled for fairness. */
  readonly enabledWords: number;
  readonly probeCount: number;
  /** The probes are these pairs of a request and a response: see `TransitionSystem`. */
  readonly assumptions?: { readonly ofStates: number; readonly ofSteps: number };
  /** Where the code notes which events have happened. In shared memory, so that all threads note them together. */
  readonly marks: Uint8Array;
  /** For code that follows stubborn sets. */
  readonly stubborn?: StubbornTables;
}

/**
 * A model's successor function over packed states; with a claim, that of their product. Equal states have equal
 * words. Any call may throw `Outgrown`, which a search must let through to its caller, from any thread.
 */
export interface Machine {
  readonly code: MachineCode;
  /** Successor i is at `i * code.words`. Callers own the contents between calls. */
  readonly successors: Int32Array;
  /** The pid that made the step to successor i: the sender, for a rendezvous. */
  readonly movers: Uint8Array;
  /** Pass no `first` above this. It is at least 1024. */
  readonly batchLimit: number;
  /** One element: the `Status` bits of the latest call of `start`, `expand` or `expandFully`. */
  readonly status: Int32Array;
  /** Bit p is set if pid p can move. Valid after an expansion that is not `Reduced`, if `code.enabledWords` > 0. */
  readonly enabled: Int32Array;
  readonly stubbornSets?: StubbornSets;
  /** Where successors stand for their classes under a symmetry: the expansions that give them as they are. */
  readonly real?: Pick<Machine, "expand" | "expandFully">;
  /**
   * Writes the initial states from index 0 and returns their number: with a claim or an error, possibly none.
   * After `Outgrown`, the machine is of use again only once this has been called.
   */
  start(): number;
  /**
   * Appends the successors of the state at `states[offset]` from index `first`, in the order in which SPIN tries
   * them, and returns the index after the last. They may repeat.
   */
  expand(states: Int32Array, offset: number, first: number): number;
  /** All successors. With stubborn sets, only those of `expand` and the further ones that the proviso asks for. */
  expandFully(states: Int32Array, offset: number, first: number): number;
  /** `ClaimClass` bits. Cheap, and leaves the buffers alone. */
  classify(states: Int32Array, offset: number): number;
  /** The values of the probe expressions in that state, valid until the next call. Sets `RunTimeError` if one fails. */
  probe(states: Int32Array, offset: number): Int32Array;
}

/** What a machine had no room for. Plain data. */
export type Miss =
  /** `variable` is the id of a `StateVariable`. */
  | { readonly kind: "value"; readonly variable: number; readonly value: number }
  | { readonly kind: "fanOut" }
  | { readonly kind: "loopStates" }
  /** A fair cycle among representatives has to be found again among real states. */
  | { readonly kind: "symmetry" }
  /** The interpreter has done as much work as generating code would be. */
  | { readonly kind: "interpreter" };

/** The search must start again on a machine with more room. */
export class Outgrown extends Error {
  constructor(readonly miss: Miss) {
    super(`the state layout has no room for ${JSON.stringify(miss)}`);
  }
}
