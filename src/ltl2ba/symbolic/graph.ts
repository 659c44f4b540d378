import { type Components, findComponents } from "../../base/components";
import { type Bdd, FALSE } from "./bdd";
import type { Labels } from "./labels";

export interface GraphState {
  readonly accepting: boolean;
  /** The label of the edge to each target. */
  readonly edges: ReadonlyMap<number, Bdd>;
}

/**
 * An automaton that starts in state 0. An accepted run visits accepting states infinitely often and
 * keeps every promise. A generalised automaton has only accepting states, a Büchi automaton has no
 * promises, and the reductions work on both.
 */
export type Graph = readonly GraphState[];

export interface StateDescription<Key> {
  readonly accepting: boolean;
  /** Edges may share a target, and may be labelled false. */
  readonly edges: Iterable<readonly [Key, Bdd]>;
}

const STEPS_PER_STATE = 100;

/** Builds the graph that is reachable from `initial`. `keys` says what each state stands for. */
export function explore<Key extends number | bigint | string>(
  labels: Labels,
  initial: Key,
  describe: (key: Key) => StateDescription<Key>,
): { graph: Graph; keys: readonly Key[] } {
  const graph: GraphState[] = [];
  const keys = [initial];
  const numbers = new Map([[initial, 0]]);
  for (const key of keys) {
    labels.budget.spend(STEPS_PER_STATE);
    const description = describe(key);
    const edges = new Map<number, Bdd>();
    for (const edge of description.edges) {
      if (edge[1] === FALSE) continue;
      let target = numbers.get(edge[0]);
      if (target === undefined) {
        target = keys.push(edge[0]) - 1;
        numbers.set(edge[0], target);
      }
      labels.add(edges, target, edge[1]);
    }
    graph.push({ accepting: description.accepting, edges });
  }
  return { graph, keys };
}

/** The reachable graph in which each state gives way to its replacement. */
export function redirect(labels: Labels, graph: Graph, replacement: readonly number[]): Graph {
  return explore(labels, replacement[0], (state) => ({
    accepting: graph[state].accepting,
    edges: Array.from(graph[state].edges, (edge) => [replacement[edge[0]], edge[1]] as const),
  })).graph;
}

export function componentsOf(graph: Graph): Components {
  return findComponents(graph.map(({ edges }) => [...edges.keys()]));
}

/** Whether a run can visit the state at most once. */
export function isTransient(graph: Graph, { members, componentOf }: Components, state: number): boolean {
  return members[componentOf[state]].length === 1 && !graph[state].edges.has(state);
}

/** The labels of the edges that stay within a component. */
export function innerLabels(graph: Graph, { members, componentOf }: Components, component: number): Bdd[] {
  const inner = new Set<Bdd>();
  for (const state of members[component]) {
    graph[state].edges.forEach((label, target) => {
      if (componentOf[target] === component) inner.add(label);
    });
  }
  return [...inner];
}

/** For each component, whether it contains an accepting cycle. */
export function acceptingComponents(labels: Labels, graph: Graph, components: Components): boolean[] {
  return components.members.map((members, component) => {
    if (isTransient(graph, components, members[0]) || !members.some((state) => graph[state].accepting)) return false;
    const inner = innerLabels(graph, components, component);
    return labels.promises.every((promise) => inner.some((label) => labels.keeping(label, promise) !== FALSE));
  });
}

/** The number of states that have a choice of targets on some letter. */
export function countNondeterministic(labels: Labels, graph: Graph): number {
  return graph.filter(({ edges }) => {
    let seen = FALSE;
    for (const label of edges.values()) {
      if (labels.and(seen, label) !== FALSE) return true;
      seen = labels.or(seen, label);
    }
    return false;
  }).length;
}
