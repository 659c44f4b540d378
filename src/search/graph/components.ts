import { checkpoint } from "../../base/limits";
import type { Fairness } from "../../machine/search";
import { FairnessTracker } from "./fairness";
import type { StateGraph } from "./state-graph";

/** The most that finding components, or afterwards a cycle in one, allocates for each node. */
export const ANALYSIS_BYTES_PER_NODE = 12;

export interface CycleCondition {
  readonly fairness: Fairness;
  /** Whether a cycle must pass an accepting node. */
  readonly accepting: boolean;
  /** A cycle must stay among the nodes that are non-zero here. */
  readonly within?: Uint8Array;
}

/** A node's mark is positive while its component is open, and below `RETRY` once that is found to be fair. */
const UNVISITED = 0;
const REJECTED = -1;
const RETRY = -2;

/** Disjoint, strongly connected sets of nodes. A tour of any one meets the condition, and no cycle outside them does. */
export class FairComponents {
  constructor(private readonly marks: Int32Array) {}

  has(node: number): boolean {
    return this.marks[node] < RETRY;
  }

  together(node: number, other: number): boolean {
    return this.marks[node] === this.marks[other];
  }
}

/** Undefined if no cycle meets the condition. */
export function findFairComponents(graph: StateGraph, condition: CycleCondition): FairComponents | undefined {
  return new Decomposition(graph, condition).run();
}

/**
 * Pearce, "A space-efficient algorithm for finding strongly connected components", 2016. Under strong fairness a
 * component that starves a process loses the nodes that enable it and is decomposed again (Emerson and Lei,
 * "Modalities for model checking", 1987).
 *
 * Every cycle lies within one component, and a tour of the whole component takes every step and passes every state that
 * any of its cycles does. So some cycle is accepting and weakly fair exactly if the tour is. If the tour is not strongly
 * fair, some process is enabled in the component and never moves in it, so no fair cycle passes a node that enables it.
 * Likewise, if a component has an assumption's request and not its response, no fair cycle passes a node with the request.
 */
class Decomposition {
  private readonly marks: Int32Array;
  /** From the bottom, the depth-first path; from the top, finished nodes whose component is still open. */
  private readonly stack: Int32Array;
  private readonly resumeAt: Uint32Array;
  private readonly tracker: FairnessTracker;
  private found = 0;
  private retry = false;

  constructor(
    private readonly graph: StateGraph,
    private readonly condition: CycleCondition,
  ) {
    this.marks = new Int32Array(graph.size);
    this.stack = new Int32Array(graph.size);
    this.resumeAt = new Uint32Array(graph.size);
    this.tracker = new FairnessTracker(condition.fairness, graph.enabledWords, graph.assumptionWords);
  }

  run(): FairComponents | undefined {
    const { graph, marks } = this;
    const { within, accepting } = this.condition;
    if (within) for (let node = 0; node < graph.size; node++) if (within[node] === 0) marks[node] = REJECTED;
    for (;;) {
      for (let node = 0; node < graph.size; node++) {
        checkpoint();
        if (marks[node] === UNVISITED && graph.isRecorded(node) && (!accepting || graph.isAccepting(node))) {
          this.visit(node);
        }
      }
      if (!this.retry) return this.found > 0 ? new FairComponents(marks) : undefined;
      this.retry = false;
      for (let node = 0; node < graph.size; node++) if (marks[node] === RETRY) marks[node] = UNVISITED;
    }
  }

  private visit(start: number): void {
    const { graph, marks, stack, resumeAt } = this;
    let depth = 0;
    let top = graph.size;
    let order = 1;
    let node = start;
    let isRoot = true;
    let edge = graph.begin(node);
    let end = graph.end(node);
    marks[node] = order;
    for (;;) {
      if (edge < end) {
        const target = graph.target(edge);
        const mark = marks[target];
        if (mark === UNVISITED) {
          checkpoint();
          stack[depth] = isRoot ? node : ~node;
          resumeAt[depth++] = edge;
          node = target;
          isRoot = true;
          marks[node] = ++order;
          edge = graph.begin(node);
          end = graph.end(node);
          continue;
        }
        if (mark > 0 && mark < marks[node]) {
          marks[node] = mark;
          isRoot = false;
        }
        edge += graph.stride;
        continue;
      }
      checkpoint();
      stack[--top] = node;
      if (isRoot) top = this.close(top);
      if (depth === 0) return;
      isRoot = stack[--depth] >= 0;
      node = isRoot ? stack[depth] : ~stack[depth];
      edge = resumeAt[depth];
      end = graph.end(node);
    }
  }

  /** Takes off the stack the component whose root is at `from`, and returns the new top. */
  private close(from: number): number {
    const { graph, marks, stack, tracker } = this;
    const rootMark = marks[stack[from]];
    let to = from + 1;
    while (to < graph.size && marks[stack[to]] >= rootMark) to++;
    let mark = REJECTED;
    if ((to > from + 1 || this.hasSelfLoop(stack[from])) && this.accepts(from, to)) {
      if (this.isFair(from, to)) mark = RETRY - ++this.found;
      else if (this.condition.fairness === "strong" || !tracker.starves) mark = RETRY;
    }
    for (let place = from; place < to; place++) {
      const node = stack[place];
      checkpoint();
      const isUnfair =
        mark === RETRY &&
        (tracker.hasStarved(graph, node, "enabled") || tracker.hasUnanswered(graph, node, "requests"));
      marks[node] = isUnfair ? REJECTED : mark;
      if (marks[node] === RETRY) this.retry = true;
    }
    return to;
  }

  private hasSelfLoop(node: number): boolean {
    const { graph } = this;
    for (let edge = graph.begin(node), end = graph.end(node); edge < end; edge += graph.stride) {
      if (graph.target(edge) === node) return true;
    }
    return false;
  }

  private accepts(from: number, to: number): boolean {
    if (!this.condition.accepting) return true;
    for (let place = from; place < to; place++) if (this.graph.isAccepting(this.stack[place])) return true;
    return false;
  }

  private isFair(from: number, to: number): boolean {
    if (this.condition.fairness === "none") return true;
    const { graph, marks, stack, tracker } = this;
    tracker.reset();
    for (let place = from; place < to; place++) {
      checkpoint();
      tracker.noteNode(graph, stack[place]);
    }
    for (let place = from; place < to && tracker.starves; place++) {
      const node = stack[place];
      checkpoint();
      for (let edge = graph.begin(node), end = graph.end(node); edge < end; edge += graph.stride) {
        // An edge out of the component can only lead to a closed one.
        if (tracker.isStarved(graph.mover(edge)) && marks[graph.target(edge)] > 0) tracker.noteMove(graph.mover(edge));
      }
    }
    return tracker.isFair;
  }
}
