import type { MachineCode } from "./machine";

/** Where the values of a stored state lie: its counters, variables and arrays' elements. */
export class Fields {
  readonly words: Int32Array;
  readonly masks: Int32Array;
  /** The field that each bit of a state is in. */
  readonly byBit: Int32Array;

  constructor({ valueStarts }: MachineCode) {
    const byWord = Array.from(valueStarts, masksFrom);
    this.masks = Int32Array.from(byWord.flat());
    this.words = Int32Array.from(byWord.flatMap((masks, word) => masks.map(() => word)));
    let field = -1;
    this.byBit = new Int32Array(32 * valueStarts.length).map((_, bit) => (field += (valueStarts[bit >> 5] >> bit) & 1));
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
