// xxHash32 (Yann Collet) over whole little-endian words. It is inlined because a call into xxhash-wasm costs
// several times as much as the hash.

/** An enum, since the bundler writes its values in place. */
enum Prime {
  One = 0x9e3779b1 | 0,
  Two = 0x85ebca77 | 0,
  Three = 0xc2b2ae3d | 0,
  Four = 0x27d4eb2f | 0,
  Five = 0x165667b1,
}

export type Hasher = (keys: Int32Array, offset: number) => number;

function rotate(value: number, bits: number): number {
  return (value << bits) | (value >>> (32 - bits));
}

function stripe(lane: number, word: number): number {
  return Math.imul(rotate((lane + Math.imul(word, Prime.Two)) | 0, 13), Prime.One);
}

function absorb(hash: number, word: number): number {
  return Math.imul(rotate((hash + Math.imul(word, Prime.Three)) | 0, 17), Prime.Four);
}

/** A bijection in which every bit of the input affects every bit of the output. */
export function avalanche(value: number): number {
  const once = Math.imul(value ^ (value >>> 15), Prime.Two);
  const twice = Math.imul(once ^ (once >>> 13), Prime.Three);
  return twice ^ (twice >>> 16);
}

function mergeLanes(a: number, b: number, c: number, d: number): number {
  return (rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18)) | 0;
}

export function hashWords(states: Int32Array, offset: number, words: number, seed: number): number {
  const end = offset + words;
  let at = offset;
  let hash = (seed + Prime.Five) | 0;
  if (words >= 4) {
    let a = (seed + Prime.One + Prime.Two) | 0;
    let b = (seed + Prime.Two) | 0;
    let c = seed | 0;
    let d = (seed - Prime.One) | 0;
    for (; at + 4 <= end; at += 4) {
      a = stripe(a, states[at]);
      b = stripe(b, states[at + 1]);
      c = stripe(c, states[at + 2]);
      d = stripe(d, states[at + 3]);
    }
    hash = mergeLanes(a, b, c, d);
  }
  hash = (hash + 4 * words) | 0;
  for (; at < end; at++) hash = absorb(hash, states[at]);
  return avalanche(hash);
}

const UNROLLED: readonly Hasher[] = [
  (keys, at) => avalanche(absorb(Prime.Five + 4, keys[at])),
  (keys, at) => avalanche(absorb(absorb(Prime.Five + 8, keys[at]), keys[at + 1])),
  (keys, at) => avalanche(absorb(absorb(absorb(Prime.Five + 12, keys[at]), keys[at + 1]), keys[at + 2])),
  (keys, at) => {
    const a = stripe((Prime.One + Prime.Two) | 0, keys[at]);
    const d = stripe(-Prime.One, keys[at + 3]);
    return avalanche((mergeLanes(a, stripe(Prime.Two, keys[at + 1]), stripe(0, keys[at + 2]), d) + 16) | 0);
  },
];

/** `hashWords` with seed 0, for keys of one width. */
export function hasherFor(words: number): Hasher {
  return UNROLLED[words - 1] ?? ((keys, at) => hashWords(keys, at, words, 0));
}

/**
 * The second half of a 64-bit fingerprint. Another seed for `hashWords` would not do: short keys that collide
 * under one seed of xxHash32 often collide under the next.
 */
export function rehashWords(states: Int32Array, offset: number, words: number, seed: number): number {
  let hash = seed ^ Prime.One;
  for (let at = offset; at < offset + words; at++) hash = avalanche((hash + states[at]) | 0);
  return hash;
}

/** The factor by which `hash >>> 0` becomes an index below `size`, which need not be a power of two. */
export function scaleFor(size: number): number {
  return size / 2 ** 32;
}
