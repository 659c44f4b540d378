import { checkpoint, Interrupted } from "../../../base/limits";
import { Cache, MISSING } from "./cache";

/** A set of tuples of one length: the offset of a node in its `Forest`. Equal sets have equal numbers. */
export type Diagram = number;

export const EMPTY: Diagram = 0;
/** The set of the tuple of length 0, in which every path ends. */
export const UNIT: Diagram = 2;
/**
 * A node is its number of edges, a word for traversals, its first parent, and then each edge's value and child, by
 * rising value.
 */
export const HEADER = 3;
const PARENT = 2;

const UNION = 1;
const INTERSECTION = 2;
const DIFFERENCE = 3;
/** The cache's operations from this one on are for others to define. */
export const FIRST_FREE_OPERATION = 4;

const FIRST_WORDS = 1 << 12;
/** Beyond this the nodes get all their memory at once, since the system provides pages only as they are touched. */
const MOST_COPIED_WORDS = 1 << 23;
const WORK_BETWEEN_POLLS = 1 << 13;

class Overrun extends Error {}
const OVERRUN = new Overrun();

/**
 * Quasi-reduced multi-valued decision diagrams (Kam and others, "Multi-valued decision diagrams: theory and
 * applications", 1998) with sparse nodes, so that no range of values has to be known. Nodes lie in one array, each after
 * its children. Running out of memory throws `Interrupted`.
 *
 * A node is looked for first in its youngest child, which notes the first node of which it is that. Only the others are
 * in the table. Two thirds of all nodes are thus made without a look at distant memory.
 */
export class Forest {
  /** Replaced when it grows. The old array stays right for the nodes that it has. */
  nodes = new Int32Array(FIRST_WORDS);
  /** Where the next node goes. */
  end = UNIT + HEADER;
  /** The edges of the nodes under construction: a frame of values and children for each, the innermost last. */
  edges = new Int32Array(FIRST_WORDS);
  edgesEnd = 0;
  /** Operations that were not in the cache, and their edges: a measure of time that is the same in every run. */
  work = 0;
  readonly cache: Cache;
  private readonly maxWords: number;
  /** Open addressing; an entry is a hash and a node. */
  private unique = new Int32Array(FIRST_WORDS);
  private uniqueCount = 0;
  private readonly maxUniqueWords: number;
  private touchedWords = 0;
  private nextPoll = 0;
  private lastWork = Infinity;

  /** @param onProgress Called many times a second, and before a table grows by this many bytes. */
  constructor(
    maxBytes: number,
    private readonly onProgress: (moreBytes: number) => void = () => {},
  ) {
    const words = Math.min(maxBytes / 4, 2 ** 31);
    const cacheWords = Math.max(FIRST_WORDS, 2 ** Math.floor(Math.log2(words / 4)));
    this.cache = new Cache(cacheWords, () => this.end, onProgress);
    this.maxUniqueWords = Math.max(FIRST_WORDS, cacheWords / 2);
    // While a table grows, the old one is still there.
    this.maxWords = Math.max(FIRST_WORDS, Math.floor(words - 1.5 * cacheWords - this.maxUniqueWords));
  }

  get bytes(): number {
    return 4 * (Math.max(this.end, this.touchedWords) + this.unique.length + this.cache.entries.length);
  }

  /** About how many more words of nodes there is room for. */
  get room(): number {
    const wordsPerEntry = this.end / (this.uniqueCount + 1);
    return Math.min(this.maxWords - this.end, (0.4 * this.maxUniqueWords - this.uniqueCount) * wordsPerEntry);
  }

  /** Adds an edge to the innermost frame, after those that it has. */
  push(value: number, child: Diagram): void {
    const at = this.edgesEnd;
    if (at === this.edges.length) this.edges = enlarged(this.edges, 2 * at);
    this.edges[at] = value;
    this.edges[at + 1] = child;
    this.edgesEnd = at + 2;
  }

