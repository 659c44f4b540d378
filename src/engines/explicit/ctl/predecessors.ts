import { checkpoint } from "../../../base/limits";
import type { StateGraph } from "../../../search/graph/state-graph";

/** A graph's edges turned round, in compressed rows. */
export class Predecessors {
  /** The predecessors of node n are `sources[first[n]]` up to `sources[first[n + 1]]`. */
  private readonly first: Uint32Array;
  private readonly sources: Int32Array;
  private readonly queue: Int32Array;

  constructor(graph: StateGraph) {
    const { size, stride } = graph;
    const first = new Uint32Array(size + 1);
    for (let node = 0; node < size; node++) {
      checkpoint();
      for (let edge = graph.begin(node), end = graph.end(node); edge < end; edge += stride) first[graph.target(edge)]++;
    }
    for (let node = 0; node < size; node++) first[node + 1] += first[node];
    const sources = new Int32Array(first[size]);
    for (let node = 0; node < size; node++) {
      checkpoint();
      for (let edge = graph.begin(node), end = graph.end(node); edge < end; edge += stride) {
        sources[--first[graph.target(edge)]] = node;
      }
    }
    this.first = first;
    this.sources = sources;
    this.queue = new Int32Array(size);
  }

  /** The least fixpoint: adds to the set each node from which a path through `along` leads into it. */
  extend(set: Uint8Array, along: Uint8Array | undefined): Uint8Array {
    const { first, sources, queue } = this;
    let queued = 0;
    for (let node = 0; node < set.length; node++) if (set[node] !== 0) queue[queued++] = node;
    for (let head = 0; head < queued; head++) {
      const node = queue[head];
      checkpoint();
      for (let place = first[node], end = first[node + 1]; place < end; place++) {
        const source = sources[place];
        if (set[source] !== 0 || along?.[source] === 0) continue;
        set[source] = 1;
        queue[queued++] = source;
      }
    }
    return set;
  }
}
