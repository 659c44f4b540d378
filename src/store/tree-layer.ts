import type { KeyTable } from "./key-table";

/** Turns vectors of `width` words into shorter ones: each part, of up to four words, becomes the id of a node. */
export interface TreeLayer {
  readonly parts: number;
  /** The long vector with batch index i is at `i * width`. */
  readonly unfolded: Int32Array;
  /** Puts at a batch index the long vector for the short one at that offset. */
  unfold(shorts: Int32Array, offset: number, index: number): void;
  /** Writes the short vectors for consecutive long ones, where vector i resembles that at `parents[i]`. */
  fold(longs: Int32Array, offset: number, count: number, parents: Int32Array, shorts: Int32Array): boolean;
}

/** Self-contained, for `specialise`. A part of one word stands for itself. */
export function createTreeLayer(width: number, parts: number, batchSize: number, nodes: KeyTable): TreeLayer {
  const queueLimit = 512;
  const arrays = {
    /** Part p is the words from `cuts[p]` up to `cuts[p + 1]`. The padding keeps the array off V8's heap. */
    cuts: Int32Array.from({ length: parts + 32 }, (_, part) => Math.ceil((part * width) / parts)),
    unfolded: new Int32Array(batchSize * width),
    /** The node of each part of each unfolded vector, or -1. */
    unfoldedIds: new Int32Array(batchSize * parts).fill(-1),
    /** Nodes to look up, and where their ids belong. */
    queue: new Int32Array(4 * queueLimit),
    queueTargets: new Int32Array(queueLimit),
    queueIds: new Int32Array(queueLimit),
  };

  const flush = (queued: number, shorts: Int32Array): boolean => {
    const { queue, queueTargets, queueIds } = arrays;
    if (!nodes.insertAll(queue, 0, queued, queueIds)) return false;
    for (let i = 0; i < queued; i++) shorts[queueTargets[i]] = queueIds[i];
    return true;
  };

  return {
    parts,
    unfolded: arrays.unfolded,
    unfold(shorts, offset, index): void {
      const { cuts, unfolded, unfoldedIds } = arrays;
      const { keys } = nodes.memory;
      for (let part = 0; part < parts; part++) {
        const id = shorts[offset + part];
        const size = cuts[part + 1] - cuts[part];
        const to = index * width + cuts[part];
        if (size === 1) unfolded[to] = id;
        else if (unfoldedIds[index * parts + part] !== id) {
          unfoldedIds[index * parts + part] = id;
          unfolded[to] = keys[4 * id];
          unfolded[to + 1] = keys[4 * id + 1];
          if (size > 2) unfolded[to + 2] = keys[4 * id + 2];
          if (size > 3) unfolded[to + 3] = keys[4 * id + 3];
        }
      }
    },
    fold(longs, offset, count, parents, shorts): boolean {
      const { cuts, unfolded, unfoldedIds, queue, queueTargets } = arrays;
      let queued = 0;
      for (let i = 0, target = 0; i < count; i++) {
        const parent = parents[i];
        for (let part = 0; part < parts; part++, target++) {
          const size = cuts[part + 1] - cuts[part];
          const from = offset + i * width + cuts[part];
          const known = parent * width + cuts[part];
          const a = longs[from];
          if (size === 1) {
            shorts[target] = a;
            continue;
          }
          const id = unfoldedIds[parent * parts + part];
          const b = longs[from + 1];
          const c = size > 2 ? longs[from + 2] : 0;
          const d = size > 3 ? longs[from + 3] : 0;
          let difference = (id >> 31) | (a ^ unfolded[known]) | (b ^ unfolded[known + 1]);
          if (size > 2) difference |= c ^ unfolded[known + 2];
          if (size > 3) difference |= d ^ unfolded[known + 3];
          shorts[target] = id;
          if (difference === 0) continue;
          queue[4 * queued] = a;
          queue[4 * queued + 1] = b;
          queue[4 * queued + 2] = c;
          queue[4 * queued + 3] = d;
          queueTargets[queued++] = target;
          if (queued < queueLimit) continue;
          if (!flush(queued, shorts)) return false;
          queued = 0;
        }
      }
      return flush(queued, shorts);
    },
  };
}