  /** Adds all the node's edges, as `push` does. */
  pushAll(node: Diagram): void {
    const { nodes } = this;
    const words = 2 * nodes[node];
    const at = this.edgesEnd;
    if (at + words > this.edges.length) this.edges = enlarged(this.edges, 2 * (at + words));
    const { edges } = this;
    for (let word = 0; word < words; word++) edges[at + word] = nodes[node + HEADER + word];
    this.edgesEnd = at + words;
    this.work += words >> 4;
  }

  /** Where a frame that ends at `last` has its edge for the value. */
  find(frame: number, last: number, value: number): number {
    return lowerBound(this.edges, frame, last, value);
  }

  /** Where the innermost frame has an edge for the value. If it had none, it gets one to `EMPTY`. */
  place(frame: number, value: number): number {
    const last = this.edgesEnd;
    const at = lowerBound(this.edges, frame, last, value);
    if (at < last && this.edges[at] === value) return at;
    this.push(value, EMPTY);
    const { edges } = this;
    if (last - at > 64) edges.copyWithin(at + 2, at, last);
    else for (let word = last - 1; word >= at; word--) edges[word + 2] = edges[word];
    edges[at] = value;
    edges[at + 1] = EMPTY;
    return at;
  }

  /** Unites the child with what the innermost frame has for the value. */
  merge(frame: number, value: number, child: Diagram): void {
    if (child === EMPTY) return;
    if (this.edgesEnd === frame || this.edges[this.edgesEnd - 2] < value) {
      this.push(value, child);
      return;
    }
    const at = this.place(frame, value);
    const united = this.union(this.edges[at + 1], child);
    this.edges[at + 1] = united;
  }

  /** Ends the innermost frame, which began where `edgesEnd` then was, and gives the node with its edges. */
  close(frame: number): Diagram {
    const { edges, nodes } = this;
    const last = this.edgesEnd;
    if (last === frame) return EMPTY;
    this.edgesEnd = frame;
    this.work += (last - frame) >> 3;
    const youngest = youngestOf(edges, frame, last);
    const parent = nodes[youngest + PARENT];
    if (parent === EMPTY) {
      const node = this.append(frame, last);
      this.nodes[youngest + PARENT] = node;
      return node;
    }
    if (this.isLike(parent, frame, last)) return parent;
    const { unique } = this;
    const hash = hashOf(edges, frame, last);
    const mask = unique.length - 2;
    let entry = (hash << 1) & mask;
    for (let node = unique[entry + 1]; node !== EMPTY; node = unique[entry + 1]) {
      if (unique[entry] === hash && this.isLike(node, frame, last)) return node;
      entry = (entry + 2) & mask;
    }
    const node = this.append(frame, last);
    unique[entry] = hash;
    unique[entry + 1] = node;
    if (++this.uniqueCount > 0.3 * unique.length) this.growUnique();
    return node;
  }

  /** The offset after the node's last edge. */
  endOf(node: Diagram): number {
    return node + HEADER + 2 * this.nodes[node];
  }

  childOf(node: Diagram, value: number): Diagram {
    const { nodes } = this;
    const last = this.endOf(node);
    const at = lowerBound(nodes, node + HEADER, last, value);
    return at < last && nodes[at] === value ? nodes[at + 1] : EMPTY;
  }

  union(a: Diagram, b: Diagram): Diagram {
    if (a === b || b === EMPTY) return a;
    if (a === EMPTY) return b;
    return a < b ? this.combine(UNION, a, b) : this.combine(UNION, b, a);
  }

  intersection(a: Diagram, b: Diagram): Diagram {
    if (a === b) return a;
    if (a === EMPTY || b === EMPTY) return EMPTY;
    return a < b ? this.combine(INTERSECTION, a, b) : this.combine(INTERSECTION, b, a);
  }

  difference(a: Diagram, b: Diagram): Diagram {
    if (a === b || a === EMPTY) return EMPTY;
    return b === EMPTY ? a : this.combine(DIFFERENCE, a, b);
  }

