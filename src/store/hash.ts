import { forEachWord } from "../machine/unroll";

/** An enum, since the bundler writes its values in place. */
enum Prime {
  One = 0x9e3779b1 | 0,
  Two = 0x85ebca77 | 0,
  Three = 0xc2b2ae3d | 0,
  Four = 0x27d4eb2f | 0,
  Five = 0x165667b1,
}

/** A bijection in which every bit of the input affects every bit of the output. */
export function avalanche(value: number): number {
  const once = Math.imul(value ^ (value >>> 15), Prime.Two);
  const twice = Math.imul(once ^ (once >>> 13), Prime.Three);
  return twice ^ (twice >>> 16);
}

function rotated(name: string, bits: number): string {
  return `(${name} << ${bits} | ${name} >>> ${32 - bits})`;
}

function mixIn(name: string, word: string, before: Prime, bits: number, after: Prime): string {
  return `${name} = ${name} + imul(row[at + ${word}], ${before}) | 0; ${name} = imul(${rotated(name, bits)}, ${after});`;
}

/**
 * The body of a function of `row`, `at` and `seed` that gives the xxHash32 (Yann Collet) of that many little-endian
 * words. A call into xxhash-wasm would cost several times as much as the hash.
 */
export function hashCode(words: number): string {
  const striped = words - (words % 4);
  const stripes = `let a = seed + ${(Prime.One + Prime.Two) | 0} | 0, b = seed + ${Prime.Two} | 0, c = seed | 0;
let d = seed + ${-Prime.One} | 0;
${forEachWord(striped, (word, lane) => mixIn("abcd"[lane % 4], word, Prime.Two, 13, Prime.One))}
let h = ${rotated("a", 1)} + ${rotated("b", 7)} + ${rotated("c", 12)} + ${rotated("d", 18)} + ${4 * words} | 0;`;
  return `${striped > 0 ? stripes : `let h = seed + ${Prime.Five + 4 * words} | 0;`}
${forEachWord(words - striped, (word) => mixIn("h", `${striped + Number(word)}`, Prime.Three, 17, Prime.Four))}
h = imul(h ^ h >>> 15, ${Prime.Two});
h = imul(h ^ h >>> 13, ${Prime.Three});
return h ^ h >>> 16;`;
}

/**
 * As `hashCode`, for the second half of a 64-bit fingerprint. Another seed would not do: short keys that collide
 * under one seed of xxHash32 often collide under the next.
 */
export function secondHashCode(words: number): string {
  const mix = `h = imul(h ^ h >>> 15, ${Prime.Two}); h = imul(h ^ h >>> 13, ${Prime.Three}); h ^= h >>> 16;`;
  return `let h = seed ^ ${Prime.One};
${forEachWord(words, (word) => `h = h + row[at + ${word}] | 0; ${mix}`)}
return h;`;
}

/** The factor by which `hash >>> 0` becomes an index below `size`, which need not be a power of two. */
export function scaleFor(size: number): number {
  return size / 2 ** 32;
}
