import type { Hasher } from "./hash";

/** The keys that a sieve did not know, with their hashes, and a place for their ids. */
export interface Strangers {
  readonly keys: Int32Array;
  readonly hashes: Int32Array;
  readonly ids: Int32Array;
}

/**
 * A small direct-mapped cache of keys and their ids. Steps commute, so in a breadth-first search most duplicates
 * come soon after one another. Which keys those are cannot be predicted, so no branch here depends on it.
 */
export interface Sieve {
  readonly strangers: Strangers;
  /** Returns the number of strangers among consecutive keys. Follow with `learn` or `forget`. */
  sift(source: Int32Array, offset: number, count: number): number;
  /** Call once the strangers have ids. */
  learn(strangerCount: number): void;
  /** Writes the ids of all the sifted keys, from `first` on. */
  writeIds(count: number, target: Int32Array, first: number): void;
  forget(): void;
}

/** Self-contained, for `specialise`, which also folds away the tests of `words`. */
export function createSieve(words: number, groupSize: number, lineBits: number, hash: Hasher): Sieve {
  const arrays = {
    keys: new Int32Array(groupSize * words),
    hashes: new Int32Array(groupSize),
    ids: new Int32Array(groupSize),
    // A line is a reference and then a key. A reference is id + 1, or ~n for stranger n, or 0 for nothing.
    lines: new Int32Array((words + 1) << lineBits),
    references: new Int32Array(groupSize),
  };

  const lineOf = (keyHash: number): number => Math.imul(keyHash >>> (32 - lineBits), words + 1);

  /** Copies a word into a line and to the next stranger, and returns the bits in which the line differed. */
  const exchange = (value: number, inLine: number, inKeys: number): number => {
    const { lines, keys } = arrays;
    const difference = lines[inLine] ^ value;
    lines[inLine] = value;
    keys[inKeys] = value;
    return difference;
  };

  return {
    strangers: arrays,
    sift(source, offset, count): number {
      const { hashes, lines, references } = arrays;
      for (let i = 0, at = offset; i < count; i++, at += words) hashes[i] = hash(source, at);
      let found = 0;
      for (let i = 0, at = offset; i < count; i++, at += words) {
        const keyHash = hashes[i];
        const line = lineOf(keyHash);
        const known = lines[line];
        const to = Math.imul(found, words);
        let difference = exchange(source[at], line + 1, to);
        if (words > 1) difference |= exchange(source[at + 1], line + 2, to + 1);
        if (words > 2) difference |= exchange(source[at + 2], line + 3, to + 2);
        if (words > 3) difference |= exchange(source[at + 3], line + 4, to + 3);
        for (let word = 4; word < words; word++) difference |= exchange(source[at + word], line + 1 + word, to + word);
        const strangeMask = (difference | -difference | ~(known | -known)) >> 31;
        references[i] = lines[line] = (~found & strangeMask) | (known & ~strangeMask);
        hashes[found] = keyHash;
        found -= strangeMask;
      }
      return found;
    },
    learn(strangerCount): void {
      const { hashes, ids, lines } = arrays;
      for (let n = 0; n < strangerCount; n++) lines[lineOf(hashes[n])] = ids[n] + 1;
    },
    writeIds(count, target, first): void {
      const { ids, references } = arrays;
      for (let i = 0; i < count; i++) {
        const reference = references[i];
        const strangeMask = reference >> 31;
        target[first + i] = (ids[~reference & strangeMask] & strangeMask) | ((reference - 1) & ~strangeMask);
      }
    },
    forget(): void {
      arrays.lines.fill(0);
    },
  };
}

/** Takes every key for a stranger. Wide keys cost more to keep in a sieve than to look up. */
export function createOpenSieve(words: number, groupSize: number, hash: Hasher): Sieve {
  const strangers = {
    keys: new Int32Array(groupSize * words),
    hashes: new Int32Array(groupSize),
    ids: new Int32Array(groupSize),
  };
  return {
    strangers,
    sift(source, offset, count): number {
      const { keys, hashes } = strangers;
      keys.set(source.subarray(offset, offset + count * words));
      for (let i = 0, at = 0; i < count; i++, at += words) hashes[i] = hash(keys, at);
      return count;
    },
    learn(): void {},
    writeIds: (count, target, first) => target.set(strangers.ids.subarray(0, count), first),
    forget(): void {},
  };
}
