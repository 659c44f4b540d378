import { type FlatTerm, partsOf, slotsRead } from "../../system/flat/terms";
import { linearOf } from "./linear";
import { type OpenSystem, termsOf } from "./open-system";
import { connected } from "./templates";

/**
 * Sequence numbers that run freely matter only by their differences, and a SAT solver cannot add those up. Measured from
 * one of the numbers, they are small, and it can. This gives such slots the slot to measure them from.
 */
export function originsOf(system: OpenSystem, conditions: readonly FlatTerm[]): Map<number, number> {
  const { variables, listed, readers } = system;
  const isWide = (slot: number): boolean => readers.has(slot) && !listed.has(slot) && variables[slot].type.bits === 32;
  const pairs: number[][] = [];
  const ordered = new Set<number>();
  for (const part of partsOf([...conditions, ...system.commands.flatMap(termsOf)])) {
    if (part.kind !== "binary") continue;
    const { operator, left, right } = part;
    if (operator === "<" || operator === "<=")
      for (const side of [left, right]) if (side.kind === "slot") ordered.add(side.slot);
    if (operator !== "-" && operator !== "==" && operator !== "!=") continue;
    const summands = linearOf(right, 32, -1, linearOf(left)).filter(
      ([term]) => term.kind === "slot" && isWide(term.slot),
    );
    if (summands.length === 2 && summands[0][1] === -summands[1][1])
      pairs.push(slotsRead(summands.map(([term]) => term)));
  }
  const origins = new Map<number, number>();
  for (const family of connected(pairs).filter((slots) => !slots.some((slot) => ordered.has(slot)))) {
    const uses = (slot: number): number => pairs.filter((pair) => pair.includes(slot)).length;
    const [origin, ...others] = family.toSorted((a, b) => uses(b) - uses(a));
    for (const slot of others) origins.set(slot, origin);
  }
  return origins;
}
