import type { Expression } from "../ir/expression";

/**
 * Whenever the process is at the rule's location, `condition` is true and the process has a step, its steps from
 * there (each with the rest of its atomic sequence or d_step) are an ample set: persistent, and invisible.
 * The generated code then explores only those. If the process has just arrived there by a step of its own, it goes
 * on without storing the state, which is how local steps are merged.
 */
export interface AmpleRule {
  /** Evaluated as the process itself, and counted as false if that fails. It may ask where others are. */
  readonly condition: Expression;
  /** The location lies on a control cycle of locations that all have rules, so a cycle proviso is needed. */
  readonly onCycle: boolean;
  /**
   * Every such cycle has a location with this mark. Steps are never merged through it, and with a claim its rule is
   * not used at all, so that the reduced graph depends on the system's state alone.
   */
  readonly cutsCycle: boolean;
}

/** By the key of a process, and then by location. */
export type AmplePlan = ReadonlyMap<string, ReadonlyMap<number, AmpleRule>>;
