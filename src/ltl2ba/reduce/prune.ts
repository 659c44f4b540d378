import { type Bdd, FALSE, TRUE } from "../symbolic/bdd";
import { acceptingComponents, componentsOf, explore, type Graph, isTransient } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";

/**
 * Removes the states that reach no accepting cycle, and evens out acceptance where it cannot matter, so that more
 * states look alike (Somenzi and Bloem 2000). `transient` is for the states and edges that a run passes at most once.
 */
export function prune(
  labels: Labels,
  graph: Graph,
  form: "generalized" | "buchi",
  transient: "accepting" | "rejecting",
): Graph {
  const components = componentsOf(graph);
  const { members, componentOf } = components;
  const accepting = acceptingComponents(labels, graph, components);
  const useful = [...accepting];
  members.forEach((states, component) => {
    useful[component] ||= states.some((state) =>
      [...graph[state].edges.keys()].some((target) => useful[componentOf[target]]),
    );
  });
  const everyPromise = labels.promises.reduce((all, promise) => labels.and(all, labels.variable(promise)), TRUE);

  function relabel(source: number, target: number, label: Bdd): Bdd {
    const inner = componentOf[source] === componentOf[target];
    if (!useful[componentOf[target]]) return FALSE;
    if (form === "buchi" || (inner && accepting[componentOf[source]])) return label;
    return labels.and(labels.letters(label), !inner && transient === "accepting" ? TRUE : everyPromise);
  }

  function isAccepting(state: number): boolean {
    if (form === "generalized") return true;
    if (isTransient(graph, components, state)) return transient === "accepting";
    return graph[state].accepting && accepting[componentOf[state]];
  }

  return explore(labels, 0 as number, (state) => ({
    accepting: isAccepting(state),
    edges: Array.from(graph[state].edges, (edge) => [edge[0], relabel(state, edge[0], edge[1])] as const),
  })).graph;
}
