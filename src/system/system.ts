import type { Command } from "./command";
import type { List } from "./lazy";
import type { Term } from "./term";
import type { StateVariable, VariableTable } from "./variable";

/** What every engine reads, whatever language the model was written in. Its parts are made as they are met. */
export interface TransitionSystem {
  readonly variables: VariableTable;
  /** Leads from the state in which every slot is 0 to the initial states. */
  readonly initial: Command;
  /** Leads from a state to its successors. Each of its steps lies within a `turn`. */
  readonly next: Command;
  /** A state in which `next` is not executable is a deadlock unless this is true. */
  readonly validEnd: Term;
  /** One bit. A step that can go on for ever has the successor that differs only in this bit, and that only repeats. */
  readonly diverged: StateVariable;
  /** Conditions that should be true, and not fail, in every state. */
  readonly invariants: readonly Term[];
  /** The atoms of a branching formula, or other values that are observed in states. */
  readonly labels: readonly Term[];
  /**
   * With a claim, the labels can be fairness assumptions: pairs of a request and a response, which never fail. A run
   * counts only if, for each pair, it has the response infinitely often or the request only finitely often. The first so
   * many speak of states. The others speak of steps, and ask nothing of a run that has stopped.
   */
  readonly assumptions?: { readonly ofStates: number; readonly ofSteps: number };
  /** A search may follow the first of these that applies and has a successor, in place of `next`. */
  readonly ampleSets: List<AmpleSet>;
  readonly claim?: Claim;
  /** It is a Petri net: it has one process, and no reachable assignment stores a value that its type cuts short. */
  readonly isNet?: boolean;
  /** The events that updates `mark` are numbered below this. */
  readonly eventCount: number;
}

export const Ample = { No: 0, Yes: 1, WithProviso: 2 } as const;

/** Where `applies` is not `Ample.No`, the turn's steps are persistent and invisible (Peled, 1993). */
export interface AmpleSet {
  readonly applies: Term;
  readonly turn: Command;
}

/** An automaton that accepts the runs which violate a property. `initial` sets its variables too. */
export interface Claim {
  /** Runs on each initial state and each successor, unless the claim has ended. It never fails. */
  readonly step: Command;
  /** Every continuation is a violation. */
  readonly ended: Term;
  /** The variable that holds its location. */
  readonly location: StateVariable;
  readonly isAccepting: (location: number) => boolean;
  /** Whether the location lies on a cycle through an accepting one. */
  readonly mayCycle: (location: number) => boolean;
  /** Whether it goes on reading the last state of a run that has no successor. */
  readonly stutters: boolean;
}
