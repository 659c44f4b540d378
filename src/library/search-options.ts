import type { VerifyOptions as SearchOptions } from "../verify/options";
import type { Host } from "./host";
import type { VerifyOptions } from "./options";

/** These fit in what the runtime is allowed beside `maxMemory`. Each further thread is paid for out of that. */
const FREE_WORKERS = 2;
const MOST_FOR_THREADS = 1 / 4;

/** Fills in the host's defaults. The time limit runs from now. */
export function searchOptionsOf(host: Host, options: VerifyOptions): SearchOptions {
  const { threads, memory, reclaimMemory } = host;
  const { fairness, reduce, store, shard, failFast, signal, onCode } = options;
  const { engine = "auto", maxMemory = host.spareMemory(), maxTime = Infinity } = options;
  const wanted = threads ? (options.workers ?? threads.cores()) : 1;
  const bytesEach = threads?.bytesEach ?? 1;
  const paid = Math.max(0, Math.min(wanted - FREE_WORKERS, Math.floor((MOST_FOR_THREADS * maxMemory) / bytesEach)));
  return {
    ...{ engine, fairness, reduce, store, shard, failFast, signal, onCode, memory, reclaimMemory },
    workers: Math.min(wanted, FREE_WORKERS + paid),
    maxBytes: maxMemory - paid * bytesEach,
    deadline: Date.now() + maxTime * 1000,
    limits: host.limits?.(maxMemory),
    startEngineThread: threads?.startEngine,
    // Whoever asks for the code gets some, however small the search.
    tuning: onCode && { narrowFrom: 0 },
    startThread: threads?.startSearch,
  };
}
