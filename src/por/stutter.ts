import type { Model, ProcessType } from "../ir/model";
import { type ClaimTable, tabulateClaim } from "./claim-table";

/** The check gives up, and answers no, past this many concatenations. */
const MAX_PRODUCTS = 80_000;

/** What a finite word does: from each state, the set of states it can lead to, and of those by an accepting path. */
interface Profile {
  readonly reach: readonly number[];
  readonly accept: readonly number[];
}

/** The profiles of a word, and of the same word with some letters doubled. */
type Pair = readonly [Profile, Profile];

function image(states: number, rows: readonly number[]): number {
  let result = 0;
  for (let state = 0; state < rows.length; state++) if ((states >> state) & 1) result |= rows[state];
  return result;
}

function concatenate(first: Profile, second: Profile): Profile {
  return {
    reach: first.reach.map((states) => image(states, second.reach)),
    accept: first.reach.map((states, at) => image(states, second.accept) | image(first.accept[at], second.reach)),
  };
}

function keyOf({ reach, accept }: Profile): string {
  return `${reach} ${accept}`;
}

/** The pairs of all words over these letters, or undefined if there are too many. */
function wordsOver(letters: readonly Pair[]): Pair[] | undefined {
  const pairKey = (pair: Pair): string => pair.map(keyOf).join();
  const found = new Map(letters.map((pair) => [pairKey(pair), pair]));
  const distinctLetters = [...found.values()];
  for (const [plain, long] of found.values()) {
    if (found.size * distinctLetters.length > MAX_PRODUCTS) return undefined;
    for (const [letter, repeated] of distinctLetters) {
      const pair: Pair = [concatenate(plain, letter), concatenate(long, repeated)];
      found.set(pairKey(pair), pair);
    }
  }
  return [...found.values()];
}

function isIdempotent(profile: Profile): boolean {
  return keyOf(concatenate(profile, profile)) === keyOf(profile);
}

/** The states from which repeating a word for ever is accepted, given that its profile is idempotent. */
function acceptingStarts({ reach, accept }: Profile): number {
  const loops = accept.reduce((states, row, state) => states | (row & (1 << state)), 0);
  return reach.reduce((states, row, state) => (row & loops ? states | (1 << state) : states), 0);
}

/**
 * By Ramsey's theorem a word and any stretching of it split into a prefix and a repeated idempotent pair of profiles,
 * so it is enough that each such lasso is accepted in both forms or in neither (after Büchi's complementation, 1962).
 * Doubling is enough too: any stretching of a lasso is a finite number of rounds of it.
 */
function isStutterInvariant({ letters, accepting, start }: ClaimTable): boolean {
  const words = wordsOver(
    letters.flatMap((reach): Pair[] => {
      const letter = { reach, accept: reach.map((row) => row & accepting) };
      return [
        [letter, letter],
        [letter, concatenate(letter, letter)],
      ];
    }),
  );
  if (!words) return false;
  const distinct = (pairs: number[][]): number[][] => [...new Map(pairs.map((pair) => [`${pair}`, pair])).values()];
  const prefixes = distinct(words.map((pair) => pair.map(({ reach }) => reach[start])));
  const loops = distinct(words.filter((pair) => pair.every(isIdempotent)).map((pair) => pair.map(acceptingStarts)));
  return prefixes.every(([plain, long]) => loops.every(([one, other]) => !(plain & one) === !(long & other)));
}

/** True only if repeating or skipping equal neighbouring states never changes whether the claim accepts a run. */
export function isStutterInvariantClaim(model: Model, claim: ProcessType): boolean {
  const table = tabulateClaim(model, claim);
  return table !== undefined && isStutterInvariant(table);
}
