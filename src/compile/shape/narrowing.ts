import { type Cell, cellsOf, type System } from "../../ir/instance";
import { guessDomain } from "./domains";
import { type Evidence, familyOf } from "./evidence";
import type { Foresight } from "./foresee";
import type { Domain } from "./shape";

type Domains = ReadonlyMap<string, Domain>;

/** A state of up to this many words costs the least that a state can. */
const CHEAPEST_WORDS = 2;

/** Giving a family of cells more room, and the bits that it costs. */
interface Upgrade {
  readonly domains: Domains;
  readonly cost: number;
}

/** What wrong guesses have shown. */
export interface Lessons {
  /** By declaration, how many were not even thought likely. */
  readonly misses: Map<string, number>;
  /** A value turned up that was thought likely but given no room, so the others may well come too. */
  trustsForesight: boolean;
}

function bitsOf({ low, high }: Domain): number {
  return Math.ceil(Math.log2(high - low + 1));
}

/**
 * Chooses a domain for each cell of a system that has none. A wrong guess costs the whole search so far, and a
 * bit costs nothing until it needs another word. So each cell gets the room that it certainly needs, and what is
 * left of the last word goes to the cells that are likely to need more, the cheapest first.
 */
export function narrowDomains(
  system: System,
  { certain, likely, open }: Foresight,
  { misses, trustsForesight }: Lessons,
  wordsFor: (domains: Domains) => number,
): Domains {
  const families = new Map<string, Cell[]>();
  for (const cell of cellsOf(system)) {
    // Nothing is known of a parameter whose process has not been seen, or that varies from one start to the next.
    if (!cell.alike && (!certain.of(cell) || (misses.get(cell.declared) ?? 0) > 1)) continue;
    const members = families.get(familyOf(cell)) ?? [];
    if (members.push(cell) === 1) families.set(familyOf(cell), members);
  }
  const guesses = (evidence: Evidence, extraBits: number): Upgrade[] =>
    [...families].map(([family, cells]) => {
      const spareBits = 2 ** (misses.get(cells[0].declared) ?? 0) - 1 + (open.has(family) ? extraBits : 0);
      const domain = guessDomain(cells[0], evidence.of(cells[0]) ?? new Set(), spareBits);
      const cost = cells.reduce((sum, { count }) => sum + count * bitsOf(domain), 0);
      return { domains: new Map(cells.map(({ name }) => [name, domain])), cost };
    });
  const tiers = [guesses(certain, 0), guesses(likely, 0), guesses(likely, 1), guesses(likely, 2)];
  const upgradesTo = (tier: number): Upgrade[] =>
    tiers[tier]
      .map(({ domains, cost }, index) => ({ domains, cost: cost - tiers[tier - 1][index].cost }))
      .sort((a, b) => a.cost - b.cost);
  const upgrades = [1, 2, 3].flatMap(upgradesTo);
  const withFirst = (count: number): Domains =>
    new Map([...tiers[0], ...upgrades.slice(0, count)].flatMap(({ domains }) => [...domains]));

  const fewest = wordsFor(withFirst(0));
  // Each wrong guess after the first shows that the sample was poor, and buys two more words.
  const affordable =
    (fewest <= CHEAPEST_WORDS ? CHEAPEST_WORDS : Math.ceil(1.25 * fewest)) +
    Number(trustsForesight) +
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
