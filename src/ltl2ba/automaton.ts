/** A conjunction of atoms and negated atoms, by index. The empty cube is true. */
export interface Cube {
  readonly positive: readonly number[];
  readonly negative: readonly number[];
}

export interface BuchiEdge {
  /** A disjunction, read on the current letter. */
  readonly guard: readonly Cube[];
  readonly target: number;
}

export interface BuchiState {
  readonly accepting: boolean;
  readonly edges: readonly BuchiEdge[];
}

/** Accepts the words on which some run visits accepting states infinitely often. */
export interface BuchiAutomaton {
  readonly initial: number;
  readonly states: readonly BuchiState[];
}

/** Whether the state accepts whatever follows: it is accepting and loops on every letter. */
export function isAcceptingSink(automaton: BuchiAutomaton, state: number): boolean {
  const { accepting, edges } = automaton.states[state];
  const isTrue = (cube: Cube): boolean => cube.positive.length + cube.negative.length === 0;
  return accepting && edges.length === 1 && edges[0].target === state && edges[0].guard.some(isTrue);
}
