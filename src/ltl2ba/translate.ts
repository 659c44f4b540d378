/** formula -> simplified term -> generalised automaton -> reductions -> Büchi automaton -> reductions -> cubes */

import type { LtlFormula } from "../ir/formula";
import type { BuchiAutomaton, Cube } from "./automaton";
import { nestingDepth, subformulasOf } from "./operands";
import { degeneralize } from "./reduce/degeneralize";
import { minimizeObligation } from "./reduce/obligation";
import { simplify } from "./reduce/simplify";
import { type Bdd, FALSE, TRUE } from "./symbolic/bdd";
import { Budget } from "./symbolic/budget";
import { coverWithCubes } from "./symbolic/cover";
import { countNondeterministic, type Graph } from "./symbolic/graph";
import { Labels } from "./symbolic/labels";
import { normalize } from "./terms/normalize";
import { buildTableau } from "./terms/tableau";

export type Translation =
  | { readonly kind: "translated"; readonly automaton: BuchiAutomaton }
  | { readonly kind: "too-large"; readonly reason: string };

/** Formulas and decision diagrams are walked by recursion, which these two limits keep within the stack. */
const MAX_DEPTH = 500;
const MAX_ATOMS = 2000;
/** Automata can be exponentially large. This allows in the order of a thousand states. */
const MAX_STEPS = 60_000_000;
const STEPS_PER_ALTERNATIVE = 1_000_000;
const STEPS_PER_EXACT_GUARD = 5000;

/** An automaton that accepts exactly the words that satisfy the formula. */
export function translate(formula: LtlFormula): Translation {
  if (nestingDepth(formula, () => true) > MAX_DEPTH) {
    return { kind: "too-large", reason: `the formula is nested more than ${MAX_DEPTH} operators deep` };
  }
  const atoms = new Set(subformulasOf(formula).flatMap((node) => (node.kind === "atom" ? [node.index] : [])));
  if (atoms.size > MAX_ATOMS) {
    return { kind: "too-large", reason: `the formula has more than ${MAX_ATOMS} different conditions` };
  }
  const labels = new Labels(new Budget());
  const automaton = labels.budget.within(MAX_STEPS, () => toAutomaton(labels, buildSmallest(labels, formula)));
  if (automaton !== undefined) return { kind: "translated", automaton };
  return {
    kind: "too-large",
    reason: `building its automaton takes more than ${MAX_STEPS / 1e6} million steps; check its parts as separate formulas`,
  };
}

function buildSmallest(labels: Labels, formula: LtlFormula): Graph {
  const term = normalize(labels, formula);
  const generalized = simplify(labels, buildTableau(labels, term), "generalized");
  const inOrder = (promises: readonly number[]): Graph =>
    simplify(labels, degeneralize(labels, generalized, promises), "buchi");
  const candidates = [inOrder(labels.promises)];
  const consider = (build: () => Graph | undefined): void => {
    const graph = labels.budget.within(STEPS_PER_ALTERNATIVE, build);
    if (graph !== undefined) candidates.push(graph);
  };
  if (labels.promises.length > 1) consider(() => inOrder(labels.promises.toReversed()));
  consider(() => minimizeObligation(labels, generalized, () => buildTableau(labels, term.negation)));
  // A tie goes to the last candidate, which is weak as well as deterministic.
  return candidates.reduce((best, graph) => (compare(labels, best, graph) < 0 ? best : graph));
}

/** Negative if the first is cheaper to search with: terminal first, then fewer states, then fewer choices. */
function compare(labels: Labels, first: Graph, second: Graph): number {
  return (
    Number(isTerminal(second)) - Number(isTerminal(first)) ||
    first.length - second.length ||
    countNondeterministic(labels, first) - countNondeterministic(labels, second)
  );
}

function isTerminal(graph: Graph): boolean {
  return graph.every(({ accepting }, state) => !accepting || isSink(graph, state));
}

function isSink(graph: Graph, state: number): boolean {
  return graph[state].accepting && graph[state].edges.get(state) === TRUE;
}

function toAutomaton(labels: Labels, graph: Graph): BuchiAutomaton {
  const sink = graph.findIndex((_, state) => isSink(graph, state));
  // A depth-first search takes edges in order, and finds a violation sooner by heading for acceptance.
  const urgency = (target: number): number => Number(target === sink) + Number(graph[target].accepting);
  const states = graph.map(({ accepting, edges }) => {
    // A letter that leads to the sink is accepted anyway, so other edges may read it too.
    // That can save exponentially many cubes, as the complement of `a && b || c && d || ...` shows.
    const guardOf = (letters: Bdd): Cube[] =>
      labels.budget.within(STEPS_PER_EXACT_GUARD, () => coverWithCubes(labels, letters, letters)) ??
      coverWithCubes(labels, letters, labels.or(letters, edges.get(sink) ?? FALSE));
    const ordered = [...edges].sort((a, b) => urgency(b[0]) - urgency(a[0]));
    return { accepting, edges: ordered.map(([target, letters]) => ({ guard: guardOf(letters), target })) };
  });
  return { initial: 0, states };
}
