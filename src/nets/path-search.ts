import type { Markings } from "./markings";
import type { Guide, Strategy } from "./strategies";

/** Undefined is "not known". */
export type Truth = boolean | undefined;

/** A Büchi automaton that reads markings. A dead marking repeats for ever. */
export interface PathAutomaton {
  readonly initial: number;
  readonly states: readonly PathState[];
  /** Whether each of its cycles has only accepting states, or none. */
  readonly isWeak: boolean;
}

export interface PathState {
  /** "final" accepts whatever follows. */
  readonly kind: "plain" | "accepting" | "final";
  /** The most promising first. */
  readonly edges: readonly { readonly test: (marking: number) => Truth; readonly target: number }[];
  readonly guide?: Guide;
}

export interface Path {
  /** One more than there are transitions. */
  readonly markings: readonly number[];
  /** `STUTTER` is the step by which a dead marking repeats. */
  readonly transitions: readonly number[];
  /** The index of the marking that the last one equals. */
  readonly cycleStart?: number;
}

export const STUTTER = -1;

interface Frame {
  readonly marking: number;
  /** After reading the marking. */
  readonly state: number;
  readonly enabled: readonly number[];
  /** The depth of the latest accepting frame up to this one. */
  readonly accepting: number;
  /** The transition being tried, where it leads, and the next edge to try there. */
  index: number;
  successor: number | undefined;
  edge: number;
}

const CLOSED = -1;

/**
 * Looks depth first for a path from the marking that the automaton accepts. A list of markings proves that there is
 * none: they are those that it has passed. In a weak automaton every accepting cycle shows as an edge into the stack
 * (Černá and Pelánek, "Relating hierarchy of temporal properties to model checking", 2003); in another, a search that
 * has met an accepting state proves nothing. Nor does one that had to skip a marking or an edge.
 */
export function findPath(
  markings: Markings,
  { initial, states, isWeak }: PathAutomaton,
  start: number,
  strategy: Strategy,
  lastWork: number,
): Path | number[] | undefined {
  const depths = new Map<number, number>();
  const stack: Frame[] = [
    { marking: start, state: initial, enabled: [STUTTER], accepting: -1, index: 0, successor: start, edge: 0 },
  ];
  let isProof = true;
  const pathTo = (end: number, cycleStart?: number): Path => ({
    markings: [...stack.slice(1).map(({ marking }) => marking), end],
    transitions: stack.slice(1).map(({ enabled, index }) => enabled[index]),
    cycleStart,
  });

  while (stack.length > 0) {
    if (markings.work > lastWork) return undefined;
    const frame = stack[stack.length - 1];
    const { edges } = states[frame.state];
    if (frame.edge === edges.length) {
      frame.edge = 0;
      frame.successor = undefined;
      frame.index++;
    }
    if (frame.index === frame.enabled.length || edges.length === 0) {
      stack.pop();
      if (stack.length > 0) depths.set(frame.marking * states.length + frame.state, CLOSED);
      continue;
    }
    const transition = frame.enabled[frame.index];
    frame.successor ??= transition === STUTTER ? frame.marking : markings.successor(frame.marking, transition);
    const marking = frame.successor;
    if (marking === undefined) return undefined;
    const { test, target } = edges[frame.edge++];
    const depth = depths.get(marking * states.length + target);
    if (depth === CLOSED || (depth !== undefined && depth > frame.accepting)) continue;
    const passes = test(marking);
    isProof &&= passes !== undefined;
    if (!passes) continue;
    const { kind, guide } = states[target];
    if (kind === "final" || depth !== undefined) return pathTo(marking, depth && depth - 1);
    isProof &&= isWeak || kind === "plain";
    const enabled = markings.enabled(marking);
    strategy.sort(enabled, marking, transition, guide);
    if (enabled.length === 0) enabled.push(STUTTER);
    depths.set(marking * states.length + target, stack.length);
    const accepting = kind === "accepting" ? stack.length : frame.accepting;
    stack.push({ marking, state: target, enabled, accepting, index: 0, successor: undefined, edge: 0 });
  }
  return isProof ? Array.from(depths.keys(), (key) => Math.floor(key / states.length)) : undefined;
}
