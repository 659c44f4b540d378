import { existsSync } from "node:fs";
import type { Engine } from "../engines/engine";
import { type EngineThread, serveEngine } from "../verify/thread-runner";
import { NODE_MEMORY, THREAD_ADDRESS_SPACE } from "./memory";
import { loadSolver } from "./solver";
import { errorCode } from "./text-file";
import { workerThreads } from "./threads";

/** Decision diagrams are walked by recursion, a level for each variable. */
const RESOURCE_LIMITS = { stackSizeMb: 64, maxYoungGenerationSizeMb: 24 };

/** `entry` is a bundle of engine-main. A program that bundles the library does not have it. */
export function startEngineThread(entry: string): EngineThread | undefined {
  if (!existsSync(entry) || NODE_MEMORY.addressSpace() < THREAD_ADDRESS_SPACE) return undefined;
  const worker = new (workerThreads().Worker)(entry, { resourceLimits: RESOURCE_LIMITS });
  return {
    post: (start) => worker.postMessage(start),
    onMessage: (listener) => void worker.on("message", listener),
    onDeath(listener) {
      const isRefusal = (error: Error): boolean =>
        /^ERR_WORKER_(OUT_OF_MEMORY|INIT_FAILED)$/.test(`${errorCode(error)}`);
      worker.on("error", (error) => listener(error, isRefusal(error)));
    },
    terminate: async () => void (await worker.terminate()),
  };
}

/** The body of such a thread. */
export function serveInThread(engines: readonly Engine[]): void {
  const v8: typeof import("node:v8") = require("node:v8");
  const { parentPort } = workerThreads();
  const heapBytes = (): number => v8.getHeapStatistics().total_heap_size;
  parentPort?.once("message", (start) =>
    serveEngine(engines, start, (message) => parentPort?.postMessage(message), heapBytes, loadSolver),
  );
}
