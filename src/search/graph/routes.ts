import { checkpoint } from "../../base/limits";
import type { Fairness } from "../../machine/search";
import type { FairComponents } from "./components";
import { FairnessTracker } from "./fairness";
import type { StateGraph } from "./state-graph";

/** `edges[i]` leads from `nodes[i]` to `nodes[i + 1]`. */
export interface Route {
  readonly nodes: readonly number[];
  readonly edges: readonly number[];
}

export type NodeTest = (node: number) => boolean;

export function lastNode(route: Route): number {
  return route.nodes[route.nodes.length - 1];
}

export function joinRoutes(first: Route, second: Route): Route {
  return { nodes: first.nodes.concat(second.nodes.slice(1)), edges: first.edges.concat(second.edges) };
}

/** The same closed route, begun at one of its nodes. */
export function beginAt({ nodes, edges }: Route, node: number): Route {
  const place = nodes.indexOf(node);
  return {
    nodes: nodes.slice(place).concat(nodes.slice(1, place + 1)),
    edges: edges.slice(place).concat(edges.slice(0, place)),
  };
}

/** Finds short routes that are known to exist, by breadth-first search. */
export class PathFinder {
  /** The node from which each was reached, plus one. All zero between searches. */
  private readonly cameFrom: Int32Array;
  private readonly queue: Int32Array;

  constructor(private readonly graph: StateGraph) {
    this.cameFrom = new Int32Array(graph.size);
    this.queue = new Int32Array(graph.size);
  }

  /** A shortest route to a goal. The nodes between its ends pass `through`. */
  toNode(sources: readonly number[], isGoal: NodeTest, through: NodeTest = () => true): Route {
    const atOnce = sources.find(isGoal);
    if (atOnce !== undefined) return { nodes: [atOnce], edges: [] };
    return this.toEdge(sources, (edge) => isGoal(this.graph.target(edge)), through);
  }

  /** A shortest route whose last edge is a goal. */
  toEdge(sources: readonly number[], isGoal: (edge: number) => boolean, through: NodeTest): Route {
    const { graph, cameFrom, queue } = this;
    let queued = 0;
    for (const source of new Set(sources)) {
      cameFrom[source] = source + 1;
      queue[queued++] = source;
    }
    for (let head = 0; head < queued; head++) {
      const node = queue[head];
      checkpoint();
      for (let edge = graph.begin(node), end = graph.end(node); edge < end; edge += graph.stride) {
        if (isGoal(edge)) {
          const route = this.traceBack(node, edge);
          for (let place = 0; place < queued; place++) cameFrom[queue[place]] = 0;
          return route;
        }
        const target = graph.target(edge);
        if (cameFrom[target] !== 0 || !through(target)) continue;
        cameFrom[target] = node + 1;
        queue[queued++] = target;
      }
    }
    throw new Error("no route leads to a goal that was shown to be reachable");
  }

  /** A fair closed route from a node of a fair component: it goes to relieve one starved process after another. */
  fairCycle(start: number, components: FairComponents, fairness: Fairness): Route {
    const { graph } = this;
    const tracker = new FairnessTracker(fairness, fairness === "none" ? 0 : graph.enabledWords, graph.assumptionWords);
    const inside = (node: number): boolean => components.together(start, node);
    const returns = (edge: number): boolean => graph.target(edge) === start;
    const relieves = (edge: number): boolean =>
      inside(graph.target(edge)) &&
      (tracker.isStarved(graph.mover(edge)) ||
        tracker.hasUnanswered(graph, graph.target(edge), "responses") ||
        (fairness === "weak" && tracker.hasStarved(graph, graph.target(edge), "disabled")));
    let cycle: Route = { nodes: [start], edges: [] };
    tracker.noteNode(graph, start);
    do {
      const leg = this.toEdge([lastNode(cycle)], tracker.isFair ? returns : relieves, inside);
      for (const edge of fairness === "none" ? [] : leg.edges) {
        tracker.noteMove(graph.mover(edge));
        tracker.noteNode(graph, graph.target(edge));
      }
      cycle = joinRoutes(cycle, leg);
    } while (!tracker.isFair || lastNode(cycle) !== start);
    return cycle;
  }

  private traceBack(from: number, lastEdge: number): Route {
    const { graph, cameFrom } = this;
    const nodes = [graph.target(lastEdge), from];
    const edges = [lastEdge];
    for (let node = from; cameFrom[node] - 1 !== node; node = cameFrom[node] - 1) {
      let edge = graph.begin(cameFrom[node] - 1);
      while (graph.target(edge) !== node) edge += graph.stride;
      nodes.push(cameFrom[node] - 1);
      edges.push(edge);
    }
    return { nodes: nodes.reverse(), edges: edges.reverse() };
  }
}
