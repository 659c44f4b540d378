import type { Location, Model, ProcessType, Transition } from "../../ir/model";

/**
 * Every step that a process might come to, and some that none can. Guards are not evaluated, but a process
 * must be started, and it passes a receive only if a message of that many fields might be sent.
 */
export function reachableSteps({ initialProcesses, processTypes }: Model): Set<Transition> {
  const reached = new Map<Transition, ProcessType>();
  const visited = new Set<Location["levels"][number]>();
  const visit = (type: ProcessType, location: number): void => {
    for (const level of type.locations[location].levels) {
      if (visited.has(level)) continue;
      visited.add(level);
      for (const transition of level) reached.set(transition, type);
    }
  };
  const start = (type: ProcessType): void => visit(type, type.start);
  for (const { processType } of initialProcesses) start(processTypes[processType]);

  const sentLengths = new Set<number>();
  const waiting = new Map<number, [ProcessType, number][]>();
  for (const [{ action, target }, type] of reached) {
    if (action.kind === "receive" && !sentLengths.has(action.fields.length)) {
      const receivers = waiting.get(action.fields.length) ?? [];
      receivers.push([type, target]);
      waiting.set(action.fields.length, receivers);
      continue;
    }
    visit(type, target);
    if (action.kind === "run") start(processTypes[action.processType]);
    if (action.kind === "send" && !sentLengths.has(action.values.length)) {
      sentLengths.add(action.values.length);
      for (const receiver of waiting.get(action.values.length) ?? []) visit(...receiver);
    }
  }
  return new Set(reached.keys());
}
