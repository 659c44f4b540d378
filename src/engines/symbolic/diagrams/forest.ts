import { checkpoint, Interrupted } from "../../../base/limits";

/** A set of tuples of one length: the offset of a node in its `Forest`. Equal sets have equal numbers. */
export type Diagram = number;

export const EMPTY: Diagram = 0;
/** The set of the tuple of length 0, in which every path ends. */
export const UNIT: Diagram = 2;
/** A node is its number of edges, a word for traversals, and then each edge's value and child, by rising value. */
export const HEADER = 2;
/** What `cached` gives if it has nothing. */
export const MISSING = -1;

const UNION = 1;
const INTERSECTION = 2;
const DIFFERENCE = 3;
/** The cache's operations from this one on are for others to define. */
export const FIRST_FREE_OPERATION = 4;

const FIRST_WORDS = 1 << 12;
/** Beyond this the nodes get all their memory at once, since the system provides pages only as they are touched. */
const MOST_COPIED_WORDS = 1 << 22;
const WORK_BETWEEN_POLLS = 1 << 14;

/**
 * Quasi-reduced multi-valued decision diagrams (Kam and others, "Multi-valued decision diagrams: theory and
 * applications", 1998) with sparse nodes, so that no range of values has to be known. Nodes lie in one array, each after
 * its children. Running out of memory throws `Interrupted`.
 */
export class Forest {
  /** Replaced when it grows. The old array stays right for the nodes that it has. */
  nodes = new Int32Array(FIRST_WORDS);
  /** Where the next node goes. */
  end = UNIT + HEADER;
  /** The edges of the nodes under construction: a frame of values and children for each, the innermost last. */
  edges = new Int32Array(FIRST_WORDS);
  edgesEnd = 0;
  /** Operations that were not in the cache: a measure of time that is the same in every run. */
  work = 0;
  private readonly maxWords: number;
  /** Open addressing; an entry is a hash and a node. */
  private unique = new Int32Array(FIRST_WORDS);
  private nodeCount = 0;
  /** Direct-mapped; an entry is an operation, two diagrams and the result. */
  private cache = new Int32Array(FIRST_WORDS);
  private readonly maxTableWords: number;
  private storedSinceGrowth = 0;
  private touchedWords = 0;
  private nextPoll = 0;
  private leastOperation = 0;

  /** @param onProgress Called many times a second, and before a table grows by this many bytes. */
  constructor(
    maxBytes: number,
    private readonly onProgress: (moreBytes: number) => void = () => {},
  ) {
    const words = Math.min(maxBytes / 4, 2 ** 31);
    this.maxTableWords = Math.max(FIRST_WORDS, 2 ** Math.floor(Math.log2(words / 4)));
    // The third table is the old one, while a table grows.
    this.maxWords = Math.max(FIRST_WORDS, Math.floor(words - 2.5 * this.maxTableWords));
  }

  get bytes(): number {
    return 4 * (Math.max(this.end, this.touchedWords) + this.unique.length + this.cache.length);
  }

  /** About how many more words of nodes there is room for. */
  get room(): number {
    const wordsPerNode = this.end / (this.nodeCount + 1);
    return Math.min(this.maxWords - this.end, (0.4 * this.maxTableWords - this.nodeCount) * wordsPerNode);
  }

