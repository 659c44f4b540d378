import { DEFAULT_MEMORY } from "../../base/memory";
import type { CompilerOptions } from "../../compile/compiler";
import type { SearchSettings } from "../../machine/search";
import { LARGE_FROM, WARM_UP_MILLISECONDS } from "../../store/tuning";
import { DEFAULT_MAX_BYTES } from "../engine";
import { type ExplicitOptions, supervisorOf } from "./options";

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
    memory: options.memory ?? DEFAULT_MEMORY,
    startThread: options.startThread ?? noThreads,
    largeFrom: options.tuning?.largeFrom ?? LARGE_FROM,
    warmUpMilliseconds: options.tuning?.largeFrom === undefined ? WARM_UP_MILLISECONDS : 0,
    variant: options.shard?.index ?? 0,
  };
}

export function compilerOptionsOf({
  maxBytes = DEFAULT_MAX_BYTES,
  tuning,
  onCode,
}: ExplicitOptions): Omit<CompilerOptions, "marks"> {
  return { maxBytes, onCode, interpretedStates: tuning?.narrowFrom, maxEagerLocations: tuning?.maxEagerLocations };
}
