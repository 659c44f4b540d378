/** What `get` gives if it has nothing. */
export const MISSING = -1;

const FIRST_WORDS = 1 << 10;
/** Up to this it grows fourfold, since growing costs more than the room that is wasted. */
const SMALL_WORDS = 1 << 21;

/** The results of one node lie within so many words, which stay in the processor's cache. */
const WINDOW = 1 << 15;

/**
 * The results of operations on two diagrams. It is direct-mapped: a result drives out the one that had its place. That
 * place is near the younger operand's, in a table over which the nodes are spread by age. Most operations are on young
 * nodes, so they touch memory that has just been touched, which saves a sixth of all time.
 */
export class Cache {
  /** An entry is an operation, which is not 0, two diagrams and the result. */
  entries = new Int32Array(FIRST_WORDS);
  private untilGrowth = FIRST_WORDS / 4;
  private leastOperation = 0;
  /** A node's window begins at its number times 2 to this power. */
  private spread = 1;

  /** @param onGrowth Is told of the bytes before they are taken. */
  constructor(
    private readonly maxWords: number,
    private readonly nodeWords: () => number,
    private readonly onGrowth: (bytes: number) => void,
  ) {}

  get(operation: number, a: number, b: number): number {
    const { entries } = this;
    const at = this.placeOf(operation, a, b);
    return entries[at + 1] === a && entries[at] === operation && entries[at + 2] === b ? entries[at + 3] : MISSING;
  }

  /** Gives the result back. */
  set(operation: number, a: number, b: number, result: number): number {
    if (--this.untilGrowth === 0) this.grow();
    this.store(operation, a, b, result);
    return result;
  }

  /** The first of this many operations that have no results yet. They are negative, and end the use of earlier ones. */
  freshOperations(count: number): number {
    if (this.leastOperation - count < -(2 ** 31)) {
      this.entries.fill(0);
      this.leastOperation = 0;
    }
    this.leastOperation -= count;
    return this.leastOperation;
  }

  /** Follows the nodes that a collection moves, and forgets those for which it gives `MISSING`. */
  renumber(moved: (node: number) => number): void {
    const { entries } = this;
    for (let at = 0; at < entries.length; at += 4) {
      for (let word = at + 1; word < at + 4 && entries[at] !== 0; word++) {
        entries[word] = moved(entries[word]);
        if (entries[word] === MISSING) entries[at] = 0;
      }
    }
    this.copy(entries);
  }

  private placeOf(operation: number, a: number, b: number): number {
    const sum = (Math.imul(operation, 0x9e3779b1) + Math.imul(a, 0x85ebca77) + Math.imul(b, 0xc2b2ae3d)) | 0;
    const hash = Math.imul(sum ^ (sum >>> 15), 0x27d4eb2f) ^ (sum >>> 13);
    return ((Math.max(a, b) << this.spread) + (hash & (WINDOW - 1))) & (this.entries.length - 4);
  }

  private store(operation: number, a: number, b: number, result: number): void {
    const { entries } = this;
    const at = this.placeOf(operation, a, b);
    entries[at] = operation;
    entries[at + 1] = a;
    entries[at + 2] = b;
    entries[at + 3] = result;
  }

  private copy(from: Int32Array): void {
    for (let at = 0; at < from.length; at += 4) {
      if (from[at] !== 0) this.store(from[at], from[at + 1], from[at + 2], from[at + 3]);
    }
  }

  private grow(): void {
    const old = this.entries;
    const words = Math.min(this.maxWords, old.length * (old.length < SMALL_WORDS ? 4 : 2));
    this.untilGrowth = words / 4;
    if (words <= old.length) return;
    this.onGrowth(4 * words);
    this.entries = new Int32Array(words);
    this.spread = Math.max(1, Math.floor(Math.log2(words / (2 * this.nodeWords()))));
    this.copy(old);
  }
}
