import type { KeyTable } from "./key-table";
import { specialise } from "./specialise";
import { createTreeLayer, type TreeLayer } from "./tree-layer";

export const NODE_WORDS = 4;
export const ROOT_WORDS = 2;

/**
 * Recursive tree compression (Laarman, van de Pol and Weber, "Parallel recursive state compression for free",
 * 2011), a layer at a time so that lookups come in batches. A batch of states is kept unfolded, and a
 * successor is looked up only where it differs from its parent there.
 */
export class Tree {
  /** The state with batch index i is at `i * words`. */
  readonly states: Int32Array;
  /** From the leaves up. */
  private readonly layers: TreeLayer[] = [];
  /** What each layer last wrote. */
  private readonly folded: Int32Array[] = [];

  constructor(words: number, batchSize: number, nodes: KeyTable) {
    for (let width = words; width > ROOT_WORDS; ) {
      const parts = ROOT_WORDS * Math.ceil(width / (ROOT_WORDS * NODE_WORDS));
      this.layers.push(specialise(createTreeLayer)(width, parts, batchSize, nodes));
      this.folded.push(new Int32Array(0));
      width = parts;
    }
    this.states = this.layers[0].unfolded;
  }

  unfold(roots: Int32Array, offset: number, index: number): void {
    const { layers } = this;
    layers[layers.length - 1].unfold(roots, offset, index);
    for (let height = layers.length - 2; height >= 0; height--) {
      layers[height].unfold(layers[height + 1].unfolded, index * layers[height].parts, index);
    }
  }

  /** The roots of consecutive states, where state i resembles that at `parents[i]`. Undefined if the nodes are full. */
  fold(states: Int32Array, offset: number, count: number, parents: Int32Array): Int32Array | undefined {
    const { layers, folded } = this;
    let longs = states;
    for (let height = 0; height < layers.length; height++) {
      const length = count * layers[height].parts;
      if (folded[height].length < length) folded[height] = new Int32Array(2 * length);
      if (!layers[height].fold(longs, height === 0 ? offset : 0, count, parents, folded[height])) return undefined;
      longs = folded[height];
    }
    return longs;
  }
}