  spend(work: number): void {
    this.work += work;
    if (this.work >= this.nextPoll) this.poll();
  }

  /** What the cache has, or `MISSING`, which counts as work. */
  cached(operation: number, a: Diagram, b: Diagram): Diagram {
    const known = this.cache.get(operation, a, b);
    if (known === MISSING) this.spend(1);
    return known;
  }

  /** The result, or undefined if it takes much more than this work. What is done by then stays in the cache. */
  within<Result>(work: number, compute: () => Result): Result | undefined {
    const { edgesEnd, lastWork } = this;
    this.lastWork = Math.min(lastWork, this.work + work);
    try {
      return compute();
    } catch (error) {
      if (error !== OVERRUN || this.work > lastWork) throw error;
      this.edgesEnd = edgesEnd;
      return undefined;
    } finally {
      this.lastWork = lastWork;
    }
  }

  /**
   * Frees the nodes made since `end` was `mark`, but for those of the roots, which move and are updated in place. Older
   * nodes stay where they are. So a loop collects its own garbage, and needs to know nothing of what its callers hold.
   */
  collect(mark: number, roots: Diagram[]): void {
    const { nodes, end } = this;
    const live: Diagram[] = [];
    const keep = (node: Diagram): void => {
      if (node < mark || nodes[node + 1] !== 0) return;
      nodes[node + 1] = 1;
      live.push(node);
    };
    for (const root of roots) keep(root);
    for (let node = live.pop(); node !== undefined; node = live.pop()) {
      checkpoint();
      for (let at = node + HEADER, last = this.endOf(node); at < last; at += 2) keep(nodes[at + 1]);
    }
    let free = mark;
    for (let node = mark; node < end; node = this.endOf(node)) {
      if (nodes[node + 1] === 0) continue;
      nodes[node + 1] = free;
      free += this.endOf(node) - node;
    }
    const moved = (node: Diagram): Diagram => (node < mark ? node : nodes[node + 1] || MISSING);
    for (let node = mark; node < end; node = this.endOf(node)) {
      if (nodes[node + 1] === 0) continue;
      for (let at = node + HEADER, last = this.endOf(node); at < last; at += 2) nodes[at + 1] = moved(nodes[at + 1]);
    }
    for (const [index, root] of roots.entries()) roots[index] = moved(root);
    this.cache.renumber(moved);
    for (let node = mark, next = node; node < end; node = next) {
      const target = nodes[node + 1];
      next = this.endOf(node);
      if (target === 0) continue;
      checkpoint();
      nodes[node + 1] = 0;
      for (let word = 0; word < next - node; word++) nodes[target + word] = nodes[node + word];
    }
    this.touchedWords = Math.max(this.touchedWords, end);
    this.end = free;
    this.unique.fill(0);
    this.uniqueCount = 0;
    nodes[UNIT + PARENT] = EMPTY;
    for (let node = UNIT + HEADER; node < free; node = this.endOf(node)) {
      checkpoint();
      nodes[node + PARENT] = EMPTY;
      const youngest = youngestOf(nodes, node + HEADER, this.endOf(node));
      if (nodes[youngest + PARENT] === EMPTY) nodes[youngest + PARENT] = node;
      else {
        insert(this.unique, hashOf(nodes, node + HEADER, this.endOf(node)), node);
        this.uniqueCount++;
      }
    }
  }

  private isLike(node: Diagram, frame: number, last: number): boolean {
    const { edges, nodes } = this;
    if (2 * nodes[node] !== last - frame) return false;
    for (let at = frame, own = node + HEADER; at < last; at++, own++) if (nodes[own] !== edges[at]) return false;
    return true;
  }

  private append(frame: number, last: number): Diagram {
    const node = this.end;
    const end = node + HEADER + last - frame;
    if (end > this.nodes.length) this.growNodes(end);
    const { edges, nodes } = this;
    nodes[node] = (last - frame) >> 1;
    nodes[node + 1] = 0;
    nodes[node + PARENT] = EMPTY;
    for (let at = frame, own = node + HEADER; at < last; at++, own++) nodes[own] = edges[at];
    this.end = end;
    return node;
  }

