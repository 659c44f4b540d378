/**
 * Reduction by direct simulation, forward and backward: states that simulate each other merge, and an edge gives way
 * to one that leads somewhere strictly better (Somenzi and Bloem 2000; Babiak, Badie, Duret-Lutz, Křetínský and
 * Strejček, "Compositional approach to suspension and other improvements to LTL translation", 2013).
 */

import { type Bdd, FALSE } from "../symbolic/bdd";
import { type Graph, redirect } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";

export function reduceForward(labels: Labels, graph: Graph): Graph {
  const { reduced, representative } = reduce(labels, graph, () => true);
  return redirect(labels, reduced, representative);
}

export function reduceBackward(labels: Labels, graph: Graph): Graph {
  const { reduced, representative } = reduce(
    labels,
    reverse(graph),
    (weaker, stronger) => weaker !== 0 || stronger === 0,
  );
  return redirect(labels, reverse(reduced), representative);
}

type Constraint = (weaker: number, stronger: number) => boolean;

/** Keeps the numbering of states, and leaves without edges those that another represents. */
function reduce(labels: Labels, graph: Graph, allowed: Constraint): { reduced: Graph; representative: number[] } {
  const simulates = findSimulation(labels, graph, allowed);
  const representative = graph.map((_, state) =>
    simulates.findIndex((row, other) => row[state] && simulates[state][other]),
  );
  const reduced = graph.map(({ accepting, edges }, state) => {
    const merged = new Map<number, Bdd>();
    if (representative[state] === state) {
      for (const [target, label] of edges) labels.add(merged, representative[target], label);
    }
    const kept = new Map<number, Bdd>();
    merged.forEach((label, target) => {
      let needed = label;
      merged.forEach((better, other) => {
        if (other !== target && simulates[other][target]) needed = labels.unless(needed, better);
      });
      labels.add(kept, target, needed);
    });
    return { accepting, edges: kept };
  });
  return { reduced, representative };
}

/** The greatest simulation, as a matrix: row `q` marks the states whose every step `q` can match. */
function findSimulation(labels: Labels, graph: Graph, allowed: Constraint): boolean[][] {
  labels.budget.spend(graph.length * graph.length);
  const targets = graph.map(({ edges }) => [...edges.keys()]);
  const guards = graph.map(({ edges }) => [...edges.values()]);
  const simulates = graph.map((stronger, q) =>
    graph.map((weaker, p) => (stronger.accepting || !weaker.accepting) && allowed(p, q)),
  );
  /** The label on which the current `q` reaches a state that simulates each state, filled in on demand. */
  const reaching = new Int32Array(graph.length);

  function matches(q: number, p: number): boolean {
    for (let edge = 0; edge < targets[p].length; edge++) {
      const target = targets[p][edge];
      if (reaching[target] < 0) {
        labels.budget.spend(targets[q].length);
        let label = FALSE;
        for (let reply = 0; reply < targets[q].length; reply++) {
          if (simulates[targets[q][reply]][target]) label = labels.or(label, guards[q][reply]);
        }
        reaching[target] = label;
      }
      if (!labels.implies(guards[p][edge], reaching[target])) return false;
    }
    return true;
  }

  for (let changed = true; changed; ) {
    changed = false;
    for (let q = graph.length - 1; q >= 0; q--) {
      labels.budget.spend(graph.length);
      reaching.fill(-1);
      for (let p = 0; p < graph.length; p++) {
        if (p === q || !simulates[q][p] || matches(q, p)) continue;
        simulates[q][p] = false;
        changed = true;
      }
    }
  }
  return simulates;
}

function reverse(graph: Graph): Graph {
  const reversed = graph.map(({ accepting }) => ({ accepting, edges: new Map<number, Bdd>() }));
  graph.forEach(({ edges }, source) => {
    for (const [target, label] of edges) reversed[target].edges.set(source, label);
  });
  return reversed;
}
