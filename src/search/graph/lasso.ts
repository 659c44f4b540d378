import { checkpoint } from "../../base/limits";
import { type Machine, NO_MOVER } from "../../machine/machine";
import { findMover } from "../../machine/queries";
import type { Fairness, Path } from "../../machine/search";
import { StateSequence } from "../../machine/state-sequence";
import { findFairComponents } from "./components";
import { FairnessTracker, PID_WORDS } from "./fairness";
import { beginAt, lastNode, PathFinder, type Route } from "./routes";
import type { StateGraph } from "./state-graph";
import type { Subgraph } from "./subgraph";

/** A graph and what it was recorded from. */
export interface GraphSource {
  readonly machine: Machine;
  readonly graph: StateGraph;
  readonly fairness: Fairness;
  readonly stateOf: (node: number) => Int32Array;
}

/** A fair accepting lasso in a graph whose nodes rise with their distance from the start, as near it as may be. */
export function findNearestLasso(source: GraphSource, pathTo: (node: number) => StateSequence): Path | undefined {
  const { graph, fairness } = source;
  const components = findFairComponents(graph, { fairness, accepting: true });
  if (!components) return undefined;
  let nearest = 0;
  while (!(components.has(nearest) && graph.isAccepting(nearest))) nearest++;
  const cycle = new PathFinder(graph).fairCycle(nearest, components, fairness);
  const entry = cycle.nodes.reduce((lowest, node) => Math.min(lowest, node));
  return lassoOf(source, pathTo(entry), beginAt(cycle, entry));
}

/** A fair accepting lasso in a subgraph, all of which the sources reach. `approach` lists the states before them. */
export function findSubgraphLasso(
  subgraph: Subgraph,
  sources: readonly number[],
  approach?: () => StateSequence,
): Path | undefined {
  const { machine, fairness } = subgraph;
  const graph = subgraph.graph();
  const components = findFairComponents(graph, { fairness, accepting: true, within: graph.mayCycle() });
  if (!components) return undefined;
  const finder = new PathFinder(graph);
  const nearest = lastNode(finder.toNode(sources, (node) => components.has(node) && graph.isAccepting(node)));
  const cycle = finder.fairCycle(nearest, components, fairness);
  const onCycle = new Uint8Array(graph.size);
  for (const node of cycle.nodes) onCycle[node] = 1;
  const route = finder.toNode(sources, (node) => onCycle[node] !== 0);
  const source = { machine, graph, fairness, stateOf: (node: number) => subgraph.states.copyOf(node) };
  const stem = statesAlong(source, route);
  return lassoOf(source, approach?.().concat(stem) ?? stem, beginAt(cycle, lastNode(route)));
}

export function statesAlong({ machine, stateOf }: GraphSource, { nodes }: Route): StateSequence {
  return StateSequence.from(machine.code.words, nodes.length, (index) => stateOf(nodes[index]));
}

/** The stem ends in the cycle's first state. */
export function lassoOf(source: GraphSource, stem: StateSequence, cycle: Route): Path {
  const lasso = { states: stem.concat(statesAlong(source, cycle).slice(1)), cycleStart: stem.length - 1 };
  if (source.fairness === "none") return lasso;
  const movers = moversAlong(source.machine, stem).concat(cycle.edges.map((edge) => source.graph.mover(edge)));
  return { ...lasso, movers };
}

/**
 * The pids that a lasso's cycle treats unfairly: none if it is fair. The machine need not be compiled for fairness.
 * Without `movers`, each step is taken to be made by the first process that can make it. `enabledIn` must not go by
 * the machine's successors, which lack the steps that the claim refuses.
 */
export function starvedProcesses(
  machine: Machine,
  lasso: Path,
  fairness: "weak" | "strong",
  enabledIn: (state: Int32Array) => Iterable<number>,
): number[] {
  if (lasso.cycleStart === undefined) return [];
  const tracker = new FairnessTracker(fairness, PID_WORDS);
  for (let index = lasso.cycleStart; index + 1 < lasso.states.length; index++) {
    const mover = moverBetween(machine, lasso.states.at(index), lasso.states.at(index + 1));
    const enabled = new Int32Array(PID_WORDS);
    for (const pid of enabledIn(lasso.states.at(index))) enabled[pid >>> 5] |= 1 << pid;
    for (let word = 0; word < PID_WORDS; word++) tracker.noteEnabled(word, enabled[word]);
    tracker.noteMove(lasso.movers?.[index] ?? mover);
  }
  return Array.from({ length: NO_MOVER }, (_, pid) => pid).filter((pid) => tracker.isStarved(pid));
}

export function moversAlong(machine: Machine, states: StateSequence): number[] {
  return Array.from({ length: states.length - 1 }, (_, at) => moverBetween(machine, states.at(at), states.at(at + 1)));
}

function moverBetween(machine: Machine, from: Int32Array, to: Int32Array): number {
  checkpoint(10);
  const mover = findMover(machine, from, to);
  if (mover === undefined) throw new Error("a path takes a step that the machine does not have");
  return mover;
}
