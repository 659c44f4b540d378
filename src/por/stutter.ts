import type { ProcessType } from "../ir/model";
import { type ClaimTable, tabulateClaim } from "./claim-table";

/** The check gives up, and answers no, past this many pairs of profiles. */
const MAX_PAIRS = 4000;

/** What a finite word does: from each state, the set of states it can lead to, and of those by an accepting path. */
interface Profile {
  readonly reach: readonly number[];
  readonly accept: readonly number[];
}

/** The profiles of a word, and of the same word with some letters repeated. */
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

/** All that `extend` can make from the seeds, or undefined if that is too much. */
function closure<T>(seeds: readonly T[], extend: (item: T) => readonly T[]): T[] | undefined {
  const found = new Map(seeds.map((seed) => [JSON.stringify(seed), seed]));
  for (const item of found.values()) {
    if (found.size > MAX_PAIRS) return undefined;
    for (const next of extend(item)) found.set(JSON.stringify(next), next);
  }
  return [...found.values()];
}

function isIdempotent(profile: Profile): boolean {
  return JSON.stringify(concatenate(profile, profile)) === JSON.stringify(profile);
}

/** The states from which repeating a word for ever is accepted, given that its profile is idempotent. */
function acceptingStarts({ reach, accept }: Profile): number {
  const loops = accept.reduce((states, row, state) => states | (row & (1 << state)), 0);
  return reach.reduce((states, row, state) => (row & loops ? states | (1 << state) : states), 0);
}

/**
 * By Ramsey's theorem a word and any stretching of it split into a prefix and a repeated idempotent pair of profiles,
 * so it is enough that each such lasso is accepted in both forms or in neither (after Büchi's complementation, 1962).
 */
function isStutterInvariant({ letters, accepting, start }: ClaimTable): boolean {
  const profiles = new Map(
    letters.map((reach) => [`${reach}`, { reach, accept: reach.map((row) => row & accepting) }]),
  );
  const stretched: Pair[] = [];
  for (const letter of profiles.values()) {
    const powers = closure<Profile>([letter], (power) => [concatenate(power, letter)]);
    if (!powers) return false;
    for (const power of powers) stretched.push([letter, power]);
  }
  const words = closure(stretched, ([plain, long]) =>
    stretched.map(([letter, power]): Pair => [concatenate(plain, letter), concatenate(long, power)]),
  );
  if (!words) return false;
  const distinct = (pairs: number[][]): number[][] => [...new Map(pairs.map((pair) => [`${pair}`, pair])).values()];
  const prefixes = distinct(words.map((pair) => pair.map(({ reach }) => reach[start])));
  const loops = distinct(words.filter((pair) => pair.every(isIdempotent)).map((pair) => pair.map(acceptingStarts)));
  return prefixes.every(([plain, long]) => loops.every(([one, other]) => !(plain & one) === !(long & other)));
}

/** True only if repeating or skipping equal neighbouring states never changes whether the claim accepts a run. */
export function isStutterInvariantClaim(claim: ProcessType): boolean {
  const table = tabulateClaim(claim);
  return table !== undefined && isStutterInvariant(table);
}
