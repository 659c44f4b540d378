import { entry } from "../../base/memo";
import { NO_LIST, NoGroup, type StubbornTables } from "../../machine/stubborn-sets";
import type { Command } from "../../system/command";
import { type FlatSystem, Unsupported } from "../../system/flat/flat-system";
import { Flattener } from "../../system/flat/flattener";
import type { FlatTerm } from "../../system/flat/terms";
import type { TransitionSystem } from "../../system/system";
import { commandsOf, FALLBACK, type StubbornCommand, type StubbornGoals } from "./commands";
import { type Condition, Conditions, type Guard } from "./conditions";
import { Dependencies } from "./dependencies";
import { groupsOf } from "./groups";
import { between, complement, onlyValue, type ValueSet } from "./value-sets";

/** All that generated code needs to find stubborn sets. */
export interface StubbornPlan {
  readonly tables: StubbornTables;
  /** The slot of each of `StubbornSets.values`. */
  readonly slots: readonly number[];
  readonly tests: readonly FlatTerm[];
  /** The value that the slot must have for the tables to be true, if they take it for a constant. */
  readonly assumed: (slot: number) => number | undefined;
}

class ListTable {
  private readonly starts = [0];
  private readonly items: number[] = [];
  private readonly numbers = new Map<readonly number[], number>();

  numberOf(list: readonly number[]): number {
    return entry(this.numbers, list, () => {
      for (const item of list) this.items.push(item);
      return this.starts.push(this.items.length) - 2;
    });
  }

  finish(): StubbornTables["lists"] {
    return { starts: Int32Array.from(this.starts), items: Int32Array.from(this.items) };
  }
}

/** The flat commands of a system without a claim or ample sets, each with its group as its process. */
export function flattenByGroups(system: TransitionSystem): FlatSystem | undefined {
  const turn = (process: number, next: Command): Command => ({ kind: "turn", process, next });
  const options = (): Command[] => {
    const { members, fallbacks } = groupsOf(system.next);
    const turns = members.map((member, group) => turn(group, member)).reverse();
    return [...turns, ...fallbacks.map((fallback) => turn(FALLBACK, fallback))];
  };
  try {
    return new Flattener({ ...system, next: { kind: "choice", options }, labels: [] }).flatten();
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

export function planStubbornSets(system: TransitionSystem, flat: FlatSystem, goals: StubbornGoals): StubbornPlan {
  const { members, fallbacks } = groupsOf(system.next);
  const conditions = new Conditions();
  const commands = commandsOf(flat, conditions, goals, system.isNet ?? false);
  const dependencies = new Dependencies(commands, conditions.all);
  const lists = new ListTable();
  const listed = <Item>(items: readonly Item[], list: (item: Item, index: number) => readonly number[]): Int32Array =>
    Int32Array.from(items, (item, index) => lists.numberOf(list(item, index)));
  const numbersOf = (test: (command: StubbornCommand) => boolean): number[] =>
    commands.flatMap((command, number) => (test(command) ? number : []));

  const isLocation = (slot: number): boolean => flat.variables[slot].role === "control";
  const locationIn = (condition: Condition): number | undefined =>
    condition.kind === "slot" && isLocation(condition.slot) ? onlyValue(condition.values) : undefined;
  const read = [...new Set(conditions.all.flatMap(({ slots }) => slots))];
  const counters = read.filter(isLocation);
  const slots = [...counters, ...read.filter((slot) => !isLocation(slot))];
  const indices = new Map(slots.map((slot, index) => [slot, index]));
  const places = commands.map(({ guard }) => guard.find((condition) => locationIn(condition) !== undefined));
  const waiting = new Map<Condition | undefined, number[]>();
  for (const [number, place] of places.entries()) entry(waiting, place, () => []).push(number);
  const locations = counters.map((): number[] => []);
  for (const condition of conditions.all) {
    const location = locationIn(condition);
    if (location === undefined) continue;
    const row = locations[indices.get(condition.slots[0]) as number];
    while (row.length < 2 * location) row.push(NO_LIST);
    row[2 * location] = lists.numberOf(waiting.get(condition) ?? []);
    row[2 * location + 1] = lists.numberOf(dependencies.disablers[condition.id]);
  }

  // A disjunction is enabled by way of its parts, each of which is one more command that does nothing.
  const guards: Guard[] = commands.map(({ guard }) => guard);
  const enablers = listed(conditions.all, (condition) =>
    condition.kind === "term" && condition.alternatives
      ? condition.alternatives.map((guard) => guards.push(guard) - 1)
      : dependencies.enablers[condition.id],
  );
  const canBeEnabled = ({ guard }: StubbornCommand): boolean =>
    guard.some(({ id }) => dependencies.enablers[id].length > 0);
  const tests: FlatTerm[] = [];
  const tables = {
    groupCount: members.length,
    valueCount: slots.length,
    groups: Int32Array.from(guards, (_, number) => commands[number]?.group ?? NoGroup.Condition),
    guards: listed(guards, (guard) => guard.map(({ id }) => id)),
    conflicts: listed(commands, (_, number) => dependencies.conflictsOf(number).map((list) => lists.numberOf(list))),
    subjects: Int32Array.from(conditions.all, (condition) =>
      condition.kind === "slot" ? (indices.get(condition.slot) as number) : -tests.push(condition.term),
    ),
    intervals: listed(conditions.all, (condition) => valuesOf(condition).flatMap(({ low, high }) => [low, high])),
    enablers,
    locations: listed(locations, (row) => row),
    unplaced: lists.numberOf(waiting.get(undefined) ?? []),
    goals: lists.numberOf(numbersOf(({ isGoal }) => isGoal)),
    unknown: lists.numberOf(numbersOf((command) => command.group === NoGroup.Unknown && canBeEnabled(command))),
    // A fallback is left out of the tables, since it cannot be taken while a command of the set stays enabled.
    needsKey: goals.deadlock || fallbacks.length > 0,
  };
  const varying = new Set(flat.slots);
  const assumed = (slot: number): number | undefined =>
    varying.has(slot) ? undefined : (flat.initial[0]?.[slot] ?? 0);
  return { tables: { ...tables, lists: lists.finish() }, slots, tests, assumed };
}

function valuesOf(condition: Condition): ValueSet {
  if (condition.kind === "slot") return condition.values;
  return condition.truth ? complement(between(0, 0)) : between(0, 0);
}
