const MAX_UNROLLED_WORDS = 32;
const WORDS_PER_TURN = 8;

/**
 * JavaScript that does something for each of `count` words, since V8 unrolls no loop. `statement` gets code for the
 * word's number, and that number modulo 8.
 */
export function forEachWord(count: number, statement: (word: string, lane: number) => string): string {
  const run = (length: number, word: (index: number) => string): string =>
    Array.from({ length }, (_, index) => statement(word(index), index % WORDS_PER_TURN)).join("\n");
  if (count <= MAX_UNROLLED_WORDS) return run(count, String);
  const looped = count - (count % WORDS_PER_TURN);
  return `for (let w = 0; w < ${looped}; w += ${WORDS_PER_TURN}) {
${run(WORDS_PER_TURN, (index) => `w + ${index}`)}
}
${run(count - looped, (index) => `${looped + index}`)}`;
}
