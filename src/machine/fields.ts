import type { MachineCode } from "./machine";

/** Where the values of a stored state lie: its counters, variables and arrays' elements. */
export class Fields {
  readonly words: Int32Array;
  readonly masks: Int32Array;
  /** The fields of word w are those from `firstOf[w]` up to `firstOf[w + 1]`. */
  readonly firstOf: Int32Array;

  constructor({ valueStarts }: MachineCode) {
    const byWord = Array.from(valueStarts, masksFrom);
    this.masks = Int32Array.from(byWord.flat());
    this.words = Int32Array.from(byWord.flatMap((masks, word) => masks.map(() => word)));
    this.firstOf = new Int32Array(byWord.length + 1);
    for (const [word, { length }] of byWord.entries()) this.firstOf[word + 1] = this.firstOf[word] + length;
  }
}

/** Each runs from one set bit up to the next. */
export function masksFrom(starts: number): number[] {
  const masks: number[] = [];
  for (let rest = starts; rest !== 0; ) {
    const start = rest & -rest;
    rest ^= start;
    masks.push(((rest & -rest) - start) | 0);
  }
  return masks;
}
