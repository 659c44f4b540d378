import { checkpoint } from "../../base/limits";
import type { Machine } from "../../machine/machine";
import { findMover } from "../../machine/queries";
import type { Fairness, Path } from "../../machine/search";
import { StateSequence } from "../../machine/state-sequence";
import { findFairComponents } from "./components";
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

export function moversAlong(machine: Machine, states: StateSequence): number[] {
  return Array.from({ length: states.length - 1 }, (_, at) => moverBetween(machine, states.at(at), states.at(at + 1)));
}

export function moverBetween(machine: Machine, from: Int32Array, to: Int32Array): number {
  checkpoint(10);
  const mover = findMover(machine, from, to);
  if (mover === undefined) throw new Error("a path takes a step that the machine does not have");
  return mover;
}
