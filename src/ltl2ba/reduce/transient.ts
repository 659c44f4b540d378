import { type Bdd, FALSE } from "../symbolic/bdd";
import { componentsOf, explore, type Graph, isTransient } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";

/**
 * Replaces a state that lies on no cycle by other states that together have exactly its edges. Acceptance need
 * not agree, since a run passes there only once.
 */
export function bypassTransient(labels: Labels, graph: Graph): Graph {
  const components = componentsOf(graph);
  const lettersTo = (state: number, target: number): Bdd => labels.letters(graph[state].edges.get(target) ?? FALSE);
  const replacements = graph.map((_, state) => [state]);
  const isReplaced = (state: number): boolean => replacements[state][0] !== state;
  const isStandIn = graph.map(() => false);

  function standInsFor(state: number): number[] | undefined {
    labels.budget.spend(graph.length * 4);
    const isPart = (other: number): boolean =>
      other !== state &&
      !isReplaced(other) &&
      [...graph[other].edges.keys()].every((target) =>
        labels.implies(lettersTo(other, target), lettersTo(state, target)),
      );
    const targets = [...graph[state].edges.keys()];
    const covers = (parts: readonly number[]): boolean =>
      targets.every(
        (target) => labels.union(parts.map((part) => lettersTo(part, target))) === lettersTo(state, target),
      );
    const parts = [...graph.keys()].filter(isPart);
    const whole = parts.find((part) => covers([part]));
    if (whole !== undefined) return [whole];
    return state !== 0 && parts.length > 0 && covers(parts) ? parts : undefined;
  }

  for (const state of graph.keys()) {
    const standIns = isTransient(graph, components, state) && !isStandIn[state] ? standInsFor(state) : undefined;
    if (standIns === undefined) continue;
    replacements[state] = standIns;
    for (const standIn of standIns) isStandIn[standIn] = true;
  }
  if (!isStandIn.includes(true)) return graph;
  return explore(labels, replacements[0][0], (state) => ({
    accepting: graph[state].accepting,
    edges: [...graph[state].edges].flatMap(([target, label]) =>
      replacements[target].map((other) => [other, label] as const),
    ),
  })).graph;
}
