import { processKeyName } from "../../ir/instance";
import { MAX_CHANNELS, MAX_PROCESSES, type Model } from "../../ir/model";
import { typesRunBy } from "../../ir/traverse";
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

/** A pid, a number of channels that can exist below it, and the types that the processes below it can start. */
interface Opening {
  readonly pid: number;
  readonly channels: number;
  readonly types: readonly number[];
}

/** Where a `run` can put a process, if processes start and end in any order. */
function openingsUpTo(model: Model, lastPid: number): Opening[] {
  const children = model.processTypes.map(typesRunBy);
  const openings: Opening[] = [];
  let counts = [model.globals.channels.length];
  let types: number[] = [];
  for (let pid = 0; pid <= lastPid; pid++) {
    for (const channels of counts) openings.push({ pid, channels, types });
    const here = [...types, ...model.initialProcesses.slice(pid, pid + 1).map(({ processType }) => processType)];
    const owned = [...new Set(here.map((type) => model.processTypes[type].locals.channels.length))];
    counts = [...new Set(counts.flatMap((below) => owned.map((own) => below + own)))].filter((n) => n <= MAX_CHANNELS);
    types = [...new Set([...types, ...here.flatMap((type) => children[type])])];
  }
  return openings;
}

/** How much may be compiled in vain, to save compiling everything again. */
export interface Allowance {
  readonly transitions: number;
  /** Above the highest that is known. */
  readonly pids: number;
}

/** Unknown processes of every type, nearest to the missed one first: for models whose processes start in any order. */
export function processesAround(
  model: Model,
  known: readonly ProcessKey[],
  missed: ProcessKey,
  allowance: Allowance,
): ProcessKey[] {
  const highest = known.reduce((most, { pid }) => Math.max(most, pid), 0);
  const firstPid = Math.min(missed.pid, model.initialProcesses.length);
  // The key of a process without channels does not say how many lie below it.
  const distance = ({ pid, channels }: Opening): number =>
    Math.abs(pid - missed.pid) + (missed.channelBase > 0 ? Math.abs(channels - missed.channelBase) : 0);
  const openings = openingsUpTo(model, Math.min(highest + allowance.pids, MAX_PROCESSES - 1))
    .filter(({ pid }) => pid >= firstPid)
    .sort((a, b) => distance(a) - distance(b));
  const names = new Set(known.map(processKeyName));
  const keys: ProcessKey[] = [];
  let left = allowance.transitions;
  for (const opening of openings) {
    for (const key of opening.types.flatMap((type) => stack(model, opening, [type]))) {
      if (names.has(processKeyName(key))) continue;
      left -= model.processTypes[key.processType].transitions.length;
      if (left < 0) return keys;
      names.add(processKeyName(key));
      keys.push(key);
    }
  }
  return keys;
}
