/**
 * From promises on edges to accepting states. A state gains a level, which counts the promises kept since the last
 * accepting state, and each component counts only the promises that matter in it (Babiak, Badie, Duret-Lutz,
 * Křetínský and Strejček 2013).
 */

import { type Bdd, FALSE } from "../symbolic/bdd";
import { acceptingComponents, componentsOf, explore, type Graph, innerLabels, redirect } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";

/** The size of the result depends on `order`, in which the promises are awaited. */
export function degeneralize(labels: Labels, graph: Graph, order: readonly number[]): Graph {
  const components = componentsOf(graph);
  const { componentOf } = components;
  const accepting = acceptingComponents(labels, graph, components);
  const awaited = accepting.map((accepts, component) =>
    accepts ? essentialPromises(labels, innerLabels(graph, components, component), order) : [],
  );
  const keyOf = (state: number, level: number): number => level * graph.length + state;
  const entry = (state: number): number => keyOf(state, awaited[componentOf[state]].length);

  const leveled = explore(labels, entry(0), (key) => {
    const state = key % graph.length;
    const level = Math.floor(key / graph.length);
    const promises = awaited[componentOf[state]];
    const edges: [number, Bdd][] = [];
    graph[state].edges.forEach((label, target) => {
      if (componentOf[target] !== componentOf[state]) {
        edges.push([entry(target), labels.letters(label)]);
        return;
      }
      // Each letter climbs as many levels as it can.
      let rest = label;
      for (let reached = level === promises.length ? 0 : level; rest !== FALSE; reached++) {
        const climbing = reached < promises.length ? labels.keeping(rest, promises[reached]) : FALSE;
        edges.push([keyOf(target, reached), labels.without(labels.letters(rest), labels.letters(climbing))]);
        rest = climbing;
      }
    });
    return { accepting: accepting[componentOf[state]] && level === promises.length, edges };
  });
  const origins = leveled.keys.map((key) => key % graph.length);
  return enterAtLastingLevels(labels, leveled.graph, origins);
}

/** Leaves out each promise that is kept whenever another is, or that is never made. */
function essentialPromises(labels: Labels, inner: readonly Bdd[], order: readonly number[]): number[] {
  const isFree = (promise: number, label: Bdd): boolean => labels.keeping(label, promise) === label;
  let essential = order.filter((promise) => !inner.every((label) => isFree(promise, label)));
  for (const promise of essential) {
    const comesWith = (other: number): boolean =>
      other !== promise && inner.every((label) => isFree(promise, labels.keeping(label, other)));
    if (essential.some(comesWith)) essential = essential.filter((other) => other !== promise);
  }
  return essential;
}

/** All levels of a state accept the same words, so only those in its last component are needed. */
function enterAtLastingLevels(labels: Labels, graph: Graph, origins: readonly number[]): Graph {
  const { members, componentOf } = componentsOf(graph);
  const lasting: number[] = [];
  for (const state of members.flat()) lasting[origins[state]] ??= state;
  const replacement = origins.map((origin, state) =>
    componentOf[lasting[origin]] === componentOf[state] ? state : lasting[origin],
  );
  return redirect(labels, graph, replacement);
}
