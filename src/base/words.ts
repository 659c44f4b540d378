export function copyWords(source: Int32Array, from: number, target: Int32Array, to: number, words: number): void {
  for (let word = 0; word < words; word++) target[to + word] = source[from + word];
}

export function sameWords(left: Int32Array, at: number, right: Int32Array, from: number, words: number): boolean {
  for (let word = 0; word < words; word++) if (left[at + word] !== right[from + word]) return false;
  return true;
}

/** A copy with room for at least this many. */
export function grown(array: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}
