import { MAX_CHANNELS, MAX_PROCESSES, type Model, type ProcessType } from "../ir/model";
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

function typesRunBy({ transitions }: ProcessType): number[] {
  return transitions.flatMap(({ action }) => (action.kind === "run" ? action.processType : []));
}

/** The initial processes, then those `started`: by default, one for each `run` in the order of the text. */
export function likelyProcesses(model: Model, started?: readonly number[]): ProcessKey[] {
  const initial = model.initialProcesses.map(({ processType }) => processType);
  const parents = new Set(started ? [] : initial);
  const later = [...(started ?? [])];
  for (const parent of parents) {
    for (const child of typesRunBy(model.processTypes[parent])) {
      later.push(child);
      parents.add(child);
    }
  }
  return stack(model, { pid: 0, channels: model.globals.channels.length }, [...initial, ...later]);
}

/** A process that was not foreseen, and twice as many as its type has below it: a loop is probably at work. */
export function processesAfterMiss(model: Model, known: readonly ProcessKey[], missed: ProcessKey): ProcessKey[] {
  const pids = new Set(known.filter(({ processType }) => processType === missed.processType).map(({ pid }) => pid));
  let below = 0;
  while (pids.has(missed.pid - below - 1)) below++;
  const types = new Array<number>(1 + (pids.has(missed.pid) ? 0 : 2 * below)).fill(missed.processType);
  return stack(model, { pid: missed.pid, channels: missed.channelBase }, types);
}

/** Transitions that may be compiled in vain, to save compiling everything again. */
const MAX_SPECULATIVE_TRANSITIONS = 2000;

/** Every type at every pid that a `run` hands out, for models whose processes start in any order; if that is cheap. */
export function processesInAnyOrder(model: Model, known: readonly ProcessKey[]): ProcessKey[] {
  const { processTypes, initialProcesses } = model;
  const types = [...new Set(processTypes.flatMap(typesRunBy))].filter(
    (type) => processTypes[type].locals.channels.length === 0,
  );
  const pids = [...new Set(known.map(({ pid }) => pid))].filter((pid) => pid >= initialProcesses.length);
  const size = types.reduce((sum, type) => sum + processTypes[type].transitions.length, 0) * pids.length;
  return size > MAX_SPECULATIVE_TRANSITIONS
    ? []
    : pids.flatMap((pid) => types.map((processType) => ({ pid, processType, channelBase: 0 })));
}
