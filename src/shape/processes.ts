import { MAX_CHANNELS, MAX_PROCESSES, type Model } from "../ir/model";
import type { ProcessKey } from "./shape";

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

/** The initial processes, then those `started`: by default, one for each `run` in the order of the text. */
export function likelyProcesses(model: Model, started?: readonly number[]): ProcessKey[] {
  const order = model.initialProcesses.map(({ processType }) => processType);
  for (const parent of started ? [] : new Set(order)) {
    for (const { action } of model.processTypes[parent].transitions)
      if (action.kind === "run") order.push(action.processType);
  }
  return stack(model, { pid: 0, channels: model.globals.channels.length }, [...order, ...(started ?? [])]);
}

/** A process that was not foreseen, and as many again as its type has below it: a loop is probably at work. */
export function processesAfterMiss(model: Model, known: readonly ProcessKey[], missed: ProcessKey): ProcessKey[] {
  const pids = new Set(known.filter(({ processType }) => processType === missed.processType).map(({ pid }) => pid));
  let below = 0;
  while (pids.has(missed.pid - below - 1)) below++;
  const types = new Array<number>(1 + (pids.has(missed.pid) ? 0 : 2 * below)).fill(missed.processType);
  return stack(model, { pid: missed.pid, channels: missed.channelBase }, types);
}
