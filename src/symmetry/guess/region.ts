import type { Instances } from "../../compile/lower/instances";
import type { Expression } from "../../ir/expression";
import type { ProcessInstance } from "../../ir/instance";
import type { ProcessType } from "../../ir/model";
import type { Action, Box, Region } from "../action";
import { Hold, mayHold } from "../termination";
import { type Population, settledLocations } from "./population";

/** Locations that are taken to be unreachable, such as the middle of a broadcast that could block. */
export interface Exclusion {
  readonly locations: ReadonlyMap<ProcessType, readonly number[]>;
  /** Whether the search is to watch for them. Otherwise the proof must rule them out. */
  readonly mayEscape: boolean;
}

/** The locations at which a process is found only if an atomic sequence has blocked half way. */
export function blockedLocations(instances: Instances, process: ProcessInstance): number[] {
  const { transitions, start } = process.type;
  const ends = new Set([start, ...transitions.flatMap(({ atomic, target }) => (atomic ? [] : target))]);
  return [...instances.flowOf(process).storable].filter(
    (at) => !ends.has(at) && settledLocations(process.type).has(at),
  );
}

/**
 * The states in which nobody can start a process any more, as one box for each number of processes that can be left.
 *
 * @param observed What the property reads, unless it can count steps and so forbids holding finished processes.
 */
export function regionOf(
  instances: Instances,
  { processes, fixed }: Population,
  action: Action,
  observed: readonly Expression[] | undefined,
  { locations: excluded, mayEscape }: Exclusion,
): { readonly region: Region; readonly hold?: Hold } {
  const slotOf = (pid: number): number => instances.counterAt(pid).firstSlot;
  const codesOf = (process: ProcessInstance, locations: readonly number[]): number[] =>
    locations.map((at) => instances.codeOf(process, at)).sort((a, b) => a - b);
  function boxWith(alive: number): Box {
    const box = new Map<number, readonly number[]>();
    for (let pid = 0; pid < instances.pidCount; pid++) box.set(slotOf(pid), [0]);
    for (const process of processes.slice(0, alive)) {
      const isInside = (at: number): boolean =>
        settledLocations(process.type).has(at) && !excluded.get(process.type)?.includes(at);
      box.set(slotOf(process.pid), codesOf(process, [...instances.flowOf(process).storable].filter(isInside)));
    }
    for (const [{ owner, firstSlot }, values] of fixed) {
      if ((owner?.process ?? -1) < alive) for (const [at, value] of values.entries()) box.set(firstSlot + at, [value]);
    }
    return box;
  }

  const fewest = processes.findLastIndex((process) => !instances.flowOf(process).storable.has(process.type.final)) + 1;
  const lowest = processes.findIndex(({ pid }) => pid >= fewest && action.agentOf(pid) >= 0);
  const isHolding = lowest >= 0 && observed !== undefined && mayHold(instances, processes, lowest, observed);
  const boxes = [boxWith(processes.length)];
  for (let alive = isHolding ? lowest : processes.length - 1; alive >= fewest; alive--) boxes.push(boxWith(alive));
  const escaping = processes.map(
    (process) => [slotOf(process.pid), codesOf(process, excluded.get(process.type) ?? [])] as const,
  );
  return {
    region: { boxes, escapes: new Map(escaping.filter(([, codes]) => mayEscape && codes.length > 0)) },
    hold: isHolding ? new Hold(instances, processes.slice(lowest), boxes[0]) : undefined,
  };
}
