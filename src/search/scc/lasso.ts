import { type Machine, NO_MOVER } from "../../machine/machine";
import { findMover } from "../../machine/queries";
import type { Fairness, Path } from "../../machine/search";
import type { Exploration } from "../safety/graph";
import { findFairComponents } from "./components";
import { FairnessLedger, PID_WORDS } from "./ledger";
import { beginAt, lastNode, type Route, Router } from "./routes";
import { StateGraph } from "./state-graph";
import type { Subgraph } from "./subgraph";

/** A fair accepting lasso in what a breadth-first search has recorded so far, as near the start as may be. */
export function findExploredLasso(machine: Machine, exploration: Exploration, fairness: Fairness): Path | undefined {
  const graph = new StateGraph(exploration.graph());
  const components = findFairComponents(graph, { fairness, accepting: true });
  if (!components) return undefined;
  let nearest = 0;
  while (!(components.has(nearest) && graph.isAccepting(nearest))) nearest++;
  const cycle = new Router(graph).fairCycle(nearest, components, fairness);
  const entry = cycle.nodes.reduce((lowest, node) => Math.min(lowest, node));
  const source = { machine, graph, fairness, stateOf: (node: number) => exploration.stateOf(node) };
  return lassoOf(source, exploration.pathTo(entry).slice(0, -1), beginAt(cycle, entry));
}

/** A fair accepting lasso in a subgraph, all of which the sources reach. `approach` lists the states before them. */
export function findSubgraphLasso(
  subgraph: Subgraph,
  sources: readonly number[],
  approach: () => Int32Array[] = () => [],
): Path | undefined {
  const { machine, fairness } = subgraph;
  const graph = subgraph.graph();
  const components = findFairComponents(graph, { fairness, accepting: true, within: graph.mayCycle() });
  if (!components) return undefined;
  const router = new Router(graph);
  const nearest = lastNode(router.toNode(sources, (node) => components.has(node) && graph.isAccepting(node)));
  const cycle = router.fairCycle(nearest, components, fairness);
  const onCycle = new Set(cycle.nodes);
  const stem = router.toNode(sources, (node) => onCycle.has(node));
  const stateOf = (node: number): Int32Array => subgraph.states.copyOf(node);
  const prefix = approach().concat(stem.nodes.slice(0, -1).map(stateOf));
  return lassoOf({ machine, graph, fairness, stateOf }, prefix, beginAt(cycle, lastNode(stem)));
}

/** A graph and what it was recorded from. */
export interface GraphSource {
  readonly machine: Machine;
  readonly graph: StateGraph;
  readonly fairness: Fairness;
  readonly stateOf: (node: number) => Int32Array;
}

/** `prefix` holds the states before the cycle's first. */
export function lassoOf(source: GraphSource, prefix: readonly Int32Array[], cycle: Route): Path {
  const states = prefix.concat(cycle.nodes.map(source.stateOf));
  const lasso = { states, cycleStart: prefix.length };
  if (source.fairness === "none") return lasso;
  const approach = moversAlong(source.machine, states.slice(0, prefix.length + 1));
  return { ...lasso, movers: approach.concat(cycle.edges.map((edge) => source.graph.mover(edge))) };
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
  const ledger = new FairnessLedger(fairness, PID_WORDS);
  for (let index = lasso.cycleStart; index + 1 < lasso.states.length; index++) {
    const mover = moverBetween(machine, lasso.states[index], lasso.states[index + 1]);
    const enabled = new Int32Array(PID_WORDS);
    for (const pid of enabledIn(lasso.states[index])) enabled[pid >>> 5] |= 1 << pid;
    for (let word = 0; word < PID_WORDS; word++) ledger.noteEnabled(word, enabled[word]);
    ledger.noteMove(lasso.movers?.[index] ?? mover);
  }
  return Array.from({ length: NO_MOVER }, (_, pid) => pid).filter((pid) => ledger.isStarved(pid));
}

export function moversAlong(machine: Machine, states: readonly Int32Array[]): number[] {
  return states.slice(1).map((state, index) => moverBetween(machine, states[index], state));
}

function moverBetween(machine: Machine, from: Int32Array, to: Int32Array): number {
  const mover = findMover(machine, from, to);
  if (mover === undefined) throw new Error("a path takes a step that the machine does not have");
  return mover;
}
