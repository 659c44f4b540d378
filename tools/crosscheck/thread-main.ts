// The entry point of a worker thread, as in src/node, but with a machine that can be made to fail.
import { getEnvironmentData, parentPort } from "node:worker_threads";
import { createMachine } from "../../src/machine/runtime";
import { serveSearches } from "../../src/search/parallel/worker";
import { Injector, WORKER_DATA, type WorkerData } from "./injector";

const { failure, counts, isReady } = getEnvironmentData(WORKER_DATA) as WorkerData;

const createFailingMachine: typeof createMachine = (...parameters) => {
  const machine = new Injector("worker", failure, counts).wrap(createMachine(...parameters), () => true);
  Atomics.store(isReady, 0, 1);
  Atomics.notify(isReady, 0);
  return machine;
};

parentPort?.once("message", serveSearches(createFailingMachine));
