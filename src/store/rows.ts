import { forEachWord } from "../machine/unroll";
import { hashCode, secondHashCode } from "./hash";

/** What the stores do to every state, written out for rows of one width. */
export interface Rows {
  hash(row: Int32Array, at: number, seed: number): number;
  /** Writes two words, neither of them 0, for each of the first rows. */
  fingerprint(rows: Int32Array, count: number, seed: number, keys: Int32Array): void;
  /** 0 if the rows are equal. It takes no branch. */
  difference(left: Int32Array, at: number, right: Int32Array, from: number): number;
  copy(source: Int32Array, from: number, target: Int32Array, to: number): void;
}

const compiled = new Map<number, Rows>();

export function rowsOf(words: number): Rows {
  const rows = compiled.get(words) ?? compile(words);
  compiled.set(words, rows);
  return rows;
}

function compile(words: number): Rows {
  return new Function(`"use strict";
const imul = Math.imul;
const hash = (row, at, seed) => {
${hashCode(words)}
};
const secondHash = (row, at, seed) => {
${secondHashCode(words)}
};
return {
hash,
fingerprint(rows, count, seed, keys) {
for (let i = 0; i < count; i++) {
keys[2 * i] = hash(rows, i * ${words}, seed) || 1;
keys[2 * i + 1] = secondHash(rows, i * ${words}, seed) || 1;
}
},
difference(left, at, right, from) {
let bits = 0;
${forEachWord(words, (word) => `bits |= left[at + ${word}] ^ right[from + ${word}];`)}
return bits;
},
copy(source, from, target, to) {
${forEachWord(words, (word) => `target[to + ${word}] = source[from + ${word}];`)}
} };`)();
}
