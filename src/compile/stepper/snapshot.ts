import type { Variable } from "../../ir/expression";
import { isRendezvous, type ScopeInstance } from "../../ir/instance";
import type { Valuation } from "../../system/valuation";
import type { StateVariable } from "../../system/variable";
import type { Instances, Place } from "../lower/instances";
import type { Snapshot } from "./types";

/** `Array.from` is several times slower, and a trace takes a snapshot at every step. */
function tabulate<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  const items = new Array<Item>(length);
  for (let index = 0; index < length; index++) items[index] = itemAt(index);
  return items;
}

export function valuesOf(state: Valuation, { firstSlot, count }: StateVariable): number[] {
  return tabulate(count, (element) => state.get(firstSlot + element));
}

export function takeSnapshot(instances: Instances, state: Valuation): Snapshot {
  const { model, bare, monitor } = instances;
  const variablesOf = (
    { cells, fixedChannels }: ScopeInstance,
    order: readonly Variable[],
  ): Map<Variable, readonly number[]> =>
    new Map(
      order.map((variable) => {
        const stored = instances.variableOf(cells.get(variable));
        return [variable, stored ? valuesOf(state, stored) : (fixedChannels.get(variable) ?? [])];
      }),
    );
  const channelsOf = (scope: ScopeInstance, owner?: number): Snapshot["channels"] =>
    scope.channels.map((channel) => {
      const queue = isRendezvous(channel) ? undefined : instances.queueOf(channel);
      const messages =
        queue &&
        tabulate(state.get(queue.length.firstSlot), (at) =>
          queue.fields.map(({ firstSlot }) => state.get(firstSlot + at)),
        );
      return { declaration: channel.declaration, owner, messages: messages ?? [] };
    });
  const places: Place[] = [];
  for (let pid = 0; pid < instances.pidCount; pid++) {
    const place = instances.placeOf(pid, state.get(instances.counterAt(pid).firstSlot));
    if (place) places.push(place);
  }
  const watching = monitor ? state.get(instances.counterOf(monitor).firstSlot) : 0;
  return {
    monitor: monitor && watching !== 0 ? { type: monitor.type, location: watching - 1 } : undefined,
    globals: variablesOf(bare.globals, model.globals.variables),
    processes: places.map(({ process, location }) => {
      const priority = instances.priorityOf(process);
      const locals = variablesOf(process, process.type.locals.variables);
      return { type: process.type, location, priority: priority ? state.get(priority.firstSlot) : 1, locals };
    }),
    channels: channelsOf(bare.globals).concat(...places.map(({ process }) => channelsOf(process, process.pid))),
  };
}
