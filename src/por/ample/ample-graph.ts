import { findComponents } from "../../base/components";
import { keepsControl, mayBlock } from "../../ir/control-flow";
import type { Transition } from "../../ir/model";
import { isRealChoice } from "./comparisons";
import type { Persistence } from "./persistence";
import type { ProcessGraph } from "./process-graph";

/** A process at a location: free to be interrupted there, or in the middle of an atomic sequence. */
export interface Node {
  readonly location: number;
  /** Undefined in the middle of an atomic sequence. */
  readonly persistence?: Persistence;
  readonly edges: Edge[];
}

export interface Edge {
  readonly to: Node;
  /** Undefined for the loss of control when an atomic sequence blocks. */
  readonly transition?: Transition;
}

/** All the ways in which one process can move in ample steps alone. Steps that end at no rule lead nowhere. */
export function buildAmpleGraph(graph: ProcessGraph, rules: ReadonlyMap<number, Persistence>): Node[] {
  const { type } = graph.process;
  const free = new Map(
    [...rules].map(([location, persistence]) => [location, { location, persistence, edges: [] } as Node]),
  );
  const held = new Map<number, Node>();
  const nodes = [...free.values()];
  const reach = (transition: Transition): Node => {
    const { target: location, action } = transition;
    const isHeld = keepsControl(type, transition);
    let node = action.kind === "exit" ? undefined : (isHeld ? held : free).get(location);
    if (!node) {
      node = { location, edges: [] };
      if (isHeld) held.set(location, node);
      if (isHeld) nodes.push(node);
    }
    return node;
  };
  for (const { location, persistence, edges } of nodes) {
    for (const transition of persistence?.steps ?? graph.stepsAt(location))
      edges.push({ to: reach(transition), transition });
    const interrupted = free.get(location);
    if (!persistence && interrupted && (type.provided || mayBlock(type.locations[location])))
      edges.push({ to: interrupted });
  }
  return nodes;
}

/** The strongly connected components among these nodes; edges lead only to the same or an earlier one. */
export function componentsOf(nodes: readonly Node[], follows: (edge: Edge) => boolean): Node[][] {
  const numbers = new Map(nodes.map((node, number) => [node, number]));
  const successors = nodes.map(({ edges }) => edges.filter(follows).flatMap(({ to }) => numbers.get(to) ?? []));
  return findComponents(successors).members.map((members) => members.map((number) => nodes[number]));
}

export function isCyclic([first, second]: readonly Node[], follows: (edge: Edge) => boolean): boolean {
  return second !== undefined || first.edges.some((edge) => edge.to === first && follows(edge));
}

export function forks(graph: ProcessGraph, location: number, edges: readonly Edge[]): boolean {
  return isRealChoice(
    graph.process.type.locations[location],
    edges.flatMap(({ transition }) => transition ?? []),
  );
}
