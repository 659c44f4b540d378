import type { Domain } from "../../ir/intervals";
import type { Bounds, StateVariable } from "../../system/variable";
import type { Foresight } from "../source";
import { guessDomain } from "./domains";
import { type Evidence, familyOf } from "./evidence";

/** A state of up to this many words costs the least that a state can. */
const CHEAPEST_WORDS = 2;

/** Giving a family of variables more room, and the bits that it costs. */
interface Upgrade {
  readonly domains: Bounds;
  readonly cost: number;
}

/** What wrong guesses have shown. */
export interface Lessons {
  /** By declaration, how many were not even thought likely. */
  readonly misses: Map<string, number>;
  /** A value turned up that was thought likely but given no room, so the others may well come too. */
  trustsForesight: boolean;
}

/** The others have bounds that the front end knows, or take no room in a state. */
export function isNarrowed({ role, storage }: StateVariable): boolean {
  return role !== "control" && storage !== "temporary";
}

/** The same variables, each with all of its values. */
export function withoutGuessedValues(bounds: Bounds): Bounds {
  return new Map([...bounds].map(([variable, domain]) => [variable, isNarrowed(variable) ? variable.domain : domain]));
}

function bitsOf({ low, high }: Domain): number {
  return Math.ceil(Math.log2(high - low + 1));
}

/**
 * Chooses a domain for each variable. A wrong guess costs the whole search so far, and a
 * bit costs nothing until it needs another word. So each variable gets the room that it certainly needs, and what is
 * left of the last word goes to the variables that are likely to need more, the cheapest first.
 */
export function narrowBounds(
  widest: Bounds,
  { certain, likely, open }: Foresight,
  { misses, trustsForesight }: Lessons,
  wordsFor: (domains: Bounds) => number,
): Bounds {
  const families = new Map<string, StateVariable[]>();
  for (const variable of widest.keys()) {
    if (!isNarrowed(variable)) continue;
    // Nothing is known of a parameter whose process has not been seen, or that varies from one start to the next.
    if (!variable.alike && (!certain.of(variable) || (misses.get(variable.declared) ?? 0) > 1)) continue;
    const members = families.get(familyOf(variable)) ?? [];
    if (members.push(variable) === 1) families.set(familyOf(variable), members);
  }
  const guesses = (evidence: Evidence, extraBits: number): Upgrade[] =>
    [...families].map(([family, variables]) => {
      const spareBits = 2 ** (misses.get(variables[0].declared) ?? 0) - 1 + (open.has(family) ? extraBits : 0);
      // A scratch variable is 0 whenever a step begins, with no assignment that could be checked.
      const values = new Set([
        ...(evidence.of(variables[0]) ?? []),
        ...(variables[0].storage === "scratch" ? [0] : []),
      ]);
      const domain = guessDomain(variables[0], values, spareBits);
      const cost = variables.reduce((sum, { count }) => sum + count * bitsOf(domain), 0);
      return { domains: new Map(variables.map((variable) => [variable, domain])), cost };
    });
  const tiers = [guesses(certain, 0), guesses(likely, 0), guesses(likely, 1), guesses(likely, 2)];
  const upgradesTo = (tier: number): Upgrade[] =>
    tiers[tier]
      .map(({ domains, cost }, index) => ({ domains, cost: cost - tiers[tier - 1][index].cost }))
      .sort((a, b) => a.cost - b.cost);
  const upgrades = [1, 2, 3].flatMap(upgradesTo);
  const withFirst = (count: number): Bounds => {
    const bounds = new Map(widest);
    for (const { domains } of [...tiers[0], ...upgrades.slice(0, count)])
      for (const [variable, domain] of domains) bounds.set(variable, domain);
    return bounds;
  };

  const fewest = wordsFor(withFirst(0));
  // Each wrong guess after the first shows that the sample was poor, and buys two more words.
  const affordable =
    Math.max(CHEAPEST_WORDS, Math.ceil((trustsForesight ? 2 : fewest <= CHEAPEST_WORDS ? 1 : 1.25) * fewest)) +
    2 * Math.max(0, misses.size - 1);
  const words = Math.max(fewest, Math.min(affordable, wordsFor(withFirst(families.size * (misses.size > 1 ? 2 : 1)))));
  let [fitting, tooMany] = [0, upgrades.length + 1];
  while (tooMany - fitting > 1) {
    const count = (fitting + tooMany) >> 1;
    if (wordsFor(withFirst(count)) <= words) fitting = count;
    else tooMany = count;
  }
  return withFirst(fitting);
}
