import type { Bdd } from "../symbolic/bdd";
import { type Graph, redirect } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";

/** Merges the states that behave alike, by Moore's partition refinement. It minimises a deterministic automaton. */
export function mergeBisimilar(labels: Labels, graph: Graph): Graph {
  let representative = graph.map(() => 0);
  for (let classes = 1; ; ) {
    const bySignature = new Map<string, number>();
    const previous = representative;
    representative = graph.map(({ accepting, edges }, state) => {
      labels.budget.spend(20 + 10 * edges.size);
      const byClass = new Map<number, Bdd>();
      for (const [target, label] of edges) labels.add(byClass, previous[target], label);
      const signature = `${accepting} ${[...byClass].sort((a, b) => a[0] - b[0])}`;
      const first = bySignature.get(signature) ?? state;
      bySignature.set(signature, first);
      return first;
    });
    if (bySignature.size === graph.length) return graph;
    if (bySignature.size === classes) return redirect(labels, graph, representative);
    classes = bySignature.size;
  }
}
