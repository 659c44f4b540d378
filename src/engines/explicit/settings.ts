import { DEFAULT_MEMORY } from "../../base/memory";
import { sampleSize } from "../../compile/shape/wander";
import type { Machine } from "../../machine/machine";
import type { SearchSettings } from "../../machine/search";
import { DEFAULT_MAX_BYTES } from "../engine";
import { type ExplicitOptions, supervisorOf } from "./options";

const NARROW_FROM = 2000;
const LARGE_FROM = 50_000;
const WARM_UP_MILLISECONDS = 600;

function noThreads(): never {
  throw new Error("more than one worker needs startThread");
}

export function settingsOf(options: ExplicitOptions): SearchSettings {
  const { limits, lentBytes, lentWorkers } = supervisorOf(options);
  const workers = options.startThread ? (options.workers ?? 1) : 1;
  return {
    ...{ limits, lentBytes, workers, workersNow: () => Math.max(1, workers - (lentWorkers?.() ?? 0)) },
    store: options.store ?? "exact",
    maxBytes: options.maxBytes ?? DEFAULT_MAX_BYTES,
    deadline: options.deadline ?? Number.POSITIVE_INFINITY,
    memory: options.memory ?? DEFAULT_MEMORY,
    startThread: options.startThread ?? noThreads,
    largeFrom: options.tuning?.largeFrom ?? LARGE_FROM,
    warmUpMilliseconds: options.tuning?.largeFrom === undefined ? WARM_UP_MILLISECONDS : 0,
    variant: options.shard?.index ?? 0,
  };
}

/** A search that has stored this many states is not tiny, and has seen enough to guess a narrow layout. */
export function sampleSizeFor(machine: Machine, options: ExplicitOptions): number {
  return options.tuning?.narrowFrom ?? sampleSize(machine, NARROW_FROM);
}
