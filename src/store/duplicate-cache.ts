import type { Rows } from "./rows";

/** A batch of keys on its way into a table. */
export interface KeyBatch {
  readonly keys: Int32Array;
  /** For each miss, which is a key that the duplicate cache did not know: its offset in `keys`, its hash and its id. */
  readonly offsets: Int32Array;
  readonly hashes: Int32Array;
  readonly ids: Int32Array;
}

/**
 * A small direct-mapped cache of keys and their ids. Steps commute, so in a breadth-first search most duplicates
 * come soon after one another. Which keys those are cannot be predicted, so no branch here depends on it.
 */
export interface DuplicateCache {
  /** Lists the misses among the batch's first keys, and returns their number. */
  filter(count: number): number;
  /** Call once the misses have ids, or else call `clear`. */
  learn(missCount: number): void;
  /** Writes the ids of all the filtered keys, from `first` on. */
  writeIds(count: number, target: Int32Array, first: number): void;
  clear(): void;
}

/** Self-contained, for `specialise`. */
export function createDuplicateCache(words: number, batch: KeyBatch, rows: Rows, cacheWords: number): DuplicateCache {
  const { hash, difference, copy } = rows;
  const lineBits = Math.floor(Math.log2(cacheWords / (words + 1)));
  const arrays = {
    // A line is a reference and then a key. A reference is id + 1, or ~n for miss n, or 0 for nothing.
    lines: new Int32Array((words + 1) << lineBits),
    references: new Int32Array(batch.ids.length),
  };

  const lineOf = (keyHash: number): number => Math.imul(keyHash >>> (32 - lineBits), words + 1);

  return {
    filter(count): number {
      const { keys, offsets, hashes } = batch;
      const { lines, references } = arrays;
      for (let i = 0, at = 0; i < count; i++, at += words) hashes[i] = hash(keys, at, 0);
      let misses = 0;
      for (let i = 0, at = 0; i < count; i++, at += words) {
        const keyHash = hashes[i];
        const line = lineOf(keyHash);
        const known = lines[line];
        const bits = difference(keys, at, lines, line + 1);
        copy(keys, at, lines, line + 1);
        const missMask = (bits | -bits | ~(known | -known)) >> 31;
        references[i] = lines[line] = (~misses & missMask) | (known & ~missMask);
        offsets[misses] = at;
        hashes[misses] = keyHash;
        misses -= missMask;
      }
      return misses;
    },
    learn(missCount): void {
      const { hashes, ids } = batch;
      const { lines } = arrays;
      for (let n = 0; n < missCount; n++) lines[lineOf(hashes[n])] = ids[n] + 1;
    },
    writeIds(count, target, first): void {
      const { ids } = batch;
      const { references } = arrays;
      for (let i = 0; i < count; i++) {
        const reference = references[i];
        const missMask = reference >> 31;
        target[first + i] = (ids[~reference & missMask] & missMask) | ((reference - 1) & ~missMask);
      }
    },
    clear: () => arrays.lines.fill(0),
  };
}

/** For wide keys: every one is a miss. Self-contained, for `specialise`. */
export function createEmptyCache(words: number, batch: KeyBatch, { hash }: Rows): DuplicateCache {
  return {
    filter(count): number {
      const { keys, offsets, hashes } = batch;
      for (let i = 0, at = 0; i < count; i++, at += words) {
        offsets[i] = at;
        hashes[i] = hash(keys, at, 0);
      }
      return count;
    },
    learn(): void {},
    writeIds: (count, target, first) => target.set(batch.ids.subarray(0, count), first),
    clear(): void {},
  };
}
