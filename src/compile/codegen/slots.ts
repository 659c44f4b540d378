import type { ProcessInstance } from "../../ir/instance";
import { layoutOf, type Slot } from "../layout/layout";
import type { Context } from "./context";
import { rawCode, setRaw } from "./fields";
import type { Block } from "./program";

export type Place = NonNullable<Slot["places"][number]>;

/** A condition that holds if the slot's process is at a place that passes the test. */
export function placeTest(context: Context, slot: Slot, test: (place: Place) => boolean): string {
  const passing = slot.places.flatMap((place, code) => (place && test(place) ? [code] : []));
  const counter = rawCode(context.program, slot.counter);
  if (passing.length === 0) return "false";
  if (passing.length === slot.places.length) return "true";
  if (passing.length === 1) return `(${counter} === ${passing[0]})`;
  if (passing.length === slot.places.length - 1 && !slot.places[0]) return `(${counter} !== 0)`;
  if (slot.places.length < 32)
    return `((${passing.reduce((mask, code) => mask | (1 << code), 0)} >> ${counter} & 1) !== 0)`;
  return `(${placeValue(context, slot, (place) => Number(test(place)))} !== 0)`;
}

/** A number that depends on the slot's place; 0 if the slot is free. */
export function placeValue(context: Context, slot: Slot, value: (place: Place) => number): string {
  const values = slot.places.map((place) => (place ? value(place) : 0));
  if (values.every((other) => other === values[0])) return `${values[0] ?? 0}`;
  return `${context.program.constant(`new Int32Array([${values.join(",")}])`)}[${rawCode(context.program, slot.counter)}]`;
}

/** A call of one of the functions, which are listed by the value of the slot's counter. */
export function placeCall({ program }: Context, slot: Slot, names: readonly string[]): string {
  if (names.every((name) => name === names[0])) return `${names[0]}()`;
  return `${program.constant(`[${names.join(", ")}]`)}[${rawCode(program, slot.counter)}]()`;
}

/** A statement that runs the code for the slot's place, if it has any. */
export function placeSwitch(context: Context, slot: Slot, code: (place: Place) => string | undefined): string {
  const cases = slot.places.flatMap((place, value) => {
    const body = place && code(place);
    return body ? [`case ${value}: ${body} break;`] : [];
  });
  return cases.length === 0 ? "" : `switch (${rawCode(context.program, slot.counter)}) {\n${cases.join("\n")}\n}`;
}

export function isAlive(context: Context, process: ProcessInstance): string {
  return placeTest(context, layoutOf(context.layout, process).slot, (place) => place.process === process);
}

export function isTaken(context: Context, slot: Slot | undefined): string {
  return slot ? placeTest(context, slot, () => true) : "false";
}

export function processCount(context: Context): string {
  const { slots } = context.layout;
  const name = context.program.define("processCount", [], () => {
    const firstFree = slots.map((slot, pid) => `if (!${isTaken(context, slot)}) return ${pid};`);
    return [...firstFree, `return ${slots.length};`].join("\n");
  });
  return `${name}()`;
}

export function setLocation(context: Context, block: Block, process: ProcessInstance, location: number): void {
  const { slot, codes } = layoutOf(context.layout, process);
  const code = codes.get(location);
  if (code === undefined) throw new Error(`location ${location} of ${process.key} cannot be stored`);
  setRaw(block, slot.counter, 0, `${code}`);
}