  /** Adds an edge to the innermost frame, after those that it has. */
  push(value: number, child: Diagram): void {
    const at = this.edgesEnd;
    if (at === this.edges.length) this.edges = enlarged(this.edges, 2 * at);
    this.edges[at] = value;
    this.edges[at + 1] = child;
    this.edgesEnd = at + 2;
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
    const { edges, unique, nodes } = this;
    const words = this.edgesEnd - frame;
    if (words === 0) return EMPTY;
    this.edgesEnd = frame;
    const hash = hashOf(edges, frame, frame + words);
    const mask = unique.length - 2;
    let entry = (hash << 1) & mask;
    for (let node = unique[entry + 1]; node !== EMPTY; node = unique[entry + 1]) {
      if (unique[entry] === hash && nodes[node] === words >> 1) {
        let word = 0;
        while (word < words && nodes[node + HEADER + word] === edges[frame + word]) word++;
        if (word === words) return node;
      }
      entry = (entry + 2) & mask;
    }
    const node = this.end;
    const target = node + HEADER + words > nodes.length ? this.growNodes(node + HEADER + words) : nodes;
    target[node] = words >> 1;
    target[node + 1] = 0;
    for (let word = 0; word < words; word++) target[node + HEADER + word] = edges[frame + word];
    this.end = node + HEADER + words;
    unique[entry] = hash;
    unique[entry + 1] = node;
    if (++this.nodeCount > 0.3 * unique.length) this.growUnique();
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

  cached(operation: number, a: Diagram, b: Diagram): Diagram {
    const { cache } = this;
    const entry = entryOf(operation, a, b) & (cache.length - 4);
    if (cache[entry] === operation && cache[entry + 1] === a && cache[entry + 2] === b) return cache[entry + 3];
    this.spend(1);
    return MISSING;
  }

  remember(operation: number, a: Diagram, b: Diagram, result: Diagram): Diagram {
    if (++this.storedSinceGrowth > this.cache.length >> 2) this.growCache();
    store(this.cache, operation, a, b, result);
    return result;
  }

  /** The first of this many operations that have nothing in the cache. They are negative. */
  freshOperations(count: number): number {
    if (this.leastOperation - count < -(2 ** 31)) {
      this.cache.fill(0);
      this.leastOperation = 0;
    }
    this.leastOperation -= count;
    return this.leastOperation;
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
    this.moveResults(mark, moved);
    for (let node = mark, next = node; node < end; node = next) {
      const target = nodes[node + 1];
      next = this.endOf(node);
      if (target === 0) continue;
      nodes[node + 1] = 0;
      for (let word = 0; word < next - node; word++) nodes[target + word] = nodes[node + word];
    }
    this.touchedWords = Math.max(this.touchedWords, end);
    this.end = free;
    this.unique.fill(0);
    this.nodeCount = 0;
    for (let node = UNIT + HEADER; node < free; node = this.endOf(node)) {
      insert(this.unique, hashOf(nodes, node + HEADER, this.endOf(node)), node);
      this.nodeCount++;
    }
  }

  private poll(): void {
    this.nextPoll = this.work + WORK_BETWEEN_POLLS;
    checkpoint(WORK_BETWEEN_POLLS);
    this.onProgress(0);
  }

  private moveResults(mark: number, moved: (node: Diagram) => Diagram): void {
    const { cache } = this;
    const kept: number[] = [];
    for (let entry = 0; entry < cache.length; entry += 4) {
      const [operation, a, b, result] = [cache[entry], cache[entry + 1], cache[entry + 2], cache[entry + 3]];
      if (a < mark && b < mark && result < mark) continue;
      cache.fill(0, entry, entry + 4);
      if (moved(a) === MISSING || moved(b) === MISSING || moved(result) === MISSING) continue;
      kept.push(operation, moved(a), moved(b), moved(result));
    }
    for (let at = 0; at < kept.length; at += 4) store(cache, kept[at], kept[at + 1], kept[at + 2], kept[at + 3]);
  }

  private combine(operation: number, a: Diagram, b: Diagram): Diagram {
    const known = this.cached(operation, a, b);
    if (known !== MISSING) return known;
    const { nodes } = this;
    const frame = this.edgesEnd;
    const lastA = this.endOf(a);
    const lastB = this.endOf(b);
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
    return this.remember(operation, a, b, isA ? a : isB ? b : this.close(frame));
  }

  private growNodes(needed: number): Int32Array {
    if (needed > this.maxWords) throw new Interrupted("memory-limit");
    this.nodes = enlarged(this.nodes, Math.min(this.maxWords, needed > MOST_COPIED_WORDS ? Infinity : 4 * needed));
    return this.nodes;
  }

  private growUnique(): void {
    const old = this.unique;
    if (old.length === this.maxTableWords) {
      if (this.nodeCount > 0.4 * old.length) throw new Interrupted("memory-limit");
      return;
    }
    this.onProgress(8 * old.length);
    this.unique = new Int32Array(2 * old.length);
    for (let entry = 0; entry < old.length; entry += 2) {
      if (old[entry + 1] !== EMPTY) insert(this.unique, old[entry], old[entry + 1]);
    }
  }

  private growCache(): void {
    const old = this.cache;
    this.storedSinceGrowth = 0;
    if (old.length === this.maxTableWords) return;
    this.onProgress(8 * old.length);
    this.cache = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 4) {
      if (old[at] !== 0) store(this.cache, old[at], old[at + 1], old[at + 2], old[at + 3]);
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
  let [low, high] = [first, last];
  while (high - low > 16) {
    const middle = low + (((high - low) >> 2) << 1);
    if (edges[middle] < value) low = middle + 2;
    else high = middle;
  }
  while (low < high && edges[low] < value) low += 2;
  return low;
}

function hashOf(words: Int32Array, first: number, last: number): number {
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

function entryOf(operation: number, a: Diagram, b: Diagram): number {
  const hash = (Math.imul(operation, 0x9e3779b1) + Math.imul(a, 0x85ebca77) + Math.imul(b, 0xc2b2ae3d)) | 0;
  return Math.imul(hash ^ (hash >>> 15), 0x27d4eb2f) ^ (hash >>> 13);
}

function store(cache: Int32Array, operation: number, a: Diagram, b: Diagram, result: Diagram): void {
  const entry = entryOf(operation, a, b) & (cache.length - 4);
  cache[entry] = operation;
  cache[entry + 1] = a;
  cache[entry + 2] = b;
  cache[entry + 3] = result;
}
