import type { Fields } from "../../machine/fields";
import { NOVELTY } from "../../store/tuning";
import { atomOf } from "./metered-machine";

/** Fields that play the same part: the elements of an array, or one variable of several processes. */
export interface Family {
  /** The bit of a stored state at which each begins. */
  readonly starts: readonly number[];
  /** They hold messages. */
  readonly isQueued: boolean;
}

/** The hashes of a state: one for each projection, and last one for all families together. */
export const HASHES = NOVELTY.projections + 1;

/**
 * Hashes of a few families at a time, chosen at random. They tell only how many of a family's fields have each value,
 * as in counter abstraction, so processes that are nearly alike need no proof of symmetry. A hash is a sum over fields,
 * and so costs only as much as a step changes.
 */
export class Projections {
  /** By field. */
  private readonly families: Int32Array;
  /** By family and hash: an odd factor, or 0 if that leaves the family out. */
  private readonly factors: Int32Array;
  /** From the latest comparison, pairs of a family and the change of its hash. */
  private readonly changes: Int32Array;
  private changed = 0;

  /** Without families, each field is one. */
  constructor(
    private readonly fields: Fields,
    families: readonly Family[],
    random: (limit: number) => number,
  ) {
    this.families = fields.masks.map((_, field) => (families.length > 0 ? 0 : field));
    for (const [family, { starts }] of families.entries())
      for (const start of starts) this.families[fields.byBit[start]] = family;
    // Messages come in so many orders that they would make every state look new.
    const all = [...new Set(this.families)];
    const plain = all.filter((family) => !families[family]?.isQueued);
    this.factors = new Int32Array(HASHES * (families.length || fields.masks.length));
    for (const family of all) this.factors[family * HASHES + NOVELTY.projections] = 1;
    for (let projection = 0; projection < NOVELTY.projections; projection++) {
      for (let left = random(NOVELTY.familiesEach); left >= 0; left--)
        this.factors[plain[random(plain.length)] * HASHES + projection] = 2 * random(2 ** 30) + 1;
    }
    this.changes = new Int32Array(2 * fields.masks.length);
  }

  /** Notes how the state at an offset differs from `before`, and returns the change of the last hash. */
  compare(before: Int32Array, states: Int32Array, offset: number): number {
    const { families, changes } = this;
    const { byBit, masks } = this.fields;
    let changed = 0;
    let sum = 0;
    for (let word = 0; word < before.length; word++) {
      const old = before[word];
      const value = states[offset + word];
      for (let rest = old ^ value; rest !== 0; ) {
        const field = byBit[32 * word + 31 - Math.clz32(rest)];
        const mask = masks[field];
        const shift = 31 - Math.clz32(mask & -mask);
        const family = families[field];
        const change = (atomOf(family, (value & mask) >>> shift) - atomOf(family, (old & mask) >>> shift)) | 0;
        changes[changed++] = family;
        changes[changed++] = change;
        sum = (sum + change) | 0;
        rest &= ~mask;
      }
    }
    this.changed = changed;
    return sum;
  }

  /** Writes the hashes of the state that was last compared, given where those of `before` are. They are 0 if negative. */
  update(hashes: Int32Array, from: number, to: number): void {
    const { factors, changes, changed } = this;
    for (let hash = 0; hash < HASHES; hash++) {
      let sum = from < 0 ? 0 : hashes[from + hash];
      for (let at = 0; at < changed; at += 2)
        sum = (sum + Math.imul(changes[at + 1], factors[changes[at] * HASHES + hash])) | 0;
      hashes[to + hash] = sum;
    }
  }
}
