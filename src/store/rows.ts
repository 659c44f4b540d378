import { forEachWord } from "../machine/unroll";
import { hashCode } from "./hash";

/** What the stores do to every state, written out for rows of one width. */
export interface Rows {
  hash(row: Int32Array, at: number, seed: number): number;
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
return {
hash(row, at, seed) {
${hashCode(words)}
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
