export function copyWords(source: Int32Array, from: number, target: Int32Array, to: number, words: number): void {
  for (let word = 0; word < words; word++) target[to + word] = source[from + word];
}

export function sameWords(left: Int32Array, at: number, right: Int32Array, from: number, words: number): boolean {
  for (let word = 0; word < words; word++) if (left[at + word] !== right[from + word]) return false;
  return true;
}
