import fc from "fast-check";
import { ClaimClass, NO_MOVER, Status } from "../../src/machine/machine";
import type { Fairness, Path } from "../../src/machine/search";
import type { Toy } from "./toy-machine";

export interface Edge {
  readonly to: number;
  readonly mover: number;
}

/** Node 0 is initial. A process is enabled wherever it has an edge. */
export interface LabelledGraph {
  readonly edges: readonly (readonly Edge[])[];
  readonly accepting: readonly boolean[];
  /** Where the claim ends. */
  readonly ended?: number;
  /** Nodes that hide which processes are enabled. */
  readonly reduced?: readonly boolean[];
}

export function randomEdges(size: number, pids: number): fc.Arbitrary<Edge[][]> {
  const edge = fc.record({ to: fc.nat(size - 1), mover: fc.nat(pids - 1) });
  return fc.array(fc.array(edge, { maxLength: 3 }), { minLength: size, maxLength: size });
}

export function randomFlags(size: number): fc.Arbitrary<boolean[]> {
  return fc.array(fc.boolean(), { minLength: size, maxLength: size });
}

export function nodesOf(graph: Pick<LabelledGraph, "edges">): number[] {
  return [...graph.edges.keys()];
}

/** The nodes that one or more steps within a set lead to. */
export function reachable(graph: Pick<LabelledGraph, "edges">, from: number, within?: readonly number[]): Set<number> {
  const step = (node: number): number[] =>
    graph.edges[node].map((edge) => edge.to).filter((target) => within?.includes(target) ?? true);
  const found = new Set(step(from));
  for (const node of found) for (const target of step(node)) found.add(target);
  return found;
}

function enabledIn(graph: LabelledGraph, node: number): number[] {
  return graph.edges[node].map((edge) => edge.mover).filter((pid) => pid !== NO_MOVER);
}

/** Fairness of a cycle with these nodes and movers, by its definition. */
export function isFair(graph: LabelledGraph, nodes: readonly number[], movers: readonly number[], fairness: Fairness) {
  if (fairness === "none") return true;
  const known = nodes.filter((node) => !graph.reduced?.[node]).map((node) => enabledIn(graph, node));
  const entitled = known.flat().filter((pid) => fairness === "strong" || known.every((pids) => pids.includes(pid)));
  return entitled.every((pid) => movers.includes(pid));
}

/** Every subset of the nodes that some fair cycle visits exactly, found by trying them all. */
export function fairSubsets(graph: LabelledGraph, nodes: readonly number[], fairness: Fairness): number[][] {
  const subsets = Array.from({ length: 2 ** nodes.length }, (_, bits) => nodes.filter((_, bit) => (bits >> bit) & 1));
  return subsets.slice(1).filter((subset) => {
    const inner = subset.flatMap((node) => graph.edges[node]).filter((edge) => subset.includes(edge.to));
    const movers = inner.map((edge) => edge.mover);
    return (
      isFair(graph, subset, movers, fairness) &&
      subset.every((node) => reachable(graph, node, subset).size === subset.length)
    );
  });
}

export function toyOf(graph: LabelledGraph): Toy {
  const reach = nodesOf(graph).map((node) => reachable(graph, node));
  const mayCycle = reach.map((targets, node) =>
    [...targets].some((target) => graph.accepting[target] && reach[target].has(node)),
  );
  return {
    words: 1,
    initial: [[0]],
    next: ([node]) => graph.edges[node].map((edge) => [edge.to]),
    mover: ([node], index) => graph.edges[node][index].mover,
    enabled: ([node]) =>
      graph.reduced?.[node] ? -1 : enabledIn(graph, node).reduce((set, pid) => set | (1 << pid), 0),
    status: ([node]) => (node === graph.ended ? Status.ClaimEnded : 0) | (graph.reduced?.[node] ? Status.Reduced : 0),
    classify: ([node]) =>
      (graph.accepting[node] ? ClaimClass.Accepting : 0) | (mayCycle[node] ? ClaimClass.MayCycle : 0),
  };
}

/** Whether the path is a lasso of the graph whose movers are real and whose cycle is fair. */
export function isFairLasso(graph: LabelledGraph, path: Path, fairness: Fairness): boolean {
  const { cycleStart, movers = [] } = path;
  const nodes = Array.from(path.states, (state) => state[0]);
  if (cycleStart === undefined || cycleStart >= nodes.length - 1 || nodes[cycleStart] !== nodes.at(-1)) return false;
  const takesEdge = (to: number, index: number): boolean =>
    graph.edges[nodes[index]].some((edge) => edge.to === to && (fairness === "none" || edge.mover === movers[index]));
  return nodes.slice(1).every(takesEdge) && isFair(graph, nodes.slice(cycleStart), movers.slice(cycleStart), fairness);
}
