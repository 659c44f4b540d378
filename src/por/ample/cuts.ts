import type { System } from "../../ir/instance";
import type { Transition } from "../../ir/model";
import { componentsOf, type Edge, forks, isCyclic, type Node } from "./ample-graph";
import { TRUE } from "./conditions";
import { countingEdges } from "./counters";
import type { ProcessGraph } from "./process-graph";

/** Merging multiplies successors at each real choice; past this many, storing a state is cheaper. */
const MAX_MERGED_PATHS = 16;
/** What a loop with a real choice counts for: any two in a row are too many. */
const LOOP_PATHS = 8;
/** The work, in multiples of the graph's size, after which cuts are no longer chosen one at a time. */
const CAREFUL_PASSES = 32;

export interface Cuts {
  readonly onCycle: ReadonlySet<Node>;
  readonly cut: ReadonlySet<Node>;
}

const always = (): boolean => true;

function isFree({ persistence }: Node): boolean {
  return persistence !== undefined;
}

/** The free nodes whose atomic sequences can come to one of these. */
function entrancesTo(held: ReadonlySet<Node>, nodes: readonly Node[]): Node[] {
  if (held.size === 0) return [];
  const predecessors = new Map(nodes.map((node) => [node, [] as Node[]]));
  for (const node of nodes) for (const { to } of node.edges) predecessors.get(to)?.push(node);
  const found = new Set(held);
  for (const node of found) if (!isFree(node)) for (const earlier of predecessors.get(node) ?? []) found.add(earlier);
  return [...found].filter(isFree);
}

/** The loop's free nodes, best cut first: one whose rule may fail, as states are stored there anyway, then the busiest. */
function rankCuts(loop: readonly Node[], inLoop: (edge: Edge) => boolean): { node: Node; arrivals: number }[] {
  const arrivals = new Map<Node, number>();
  for (const { to } of loop.flatMap(({ edges }) => edges.filter(inLoop))) arrivals.set(to, (arrivals.get(to) ?? 0) + 1);
  const scored = loop.filter(isFree).map((node) => ({
    node,
    arrivals: arrivals.get(node) ?? 0,
    conditional: Number(node.persistence?.condition !== TRUE),
    traffic: (arrivals.get(node) ?? 0) * node.edges.filter(inLoop).length,
  }));
  return scored.sort((a, b) => b.conditional - a.conditional || b.traffic - a.traffic);
}

function limitFanOut(graph: ProcessGraph, nodes: readonly Node[], cut: Set<Node>): void {
  const paths = new Map<Node, number>();
  const follows = ({ to }: Edge): boolean => !cut.has(to);
  for (const component of componentsOf(nodes, follows)) {
    const onward = component.flatMap(({ edges }) => edges.map(({ to }) => (cut.has(to) ? 1 : (paths.get(to) ?? 1))));
    const isChoice = component.some(({ location, edges }) => forks(graph, location, edges));
    let count = onward.reduce((most, next) => Math.max(most, next), 1);
    if (isChoice) count = isCyclic(component, follows) ? count * LOOP_PATHS : onward.reduce((sum, next) => sum + next);
    for (const node of component) {
      paths.set(node, count);
      if (count > MAX_MERGED_PATHS && isFree(node)) cut.add(node);
    }
  }
}

/**
 * Chooses a feedback set among one process's rules: the sticky transitions of Kurshan, Levin, Minea, Peled and Yenigün,
 * "Static partial order reduction" (1998). `runsOut` tells the steps that cannot be repeated for ever anyway.
 */
export function chooseCuts(
  system: System,
  graph: ProcessGraph,
  nodes: readonly Node[],
  runsOut: (step: Transition) => boolean,
): Cuts {
  const loops = componentsOf(nodes, always).filter((component) => isCyclic(component, always));
  const onCycle = new Set(loops.flat());
  const cut = new Set<Node>();
  const endless = new Set<Node>();
  const finite = new Set<Edge>();
  const follows = (edge: Edge): boolean => !finite.has(edge) && !cut.has(edge.to);
  let effort = CAREFUL_PASSES * nodes.length;
  for (const loop of loops) {
    const members = new Set(loop);
    const inLoop = (edge: Edge): boolean => members.has(edge.to) && follows(edge);
    const candidates = rankCuts(loop, inLoop);
    // A loop that ends can still have exponentially many paths through it.
    const isTree =
      candidates.length === 0 || !loop.some(({ location, edges }) => forks(graph, location, edges.filter(inLoop)));
    const draining = loop.flatMap(({ edges }) =>
      edges.filter((edge) => inLoop(edge) && edge.transition && runsOut(edge.transition)),
    );
    const ending = isTree && effort > 0 ? [...draining, ...countingEdges(system, graph, loop, inLoop)] : [];
    effort -= loop.length;
    if (ending.length > 0) for (const edge of ending) finite.add(edge);
    else if (candidates.length === 0) {
      for (const node of loop) endless.add(node);
      continue;
    } else {
      cut.add(candidates[0].node);
      if (effort <= 0)
        for (const { node, arrivals } of candidates) if (arrivals > 1 || effort < -nodes.length) cut.add(node);
    }
    for (const rest of componentsOf(loop, follows)) if (isCyclic(rest, follows)) loops.push(rest);
  }
  // An atomic sequence that never ends is a step from its first state to that same state.
  for (const node of entrancesTo(endless, nodes)) {
    cut.add(node);
    onCycle.add(node);
  }
  limitFanOut(graph, nodes, cut);
  return { onCycle, cut };
}
