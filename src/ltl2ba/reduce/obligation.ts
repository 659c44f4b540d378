/**
 * The minimal weak deterministic automaton, which every Boolean combination of safety properties has
 * (Dax, Eisinger and Klaedtke, "Mechanizing the powerset construction for restricted classes of ω-automata", 2007).
 */

import type { Components } from "../../base/components";
import { type Bdd, FALSE, TRUE } from "../symbolic/bdd";
import { acceptingComponents, componentsOf, explore, type Graph, isTransient } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";
import { mergeBisimilar } from "./bisimulation";
import { prune } from "./prune";

/** Undefined if the language has no such automaton. `complement` accepts the words that `graph` does not. */
export function minimizeObligation(labels: Labels, graph: Graph, complement: () => Graph): Graph | undefined {
  const subsets = powerset(labels, graph);
  const components = componentsOf(subsets);
  const accepting = componentsWhereAccepted(labels, subsets, components, graph);
  const rejecting = componentsWhereAccepted(labels, subsets, components, complement());
  if ([...accepting].some((component) => rejecting.has(component))) return undefined;
  const minimal = mergeBisimilar(labels, withCanonicalAcceptance(subsets, components, accepting));
  return prune(labels, minimal, "buchi", "rejecting");
}

/** The subset construction. Every state has an edge for every letter. */
function powerset(labels: Labels, graph: Graph): Graph {
  return explore(labels, "0" as string, (subset) => {
    const lettersTo = new Map<number, Bdd>();
    for (const state of JSON.parse(`[${subset}]`) as number[]) {
      for (const [target, label] of graph[state].edges) labels.add(lettersTo, target, labels.letters(label));
    }
    let edges = new Map([["", TRUE]]);
    for (const [target, letters] of [...lettersTo].sort((a, b) => a[0] - b[0])) {
      const split = new Map<string, Bdd>();
      edges.forEach((label, targets) => {
        labels.add(split, targets === "" ? `${target}` : `${targets},${target}`, labels.and(label, letters));
        labels.add(split, targets, labels.without(label, letters));
      });
      edges = split;
    }
    return { accepting: true, edges };
  }).graph;
}

/** The components of `subsets` in which it stays for ever on some word that `graph` accepts. */
function componentsWhereAccepted(
  labels: Labels,
  subsets: Graph,
  { componentOf }: Components,
  graph: Graph,
): Set<number> {
  const product = explore(labels, 0 as number, (key) => {
    const { accepting, edges: own } = graph[key % graph.length];
    const edges: [number, Bdd][] = [];
    subsets[Math.floor(key / graph.length)].edges.forEach((letters, subset) => {
      own.forEach((label, target) => {
        const common = labels.and(letters, label);
        if (common !== FALSE) edges.push([subset * graph.length + target, common]);
      });
    });
    return { accepting, edges };
  });
  const components = componentsOf(product.graph);
  const accepting = acceptingComponents(labels, product.graph, components);
  const accepted = components.members.filter((_, component) => accepting[component]);
  return new Set(accepted.map(([state]) => componentOf[Math.floor(product.keys[state] / graph.length)]));
}

/**
 * Chooses the acceptance of transient states so that minimising as for finite words gives the least automaton
 * (Löding, "Efficient minimization of deterministic weak ω-automata", 2001). Even ranks accept.
 */
function withCanonicalAcceptance(graph: Graph, components: Components, accepting: ReadonlySet<number>): Graph {
  const { members, componentOf } = components;
  const ranks = members.map(() => 0);
  members.forEach((states, component) => {
    for (const state of states) {
      for (const target of graph[state].edges.keys()) {
        ranks[component] = Math.max(ranks[component], ranks[componentOf[target]]);
      }
    }
    if (!isTransient(graph, components, states[0]) && (ranks[component] % 2 === 0) !== accepting.has(component)) {
      ranks[component]++;
    }
  });
  return graph.map(({ edges }, state) => ({ accepting: ranks[componentOf[state]] % 2 === 0, edges }));
}
