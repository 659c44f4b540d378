/** Parts of a state, laid out as SPIN's simulator prints them. */

import { type Span, statementPosition } from "../../base/span";
import type { Snapshot } from "../../compile/stepper/types";
import { elementName, type ScalarType, type Variable } from "../../ir/expression";
import type { Model, ProcessType } from "../../ir/model";
import { mtypeName } from "../../trace/names";

type Values = ReadonlyMap<Variable, readonly number[]>;

function valueText(model: Model, value: number, { name, subtype }: ScalarType): string {
  return name === "mtype" ? mtypeName(model, value, subtype) : String(value);
}

export function channelName({ declaration }: Snapshot["channels"][number]): string {
  return elementName(declaration.variable, declaration.element);
}

export function messageText(model: Model, channel: Snapshot["channels"][number], values: readonly number[]): string {
  return channel.declaration.fields.map(({ type }, field) => valueText(model, values[field], type)).join(",");
}

/** Such as `  3:	proc  0 (P:1) lock.pml:12`. */
export function processPlace(step: number, pid: number, type: ProcessType, span: Span): string {
  return `${String(step).padStart(3)}:\t${processText(pid, type, span)}`;
}

export function processText(pid: number, type: ProcessType, span: Span): string {
  const { file, line } = statementPosition(span);
  return `proc ${String(pid).padStart(2)} (${processName(type)}:1) ${file}:${line}`;
}

export function processName({ name }: ProcessType): string {
  return name === "init" ? ":init:" : name;
}

function variableLines(model: Model, prefix: string, values: Values, before?: Values): string[] {
  return [...values].flatMap(([variable, elements]) => {
    const old = before?.get(variable);
    if (variable.type.name === "chan" || elements.every((value, index) => value === old?.[index])) return [];
    return elements.map(
      (value, index) => `\t\t${prefix}${elementName(variable, index)} = ${valueText(model, value, variable.type)}`,
    );
  });
}

function queueLines(model: Model, { channels }: Snapshot, owner: number | undefined): string[] {
  return channels.flatMap((channel, index) => {
    if (channel.owner !== owner || channel.declaration.capacity === 0) return [];
    const content = channel.messages.map((values) => `[${messageText(model, channel, values)}]`).join("");
    return [`\t\tqueue ${index + 1} (${channelName(channel)}): ${content}`];
  });
}

/** Every global queue, and the variables that differ from `before`. */
export function globalLines(model: Model, state: Snapshot, before?: Snapshot): string[] {
  return [...queueLines(model, state, undefined), ...variableLines(model, "", state.globals, before?.globals)];
}

export function localLines(model: Model, pid: number, state: Snapshot, before?: Snapshot): string[] {
  const owner = state.processes.at(pid);
  if (!owner) return [];
  const prefix = `${processName(owner.type)}(${pid}):`;
  return [
    ...queueLines(model, state, pid),
    ...variableLines(model, prefix, owner.locals, before?.processes[pid]?.locals),
  ];
}

export function finalStateLines(model: Model, state: Snapshot, step: number, withLocals: boolean): string[] {
  const processes = state.processes.map(({ type, location }, pid) => {
    const { span, validEnd } = type.locations[location];
    const place = `${processPlace(step, pid, type, span)} (state ${location + 1})${validEnd ? " <valid end state>" : ""}`;
    return [place, ...(withLocals ? localLines(model, pid, state) : [])];
  });
  return [`#processes: ${processes.length}`, ...globalLines(model, state), ...processes.reverse().flat()];
}
