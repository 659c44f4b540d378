import { entry } from "../../../base/memo";
import { type FlatSystem, NO_PROCESS } from "../../../system/flat/flat-system";
import { type Order, slotsOf, weightsOf } from "./groups";

/** A write ties a slot to a process this many times as much as a read does. */
const WRITE_WEIGHT = 3;
/** A shared slot goes with a process that uses it this many times as much as any other. */
const CLEAR_LEAD = 1.5;

/** Each process's location, its variables and the shared ones that are mostly its own; the rest in the middle. */
export function byProcess({ slots, variables, commands }: FlatSystem): Order {
  const uses = new Map<number, Map<number, number>>();
  const weights = weightsOf(commands);
  for (const [index, command] of commands.entries()) {
    const touched = slotsOf(command);
    const written = new Set(command.writes.map(({ slot }) => slot));
    for (const slot of touched) {
      const users = entry(uses, slot, () => new Map<number, number>());
      const use = ((written.has(slot) ? WRITE_WEIGHT : 1) * weights[index]) / touched.length;
      users.set(command.process, (users.get(command.process) ?? 0) + use);
    }
  }
  const homes = variables.map(({ owner }, slot) => {
    if (owner) return owner.process;
    const [first, second] = [...(uses.get(slot) ?? [])].sort((a, b) => b[1] - a[1]);
    return first && first[1] > CLEAR_LEAD * (second?.[1] ?? 0) ? first[0] : NO_PROCESS;
  });
  const rank = (slot: number): number => (variables[slot].owner ? Number(variables[slot].role !== "control") : 2);
  const owned = slots.filter((slot) => homes[slot] !== NO_PROCESS);
  owned.sort((a, b) => homes[a] - homes[b] || rank(a) - rank(b));
  const middle = owned.findLastIndex((slot) => homes[slot] === homes[owned[(owned.length - 1) >> 1]]) + 1;
  return [...owned.slice(0, middle), ...slots.filter((slot) => homes[slot] === NO_PROCESS), ...owned.slice(middle)];
}
