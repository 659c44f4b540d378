import type { KeyTable } from "./key-table";
import { copyWords, sameWords } from "./words";

export const NODE_WORDS = 4;
export const ROOT_WORDS = 2;

const QUEUE = 256;
const UNKNOWN = -1;

/** Turns a vector into a shorter one: each part, of up to `NODE_WORDS` words, becomes the id of a node. */
interface Layer {
  readonly width: number;
  readonly parts: number;
  /** Part p is the words from `cuts[p]` up to `cuts[p + 1]`. A part of one word stands for itself. */
  readonly cuts: Int32Array;
  /** The shorter vector of the state in each seat. */
  readonly seated: Int32Array;
  /** The shorter vectors of the states being folded. */
  folded: Int32Array;
}

/**
 * Recursive tree compression (Laarman, van de Pol and Weber, "Parallel recursive state compression for free",
 * 2011), a layer at a time so that lookups come in batches. States are unfolded into numbered seats, and a
 * successor is looked up only where it differs from the state in its seat.
 */
export class Tree {
  /** The state in seat s is at `s * words`. */
  readonly states: Int32Array;
  private readonly layers: Layer[] = [];
  private readonly queue = new Int32Array(QUEUE * NODE_WORDS);
  private readonly queueTargets = new Int32Array(QUEUE);
  private readonly queueIds = new Int32Array(QUEUE);

  constructor(
    words: number,
    seats: number,
    private readonly nodes: KeyTable,
  ) {
    this.states = new Int32Array(seats * words);
    for (let width = words; width > ROOT_WORDS; ) {
      const parts = ROOT_WORDS * Math.ceil(width / (ROOT_WORDS * NODE_WORDS));
      const cuts = Int32Array.from({ length: parts + 1 }, (_, part) => Math.ceil((part * width) / parts));
      const seated = new Int32Array(seats * parts).fill(UNKNOWN);
      this.layers.push({ width, parts, cuts, seated, folded: new Int32Array(0) });
      width = parts;
    }
  }

  unfold(roots: Int32Array, offset: number, seat: number): void {
    for (let part = 0; part < ROOT_WORDS; part++) {
      this.unfoldPart(this.layers.length - 1, part, roots[offset + part], seat);
    }
  }

  /** The roots of consecutive states, where state i resembles that in `seats[i]`. Undefined if the nodes are full. */
  fold(states: Int32Array, offset: number, count: number, seats: Int32Array): Int32Array | undefined {
    let vectors = states;
    let known = this.states;
    let from = offset;
    for (const layer of this.layers) {
      if (layer.folded.length < count * layer.parts) layer.folded = new Int32Array(2 * count * layer.parts);
      if (!this.foldLayer(layer, vectors, from, count, known, seats)) return undefined;
      vectors = layer.folded;
      known = layer.seated;
      from = 0;
    }
    return vectors;
  }

  private unfoldPart(height: number, part: number, id: number, seat: number): void {
    const { width, parts, cuts, seated } = this.layers[height];
    const first = cuts[part];
    const size = cuts[part + 1] - first;
    if (size > 1 && seated[seat * parts + part] === id) return;
    seated[seat * parts + part] = id;
    const { keys } = this.nodes.memory;
    for (let word = 0; word < size; word++) {
      const value = size === 1 ? id : keys[id * NODE_WORDS + word];
      if (height === 0) this.states[seat * width + first + word] = value;
      else this.unfoldPart(height - 1, first + word, value, seat);
    }
  }

  private foldLayer(
    { width, parts, cuts, seated, folded }: Layer,
    vectors: Int32Array,
    offset: number,
    count: number,
    known: Int32Array,
    seats: Int32Array,
  ): boolean {
    const { queue, queueTargets } = this;
    let queued = 0;
    for (let i = 0; i < count; i++) {
      const seat = seats[i];
      for (let part = 0; part < parts; part++) {
        const first = cuts[part];
        const size = cuts[part + 1] - first;
        const at = offset + i * width + first;
        const id = seated[seat * parts + part];
        if (size === 1) {
          folded[i * parts + part] = vectors[at];
        } else if (id !== UNKNOWN && sameWords(vectors, at, known, seat * width + first, size)) {
          folded[i * parts + part] = id;
        } else {
          copyWords(vectors, at, queue, queued * NODE_WORDS, size);
          for (let word = size; word < NODE_WORDS; word++) queue[queued * NODE_WORDS + word] = 0;
          queueTargets[queued++] = i * parts + part;
          if (queued < QUEUE) continue;
          if (!this.flush(queued, folded)) return false;
          queued = 0;
        }
      }
    }
    return this.flush(queued, folded);
  }

  private flush(queued: number, folded: Int32Array): boolean {
    const { queueTargets, queueIds } = this;
    if (!this.nodes.insertAll(this.queue, 0, queued, queueIds)) return false;
    for (let i = 0; i < queued; i++) folded[queueTargets[i]] = queueIds[i];
    return true;
  }
}
