import { checkpoint } from "../../base/limits";
import type { Expression } from "../../ir/expression";
import type { Action, Location, Model, ProcessType, Transition } from "../../ir/model";

/** A value that only the search can tell has the one key that no send supplies. */
const UNKNOWN = "unknown";

function valueKey(value: Expression, field: number): string {
  return value.kind === "constant" ? `${field}=${value.value}` : UNKNOWN;
}

function matchKeys({ fields }: Extract<Action, { kind: "receive" }>): string[] {
  return fields.flatMap((field, at) => (field.kind === "match" ? [valueKey(field.value, at)] : []));
}

/** What must have been sent before the step can be taken. */
function needs({ action, isElse }: Transition): string[] {
  if (action.kind === "receive") return [`${action.fields.length} fields`, ...matchKeys(action)];
  if (action.kind !== "guard") return [];
  return !isElse && action.condition.kind === "constant" && action.condition.value !== 0 ? [] : [UNKNOWN];
}

function supplies({ action }: Transition): string[] {
  if (action.kind !== "send") return [];
  return [`${action.values.length} fields`, ...action.values.map(valueKey)].filter((key) => key !== UNKNOWN);
}

/**
 * The steps that a process plainly comes to, whatever its variables hold. It must be started, passes no test, and
 * passes a receive only if that many fields and the constants that it matches are sent. A receive whose constants
 * are never sent is left out.
 */
export function plainlyReachedSteps({ initialProcesses, processTypes }: Model): Set<Transition> {
  const reached = new Set<Transition>();
  const pending: [Transition, ProcessType][] = [];
  const visited = new Set<Location["levels"][number]>();
  const visit = (type: ProcessType, location: number): void => {
    for (const level of type.locations[location].levels) {
      if (visited.has(level)) continue;
      visited.add(level);
      for (const step of level) {
        if (!reached.has(step)) pending.push([step, type]);
        reached.add(step);
      }
    }
  };
  const start = (type: ProcessType): void => visit(type, type.start);
  for (const { processType } of initialProcesses) start(processTypes[processType]);

  const sent = new Set<string>();
  const waiting = new Map<string, [Transition, ProcessType][]>();
  for (const [step, type] of pending) {
    checkpoint();
    checkpoint();
    const missing = needs(step).findLast((key) => !sent.has(key));
    if (missing !== undefined) {
      if (!waiting.has(missing)) waiting.set(missing, []);
      waiting.get(missing)?.push([step, type]);
      continue;
    }
    visit(type, step.target);
    if (step.action.kind === "run") start(processTypes[step.action.processType]);
    for (const key of supplies(step)) {
      sent.add(key);
      for (const waiter of waiting.get(key) ?? []) pending.push(waiter);
      waiting.delete(key);
    }
  }
  const mayMatch = ({ action }: Transition): boolean =>
    action.kind !== "receive" || matchKeys(action).every((key) => sent.has(key));
  return new Set([...reached].filter(mayMatch));
}