  private poll(): void {
    this.nextPoll = this.work + WORK_BETWEEN_POLLS;
    checkpoint(WORK_BETWEEN_POLLS);
    this.onProgress(0);
    if (this.work > this.lastWork) throw OVERRUN;
  }

  private combine(operation: number, a: Diagram, b: Diagram): Diagram {
    const known = this.cached(operation, a, b);
    if (known !== MISSING) return known;
    const { nodes } = this;
    const frame = this.edgesEnd;
    const lastA = this.endOf(a);
    const lastB = this.endOf(b);
    this.work += (nodes[a] + nodes[b]) >> 3;
    let atA = a + HEADER;
    let atB = b + HEADER;
    let isA = true;
    let isB = true;
    while (atA < lastA || atB < lastB) {
      const inA = atB === lastB || (atA < lastA && nodes[atA] <= nodes[atB]);
      const inB = atA === lastA || (atB < lastB && nodes[atB] <= nodes[atA]);
      const value = inA ? nodes[atA] : nodes[atB];
      const left = inA ? nodes[atA + 1] : EMPTY;
      const right = inB ? nodes[atB + 1] : EMPTY;
      let child: Diagram;
      if (operation === UNION) child = this.union(left, right);
      else child = operation === INTERSECTION ? this.intersection(left, right) : this.difference(left, right);
      if (child !== EMPTY) this.push(value, child);
      if (child !== left) isA = false;
      if (child !== right) isB = false;
      if (inA) atA += 2;
      if (inB) atB += 2;
    }
    // Most results are an operand, which spares the look-up.
    if (isA || isB) this.edgesEnd = frame;
    return this.cache.set(operation, a, b, isA ? a : isB ? b : this.close(frame));
  }

  private growNodes(needed: number): void {
    if (needed > this.maxWords) throw new Interrupted("memory-limit");
    this.nodes = enlarged(this.nodes, Math.min(this.maxWords, needed > MOST_COPIED_WORDS ? Infinity : 4 * needed));
  }

  private growUnique(): void {
    const old = this.unique;
    if (old.length === this.maxUniqueWords) {
      if (this.uniqueCount > 0.4 * old.length) throw new Interrupted("memory-limit");
      return;
    }
    this.onProgress(8 * old.length);
    this.unique = new Int32Array(2 * old.length);
    for (let entry = 0; entry < old.length; entry += 2) {
      if (old[entry + 1] !== EMPTY) insert(this.unique, old[entry], old[entry + 1]);
    }
  }
}

export function enlarged(array: Int32Array, length: number): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(length);
  larger.set(array);
  return larger;
}

/** The first edge in the range whose value is not less, or the range's end. */
function lowerBound(edges: Int32Array, first: number, last: number, value: number): number {
  let low = first;
  let high = last;
  while (high - low > 16) {
    const middle = low + (((high - low) >> 2) << 1);
    if (edges[middle] < value) low = middle + 2;
    else high = middle;
  }
  while (low < high && edges[low] < value) low += 2;
  return low;
}

export function hashOf(words: Int32Array, first: number, last: number): number {
  let hash = 0;
  for (let at = first; at < last; at += 2) {
    hash = Math.imul(hash ^ words[at + 1], 0x9e3779b1) + words[at];
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca77);
  }
  return hash ^ (hash >>> 15);
}

function insert(unique: Int32Array, hash: number, node: Diagram): void {
  const mask = unique.length - 2;
  let entry = (hash << 1) & mask;
  while (unique[entry + 1] !== EMPTY) entry = (entry + 2) & mask;
  unique[entry] = hash;
  unique[entry + 1] = node;
}

function youngestOf(words: Int32Array, first: number, last: number): Diagram {
  let youngest = words[first + 1];
  for (let at = first + 3; at < last; at += 2) if (words[at] > youngest) youngest = words[at];
  return youngest;
}
