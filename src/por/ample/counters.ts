import { asComparison } from "../../ir/comparison";
import { type Expression, truncate, type Variable } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import { type System, scopeOf } from "../../ir/instance";
import type { Action } from "../../ir/model";
import { visitExpression } from "../../ir/traverse";
import { only } from "./access";
import type { Edge, Node } from "./ample-graph";
import { decide, type Valuation } from "./comparisons";
import { type ProcessGraph, possibleSteps } from "./process-graph";

/** A longer loop is cut like an endless one, so that a single expansion stays short. */
const MAX_TRIPS = 1024;
const MAX_TRIED = 8;

function reads(expression: Expression, variable: Variable): boolean {
  return expression.kind === "read" && expression.reference.variable === variable;
}

/** 1 for `v++`, -1 for `v--`, and otherwise 0. */
function stride(action: Action, variable: Variable): number {
  if (action.kind !== "assign" || action.value.kind !== "binary" || variable.dimensions.length > 0) return 0;
  const { operator, left, right } = action.value;
  if (!reads(left, variable) || right.kind !== "constant" || right.value !== 1) return 0;
  return Number(operator === "+") - Number(operator === "-");
}

/** The variables that these edges only ever count up, or only down, each with the edges that do so. */
function findCounters(edges: readonly Edge[]): [Variable, Edge[]][] {
  const writers = new Map<Variable, Edge[]>();
  const strides = new Map<Variable, number>();
  for (const edge of edges) {
    if (!edge.transition) continue;
    const { action, resets = [] } = edge.transition;
    for (const variable of writtenVariables(action)) {
      const step = stride(action, variable);
      strides.set(variable, (strides.get(variable) ?? step) === step ? step : 0);
      const list = writers.get(variable) ?? [];
      list.push(edge);
      writers.set(variable, list);
    }
    for (const variable of resets) strides.set(variable, 0);
  }
  return [...writers].filter(([variable]) => strides.get(variable) !== 0);
}

/** The values at which the guards on these edges might stop the counter. */
function limitsOf(graph: ProcessGraph, nodes: readonly Node[], counter: Variable): number[] {
  const limits = new Set<number>();
  for (const { action } of nodes.flatMap(({ location }) => graph.stepsAt(location))) {
    if (action.kind !== "guard") continue;
    visitExpression(action.condition, (part) => {
      const { left, right } = asComparison(part);
      if (left === part || !reads(left, counter)) return;
      const { min, max } = graph.analysis.of(right);
      for (const limit of [max, max + 1, min, min - 1]) limits.add(limit);
    });
  }
  return [...limits].filter((limit) => Math.abs(limit) <= MAX_TRIPS && truncate(limit, counter.type) === limit);
}

/**
 * Edges of a loop that lie on no cycle of states. To come back to its value, a counter must wrap round and pass every
 * value of its type; it cannot if the bounds leave one out, or if at some value the guards bar the next count.
 */
export function countingEdges(
  system: System,
  graph: ProcessGraph,
  nodes: readonly Node[],
  inLoop: (edge: Edge) => boolean,
): Edge[] {
  const isNarrow = (counter: Variable): boolean => {
    const domain = scopeOf(system, graph.process, counter).cells.get(counter)?.domain;
    if (!domain || system.model.unstored?.has(counter)) return false;
    return domain.high - domain.low + 1 < Math.min(MAX_TRIPS, 2 ** counter.type.bits);
  };
  const stopsAt = (counter: Variable, counts: ReadonlySet<Edge>, limit: number): boolean => {
    const reached = new Set([...counts].map(({ to }) => to));
    for (const { location, edges } of reached) {
      const valuesOf: Valuation = (expression) =>
        reads(expression, counter) ? only(limit) : graph.valuesOf(expression);
      const open = new Set(possibleSteps(graph.process.type.locations[location], (test) => decide(test, valuesOf)));
      for (const edge of edges) {
        if (!inLoop(edge) || (edge.transition && !open.has(edge.transition))) continue;
        if (counts.has(edge)) return false;
        reached.add(edge.to);
      }
    }
    return true;
  };
  return findCounters(nodes.flatMap(({ edges }) => edges.filter(inLoop)))
    .slice(0, MAX_TRIED)
    .flatMap(([counter, counts]) => {
      const stops = (limit: number): boolean => stopsAt(counter, new Set(counts), limit);
      return isNarrow(counter) || limitsOf(graph, nodes, counter).slice(0, MAX_TRIED).some(stops) ? counts : [];
    });
}
