import { checkpoint } from "../../../base/limits";
import { type Diagram, type Forest, HEADER, hashOf } from "../diagrams/forest";
import { levelsOf } from "../diagrams/tuples";

/** The nodes of one level of a diagram, apart from any forest. An edge is the rank of its value and its child's number. */
interface Layer {
  /** The level that it had at first. */
  readonly origin: number;
  readonly valueCount: number;
  /** Where each node's edges begin, and where the last one's end. */
  readonly starts: Int32Array;
  readonly edges: Int32Array;
}

/** A level goes no further in a direction once the diagram has grown by this factor on the way. */
const MOST_GROWTH = 1.3;
/** Making a swap's arrays takes as long as visiting this many edges. */
const WORK_PER_SWAP = 100;

/**
 * A copy of a diagram whose levels can be moved, each in turn to where the diagram is smallest (Rudell, "Dynamic
 * variable ordering for ordered binary decision diagrams", 1993).
 */
export class Sifting {
  /** Edges visited. */
  private work = 0;
  private layers: Layer[];
  /** For a swap: a node's paths of two edges, sorted by the lower value; and the edges of the new layers. */
  private pairs = new Int32Array(1024);
  private built = [new Int32Array(1024), new Int32Array(1024)];

  constructor(forest: Forest, set: Diagram) {
    const levels = levelsOf(forest, set);
    const { nodes } = forest;
    this.layers = levels.slice(0, -1).map((level, origin) => {
      const starts = new Int32Array(level.length + 1);
      for (const [index, node] of level.entries()) starts[index + 1] = starts[index] + 2 * nodes[node];
      const edges = new Int32Array(starts[level.length]);
      for (const [index, node] of level.entries())
        edges.set(nodes.subarray(node + HEADER, forest.endOf(node)), starts[index]);
      const values = [...new Set(edges.filter((_, at) => at % 2 === 0))].sort((a, b) => a - b);
      const ranks = new Map(values.map((value, rank) => [value, rank]));
      for (const [index, child] of levels[origin + 1].entries()) nodes[child + 1] = index;
      for (let at = 0; at < edges.length; at += 2) {
        edges[at] = ranks.get(edges[at]) ?? 0;
        edges[at + 1] = nodes[edges[at + 1] + 1];
      }
      for (const child of levels[origin + 1]) nodes[child + 1] = 0;
      return { origin, valueCount: ranks.size, starts, edges };
    });
  }

  get size(): number {
    return this.layers.reduce((sum, { edges }) => sum + edges.length / 2, 0);
  }

  /** For each level, the one that it was at first. */
  get origins(): number[] {
    return this.layers.map(({ origin }) => origin);
  }

  /** Moves each level once, the largest first, until it has done this much more work. */
  sift(work: number): void {
    const lastWork = this.work + work;
    for (const { origin, valueCount } of this.layers.toSorted((a, b) => b.edges.length - a.edges.length)) {
      if (valueCount === 1) continue;
      const level = this.layers.findIndex((layer) => layer.origin === origin);
      const { size } = this;
      const [up, down] = [this.move(level, -1, size, lastWork), this.move(level, 1, size, lastWork)];
      this.layers = (up.size < down.size ? up : down).layers;
      if (this.work > lastWork) return;
    }
  }

  private move(
    from: number,
    direction: 1 | -1,
    startSize: number,
    lastWork: number,
  ): { layers: Layer[]; size: number } {
    const layers = [...this.layers];
    let best = { layers: this.layers, size: startSize };
    let size = startSize;
    for (let upper = Math.min(from, from + direction); upper >= 0 && upper + 1 < layers.length; upper += direction) {
      const before = layers[upper].edges.length + layers[upper + 1].edges.length;
      [layers[upper], layers[upper + 1]] = this.swap(layers[upper], layers[upper + 1]);
      size += (layers[upper].edges.length + layers[upper + 1].edges.length - before) / 2;
      if (size < best.size) best = { layers: [...layers], size };
      if (size > MOST_GROWTH * best.size || this.work > lastWork) break;
    }
    return best;
  }

  /** The upper nodes keep their numbers, and the lower ones are made anew. */
  private swap(upper: Layer, lower: Layer): [Layer, Layer] {
    const nodeCount = upper.starts.length - 1;
    const { edges: above, starts: aboveStarts } = upper;
    const { edges: below, starts: belowStarts } = lower;
    let words = 0;
    for (let at = 1; at < above.length; at += 2) words += belowStarts[above[at] + 1] - belowStarts[above[at]];
    this.work += words / 2 + WORK_PER_SWAP;
    checkpoint(1 + (words >> 4));
    if (this.pairs.length < 2 * words + 2) {
      this.pairs = new Int32Array(4 * words + 2);
      this.built = [new Int32Array(2 * words), new Int32Array(2 * words)];
    }
    const { pairs } = this;
    const [top, bottom] = this.built;
    const topStarts = new Int32Array(nodeCount + 1);
    const bottomStarts = pairs.subarray(words);
    bottomStarts[0] = 0;
    const table = new Int32Array(2 ** Math.ceil(Math.log2(words)));
    const mask = table.length - 1;
    const ends = new Int32Array(lower.valueCount);
    const ranks = new Int32Array(lower.valueCount);
    let topEnd = 0;
    let made = 0;
    for (let node = 0; node < nodeCount; node++) {
      const last = aboveStarts[node + 1];
      let count = 0;
      for (let at = aboveStarts[node]; at < last; at += 2) {
        for (let edge = belowStarts[above[at + 1]], end = belowStarts[above[at + 1] + 1]; edge < end; edge += 2) {
          const rank = below[edge];
          if (ends[rank] === 0) {
            let place = count++;
            for (; place > 0 && ranks[place - 1] > rank; place--) ranks[place] = ranks[place - 1];
            ranks[place] = rank;
          }
          ends[rank] += 2;
        }
      }
      for (let index = 0, offset = 0; index < count; index++) {
        const length = ends[ranks[index]];
        ends[ranks[index]] = offset;
        offset += length;
      }
      for (let at = aboveStarts[node]; at < last; at += 2) {
        for (let edge = belowStarts[above[at + 1]], end = belowStarts[above[at + 1] + 1]; edge < end; edge += 2) {
          const place = ends[below[edge]];
          ends[below[edge]] = place + 2;
          pairs[place] = above[at];
          pairs[place + 1] = below[edge + 1];
        }
      }
      for (let index = 0, first = 0; index < count; index++) {
        const end = ends[ranks[index]];
        const length = end - first;
        let place = hashOf(pairs, first, end) & mask;
        for (; table[place] !== 0; place = (place + 1) & mask) {
          const start = bottomStarts[table[place] - 1];
          if (bottomStarts[table[place]] - start !== length) continue;
          let word = 0;
          while (word < length && bottom[start + word] === pairs[first + word]) word++;
          if (word === length) break;
        }
        if (table[place] === 0) {
          const start = bottomStarts[made];
          for (let word = 0; word < length; word++) bottom[start + word] = pairs[first + word];
          table[place] = ++made;
          bottomStarts[made] = start + length;
        }
        top[topEnd++] = ranks[index];
        top[topEnd++] = table[place] - 1;
        ends[ranks[index]] = 0;
        first = end;
      }
      topStarts[node + 1] = topEnd;
    }
    return [
      { ...lower, starts: topStarts, edges: top.slice(0, topEnd) },
      { ...upper, starts: bottomStarts.slice(0, made + 1), edges: bottom.slice(0, bottomStarts[made]) },
    ];
  }
}
