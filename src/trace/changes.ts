import type { Snapshot } from "../compile/stepper/types";
import { elementName, type Variable } from "../ir/expression";
import type { Names } from "./names";
import type { Change } from "./trace";

type Values = ReadonlyMap<Variable, readonly number[]>;

export const NOTHING: Snapshot = { globals: new Map(), processes: [], channels: [] };

/** What differs between two states. All that exists only in the later one counts as changed. */
export function changesBetween(before: Snapshot, after: Snapshot, names: Names): Change[] {
  const changes: Change[] = [];
  const add = (kind: Change["kind"], name: string, value: string, pid: number | undefined, isZero: boolean): void => {
    if (pid === undefined) changes.push({ kind, name, value });
    else if (isZero && before !== NOTHING && !before.processes[pid])
      changes.push({ kind, name, value, pid, blank: true });
    else changes.push({ kind, name, value, pid });
  };
  const compare = (old: Values | undefined, current: Values, pid?: number): void => {
    if (old === current) return;
    const parameters = pid === undefined ? [] : after.processes[pid].type.parameters;
    for (const [variable, values] of current) {
      const oldValues = old?.get(variable);
      for (let element = 0; element < values.length; element++) {
        if (values[element] === oldValues?.[element]) continue;
        if (!oldValues && holdsOwnChannel(variable, values[element], after)) continue;
        const isZero = values[element] === 0 && !parameters.some((parameter) => parameter.variable === variable);
        add(
          "variable",
          elementName(variable, element),
          names.value(values[element], variable.type, after),
          pid,
          isZero,
        );
      }
    }
  };

  compare(before.globals, after.globals);
  after.processes.forEach(({ locals }, pid) => {
    compare(before.processes[pid]?.locals, locals, pid);
  });
  after.channels.forEach(({ declaration, owner, messages }, index) => {
    const old = before.channels[index];
    const isSame = old?.declaration === declaration && old.owner === owner && sameMessages(old.messages, messages);
    if (declaration.capacity === 0 || isSame) return;
    add("channel", names.channel(index + 1, after), names.content(index + 1, after), owner, messages.length === 0);
  });
  return changes;
}

/** `net = net` would tell the reader nothing. */
function holdsOwnChannel(variable: Variable, value: number, state: Snapshot): boolean {
  return variable.type.name === "chan" && state.channels[value - 1]?.declaration.variable === variable;
}

function sameMessages(left: readonly (readonly number[])[], right: readonly (readonly number[])[]): boolean {
  return (
    left.length === right.length &&
    left.every((message, index) => message.every((value, field) => value === right[index][field]))
  );
}
