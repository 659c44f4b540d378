import { truncate, type Variable } from "../../ir/expression";
import type { ProcessInstance, ScopeInstance } from "../../ir/instance";
import type { Context } from "../codegen/context";
import { fieldOf, type Layout, layoutOf, type Slot } from "../layout/layout";
import { type Field, readRaw, writeRaw } from "../layout/packing";
import type { Snapshot } from "./types";

function readValue(words: Int32Array, field: Field, element = 0): number {
  return truncate(readRaw(words, field, element) + field.offset, field.cell.type);
}

/** `Array.from` is several times slower, and a trace takes a snapshot at every step. */
function tabulate<Item>(length: number, itemAt: (index: number) => Item): Item[] {
  const items = new Array<Item>(length);
  for (let index = 0; index < length; index++) items[index] = itemAt(index);
  return items;
}

export function placeIn(words: Int32Array, slot: Slot): Slot["places"][number] {
  return slot.places[readRaw(words, slot.counter, 0)];
}

export function takeSnapshot({ system, layout }: Context, words: Int32Array): Snapshot {
  const variablesOf = (
    { cells, fixedChannels }: ScopeInstance,
    order: readonly Variable[],
  ): Map<Variable, readonly number[]> =>
    new Map(
      order.map((variable) => {
        const cell = cells.get(variable);
        const field = cell && layout.fields.get(cell);
        const values = field && tabulate(field.cell.count, (element) => readValue(words, field, element));
        return [variable, values ?? fixedChannels.get(variable) ?? []];
      }),
    );
  const channelsOf = (scope: ScopeInstance, owner?: number): Snapshot["channels"] =>
    scope.channels.map(({ declaration, length, fields }) => ({
      declaration,
      owner,
      messages: tabulate(readValue(words, fieldOf(layout, length)), (message) =>
        fields.map((cell) => readValue(words, fieldOf(layout, cell), message)),
      ),
    }));
  const places = layout.slots.map((slot) => placeIn(words, slot)).filter((place) => place !== undefined);
  const monitor = layout.monitor && placeIn(words, layoutOf(layout, layout.monitor).slot);
  return {
    monitor: monitor && { type: monitor.process.type, location: monitor.location },
    globals: variablesOf(system.globals, system.model.globals.variables),
    processes: places.map(({ process, location }) => {
      const { priority } = layoutOf(layout, process);
      const locals = variablesOf(process, process.type.locals.variables);
      return { type: process.type, location, priority: priority ? readValue(words, priority) : 1, locals };
    }),
    channels: channelsOf(system.globals).concat(...places.map(({ process }) => channelsOf(process, process.pid))),
  };
}

/** The same state in a layout for more processes. */
export function transcode(words: Int32Array, from: Layout, to: Layout): Int32Array {
  const result = new Int32Array(to.workWords);
  const absent = new Set<Field>();
  const successors = new Map<string, ProcessInstance>(
    [...to.processes.keys()].map((process) => [process.key, process]),
  );
  for (const [process, { slot, stored }] of from.processes) {
    const place = placeIn(words, slot);
    const successor = successors.get(process.key);
    if (place?.process === process && successor) {
      const { slot: newSlot, codes } = layoutOf(to, successor);
      writeRaw(result, newSlot.counter, 0, codes.get(place.location) ?? 0);
    } else {
      for (const field of stored) absent.add(field);
    }
  }
  const fields = new Map([...to.fields.values()].map((field) => [field.cell.name, field]));
  for (const field of from.fields.values()) {
    const target = fields.get(field.cell.name);
    if (!target || absent.has(field)) continue;
    for (let element = 0; element < field.cell.count; element++)
      writeRaw(result, target, element, readRaw(words, field, element));
  }
  return result;
}
