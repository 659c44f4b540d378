import type { ProcessKey } from "../../ir/instance";
import { MAX_CHANNELS, MAX_PROCESSES, type Model } from "../../ir/model";
import { typesRunBy } from "../../ir/traverse";

/** Appends processes of these types to the pid table, as far as there is room. */
function stack(model: Model, first: { pid: number; channels: number }, processTypes: readonly number[]): ProcessKey[] {
  const keys: ProcessKey[] = [];
  let { pid, channels } = first;
  for (const processType of processTypes) {
    const own = model.processTypes[processType].locals.channels.length;
    if (pid === MAX_PROCESSES || channels + own > MAX_CHANNELS) break;
    keys.push({ pid: pid++, processType, channelBase: own > 0 ? channels : 0 });
    channels += own;
  }
  return keys;
}

/** Where the types that nobody was seen to start would stand, if each `run` happened once in the order of the text. */
export function lateProcesses(model: Model, started: readonly ProcessKey[]): ProcessKey[] {
  const order = model.initialProcesses.map(({ processType }) => processType);
  const parents = new Set(order);
  for (const parent of parents) {
    for (const child of typesRunBy(model.processTypes[parent])) {
      order.push(child);
      parents.add(child);
    }
  }
  const seen = new Set(started.map(({ processType }) => processType));
  const all = stack(model, { pid: 0, channels: model.globals.channels.length }, order);
  return all.slice(model.initialProcesses.length).filter(({ processType }) => !seen.has(processType));
}

/** If the type's youngest processes stand in a row, a loop is probably at work: twice as many again. */
export function processesAfter(model: Model, started: readonly ProcessKey[], processType: number): ProcessKey[] {
  const own = started.filter((key) => key.processType === processType);
  const youngest = own.reduce((one, other) => (other.pid > one.pid ? other : one));
  const pids = new Set(own.map(({ pid }) => pid));
  let below = 0;
  while (pids.has(youngest.pid - below - 1)) below++;
  return stack(
    model,
    { pid: youngest.pid, channels: youngest.channelBase },
    new Array(1 + 2 * below).fill(processType),
  );
}
