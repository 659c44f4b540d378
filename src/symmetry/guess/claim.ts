import { entry } from "../../base/memo";
import type { ProcessType } from "../../ir/model";
import { actionExpressions } from "../../ir/traverse";
import type { Naming } from "../action";
import type { Inference } from "./inference";

/**
 * The claim of `forall (i) [] (p(i) -> <> q(i))` chooses a process and then watches it. A location from which only one
 * agent is ever mentioned is taken to name that agent. Gives the namings, as numbers of locations.
 */
export function claimNamings(
  { locations, start }: ProcessType,
  inference: Inference,
  agentOf: (pid: number) => number,
  groups: readonly (readonly number[])[],
): Naming[] {
  const reachedFrom = (from: number): number[] => {
    const reached = new Set([from]);
    for (const at of reached) for (const { target } of locations[at].levels.flat()) reached.add(target);
    return [...reached];
  };
  const mentioned = locations.map(({ levels }) =>
    levels.flat().flatMap(({ action }) => actionExpressions(action).flatMap((part) => inference.pidsNamedIn(part))),
  );
  const owned = new Map<number, number[]>();
  for (const location of reachedFrom(start)) {
    const [agent, other] = new Set(reachedFrom(location).flatMap((at) => mentioned[at].map(agentOf)));
    if (agent !== undefined && other === undefined) entry(owned, agent, () => []).push(location);
  }
  // What a location is like tells the rows apart, where the order of discovery may not.
  const likeness = (at: number): number => 2 * reachedFrom(at).length + Number(locations[at].accept);
  for (const own of owned.values()) own.sort((one, other) => likeness(one) - likeness(other));
  return groups.flatMap((agents) => {
    const lists = agents.map((agent) => owned.get(agent) ?? []);
    if (lists.some(({ length }) => length !== lists[0].length)) return [];
    return lists[0].map((_, row) => new Map(agents.map((agent, index) => [agent, lists[index][row]])));
  });
}
