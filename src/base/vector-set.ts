import { grown, sameWords } from "./words";

function hashOf(vector: Int32Array, tag: number): number {
  let hash = tag;
  for (let at = 0; at < vector.length; at++) hash = Math.imul(hash ^ vector[at] ^ (hash >>> 15), 0x9e3779b1);
  return hash;
}

const FIRST_SLOTS = 16;

/** Numbers vectors of any length, each with a tag, from 0 in the order in which they are first added. */
export class VectorSet {
  size = 0;
  /** Each vector as its hash, its tag and its words. */
  private arena: Int32Array = new Int32Array(256);
  private starts: Int32Array = new Int32Array(FIRST_SLOTS);
  /** Open addressing: a vector's number plus one. */
  private table = new Int32Array(FIRST_SLOTS);

  get bytes(): number {
    return this.arena.byteLength + this.starts.byteLength + this.table.byteLength;
  }

  has(vector: Int32Array, tag = 0): boolean {
    return this.table[this.find(vector, tag, hashOf(vector, tag))] !== 0;
  }

  add(vector: Int32Array, tag = 0): number {
    const { length } = vector;
    const { arena, starts, table } = this;
    const hash = hashOf(vector, tag);
    const slot = this.find(vector, tag, hash);
    if (table[slot] !== 0) return table[slot] - 1;
    const start = starts[this.size];
    if (start + length + 2 > arena.length) this.arena = grown(arena, start + length + 2);
    if (this.size + 2 > starts.length) this.starts = grown(starts, 0);
    this.arena[start] = hash;
    this.arena[start + 1] = tag;
    this.arena.set(vector, start + 2);
    table[slot] = ++this.size;
    this.starts[this.size] = start + length + 2;
    if (2 * this.size > table.length) this.rehash();
    return this.size - 1;
  }

  /** A view, which is valid until `clear`. */
  at(id: number): Int32Array {
    return this.arena.subarray(this.starts[id] + 2, this.starts[id + 1]);
  }

  tagAt(id: number): number {
    return this.arena[this.starts[id] + 1];
  }

  clear(): void {
    if (this.size > 0) this.table = new Int32Array(FIRST_SLOTS);
    this.size = 0;
  }

  /** The vector's slot, or the empty one that it would take. */
  private find(vector: Int32Array, tag: number, hash: number): number {
    const { length } = vector;
    const { arena, starts, table } = this;
    let slot = this.slotOf(hash);
    for (; table[slot] !== 0; slot = (slot + 1) & (table.length - 1)) {
      const id = table[slot] - 1;
      const start = starts[id];
      if (arena[start] !== hash || arena[start + 1] !== tag || starts[id + 1] - start !== length + 2) continue;
      if (sameWords(arena, start + 2, vector, 0, length)) break;
    }
    return slot;
  }

  private slotOf(hash: number): number {
    return (hash ^ (hash >>> 16)) & (this.table.length - 1);
  }

  private rehash(): void {
    this.table = new Int32Array(4 * this.table.length);
    for (let id = 0; id < this.size; id++) {
      let slot = this.slotOf(this.arena[this.starts[id]]);
      while (this.table[slot] !== 0) slot = (slot + 1) & (this.table.length - 1);
      this.table[slot] = id + 1;
    }
  }
}
