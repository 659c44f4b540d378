import type { KeyTable } from "./key-table";
import { specialise } from "./specialise";
import { createTreeLayer, type TreeLayer } from "./tree-layer";

export const NODE_WORDS = 4;
export const ROOT_WORDS = 2;

/**
 * Recursive tree compression (Laarman, van de Pol and Weber, "Parallel recursive state compression for free",
 * 2011), a layer at a time so that lookups come in batches. States are unfolded into numbered seats, and a
 * successor is looked up only where it differs from the state in its seat.
 */
export class Tree {
  /** The state in seat s is at `s * words`. */
  readonly states: Int32Array;
  /** From the leaves up. */
  private readonly layers: TreeLayer[] = [];
  /** What each layer last wrote. */
  private readonly folded: Int32Array[] = [];

  constructor(words: number, seats: number, nodes: KeyTable) {
    for (let width = words; width > ROOT_WORDS; ) {
      const parts = ROOT_WORDS * Math.ceil(width / (ROOT_WORDS * NODE_WORDS));
      this.layers.push(specialise(createTreeLayer)(width, parts, seats, nodes));
      this.folded.push(new Int32Array(0));
      width = parts;
    }
    this.states = this.layers[0].seated;
  }

  unfold(roots: Int32Array, offset: number, seat: number): void {
    const { layers } = this;
    layers[layers.length - 1].unfold(roots, offset, seat);
    for (let height = layers.length - 2; height >= 0; height--) {
      layers[height].unfold(layers[height + 1].seated, seat * layers[height].parts, seat);
    }
  }

  /** The roots of consecutive states, where state i resembles that in `seats[i]`. Undefined if the nodes are full. */
  fold(states: Int32Array, offset: number, count: number, seats: Int32Array): Int32Array | undefined {
    const { layers, folded } = this;
    let longs = states;
    for (let height = 0; height < layers.length; height++) {
      const length = count * layers[height].parts;
      if (folded[height].length < length) folded[height] = new Int32Array(2 * length);
      if (!layers[height].fold(longs, height === 0 ? offset : 0, count, seats, folded[height])) return undefined;
      longs = folded[height];
    }
    return longs;
  }
}
