import { setEnvironmentData } from "node:worker_threads";
import { DEFAULT_MEMORY, type Memory } from "../../src/base/memory";
import type { CheckResult } from "../../src/engines/result";
import type { Model } from "../../src/ir/model";
import type { Machine } from "../../src/machine/machine";
import type { SearchThread } from "../../src/machine/search";
import type { VerifyOptions } from "../../src/verify/options";
import { type Event, type Failure, Injector, sharedWords, WORKER_DATA, type WorkerData } from "./injector";
import { MAX_BYTES, verify } from "./whorl";

export type Ending =
  | { readonly kind: "results"; readonly results: readonly CheckResult[] }
  | { readonly kind: "error"; readonly error: unknown }
  | { readonly kind: "hang" };

/** Scarce memory ranges from too little for any search to enough for most small ones. */
const LEAST_BYTES = 2000;
const BYTES_GROWTH = 1.2;
const HANG_MILLISECONDS = 50_000;
const START_MILLISECONDS = 10_000;
/** Before each expansion the main thread waits so long for a worker to make one, until so many in a row were in vain. */
const PAUSES = 40;
const PAUSE_MILLISECONDS = 1;

/** The workers of one verification. A small search would be over before they took part, so it is held back. */
class Workers {
  private readonly running = new Set<WorkerData>();
  private pauses = 0;

  constructor(
    private readonly injector: Injector,
    private readonly data: () => WorkerData,
  ) {}

  get areRunning(): boolean {
    return this.running.size > 0;
  }

  start(startThread: () => SearchThread): SearchThread {
    this.injector.request("refused threads");
    const data = this.data();
    setEnvironmentData(WORKER_DATA, data);
    const thread = startThread();
    this.injector.count("threads started");
    this.running.add(data);
    this.pauses = PAUSES;
    return {
      ...thread,
      terminate: () => {
        this.running.delete(data);
        thread.terminate();
      },
    };
  }

  giveWay(): void {
    if (!this.areRunning || this.pauses === 0) return;
    for (const { isReady } of this.running) {
      Atomics.wait(isReady, 0, 0, START_MILLISECONDS);
      isReady[0] = 1;
    }
    this.pauses = this.injector.waitFor("expansions by workers", PAUSE_MILLISECONDS) ? PAUSES : this.pauses - 1;
  }
}

/** Verifies with a failure injected, if one is given. `options.startThread` must start ./thread-main. */
export async function runStressed(
  model: Model,
  options: VerifyOptions,
  failure: Failure | undefined,
): Promise<{ ending: Ending; events: Record<Event, number>; leavesThreads: boolean }> {
  const injector = new Injector("main", failure);
  const workers = new Workers(injector, () => ({ failure, counts: injector.counts, isReady: sharedWords(1) }));
  const wrapMachine = (machine: Machine): Machine => {
    if (machine.code.source.includes("missValue(")) injector.count("narrowed layouts");
    return injector.wrap(machine, () => {
      workers.giveWay();
      // What fails before there are workers is covered by the runs that have none.
      return options.workers === 1 || workers.areRunning;
    });
  };

  const { startThread } = options;
  const scarceBytes = (kind: Failure["kind"]): number | undefined =>
    failure?.kind === kind ? Math.round(LEAST_BYTES * BYTES_GROWTH ** failure.after) : undefined;
  const memory: Memory = {
    allocate(bytes): ArrayBufferLike {
      injector.request("refused allocations");
      return DEFAULT_MEMORY.allocate(bytes);
    },
    addressSpace(): number {
      const bytes = scarceBytes("short address space");
      if (bytes !== undefined) injector.count("failures");
      return bytes ?? Number.POSITIVE_INFINITY;
    },
  };
  const signal = AbortSignal.timeout(HANG_MILLISECONDS);
  const ending = await new Promise<Ending>((resolve) => {
    signal.onabort = () => resolve({ kind: "hang" });
    verify(model, {
      ...options,
      maxBytes: scarceBytes("small budget") ?? MAX_BYTES,
      memory,
      limits: () => (failure?.kind === "cancellation" && injector.events.failures > 0 ? "cancelled" : undefined),
      signal,
      startThread: startThread && (() => workers.start(startThread)),
      tuning: { ...options.tuning, wrapMachine },
    }).then(
      (results) => resolve({ kind: "results", results }),
      (error) => resolve({ kind: "error", error }),
    );
  });
  if (failure?.kind === "small budget" && ranOutOfMemory(ending)) injector.count("failures");
  return { ending, events: injector.events, leavesThreads: workers.areRunning };
}

function ranOutOfMemory(ending: Ending): boolean {
  return (
    ending.kind === "results" &&
    ending.results.some(({ verdict }) => verdict.kind === "inconclusive" && verdict.reason === "memory-limit")
  );
}
