// xxHash32 (Yann Collet) over whole little-endian words. It is inlined because a call into xxhash-wasm costs
// several times as much as the hash.

const PRIME_1 = 0x9e3779b1 | 0;
const PRIME_2 = 0x85ebca77 | 0;
const PRIME_3 = 0xc2b2ae3d | 0;
const PRIME_4 = 0x27d4eb2f | 0;
const PRIME_5 = 0x165667b1 | 0;

function rotate(value: number, bits: number): number {
  return (value << bits) | (value >>> (32 - bits));
}

function stripe(lane: number, word: number): number {
  return Math.imul(rotate((lane + Math.imul(word, PRIME_2)) | 0, 13), PRIME_1);
}

function absorb(hash: number, word: number): number {
  return Math.imul(rotate((hash + Math.imul(word, PRIME_3)) | 0, 17), PRIME_4);
}

/** A bijection in which every bit of the input affects every bit of the output. */
export function avalanche(value: number): number {
  const once = Math.imul(value ^ (value >>> 15), PRIME_2);
  const twice = Math.imul(once ^ (once >>> 13), PRIME_3);
  return twice ^ (twice >>> 16);
}

export function hashWords(states: Int32Array, offset: number, words: number, seed: number): number {
  const end = offset + words;
  let at = offset;
  let hash = (seed + PRIME_5) | 0;
  if (words >= 4) {
    let a = (seed + PRIME_1 + PRIME_2) | 0;
    let b = (seed + PRIME_2) | 0;
    let c = seed | 0;
    let d = (seed - PRIME_1) | 0;
    for (; at + 4 <= end; at += 4) {
      a = stripe(a, states[at]);
      b = stripe(b, states[at + 1]);
      c = stripe(c, states[at + 2]);
      d = stripe(d, states[at + 3]);
    }
    hash = (rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18)) | 0;
  }
  hash = (hash + 4 * words) | 0;
  for (; at < end; at++) hash = absorb(hash, states[at]);
  return avalanche(hash);
}

/** Hashes `count` consecutive keys with seed 0. */
export function hashAll(keys: Int32Array, offset: number, words: number, count: number, hashes: Int32Array): void {
  if (words === 2) {
    for (let i = 0, at = offset; i < count; i++, at += 2) {
      hashes[i] = avalanche(absorb(absorb(PRIME_5 + 8, keys[at]), keys[at + 1]));
    }
  } else {
    for (let i = 0, at = offset; i < count; i++, at += words) hashes[i] = hashWords(keys, at, words, 0);
  }
}

/**
 * The second half of a 64-bit fingerprint. Another seed for `hashWords` would not do: short keys that collide
 * under one seed of xxHash32 often collide under the next.
 */
export function rehashWords(states: Int32Array, offset: number, words: number, seed: number): number {
  let hash = seed ^ PRIME_1;
  for (let at = offset; at < offset + words; at++) hash = avalanche((hash + states[at]) | 0);
  return hash;
}

/** The factor by which `hash >>> 0` becomes an index below `size`, which need not be a power of two. */
export function scaleFor(size: number): number {
  return size / 2 ** 32;
}
