import { setMaxListeners } from "node:events";
import { Worker } from "node:worker_threads";
import { drain, type Outcome, perform, type Queue, type Run } from "../cli/expect/run";
import type { VerifyOptions } from "../library/options";
import { bundlePath, coreCount, spareMemory } from "./resources";

/** A thread takes about this long to start and warm up, so a suite that is over by then gains nothing from one. */
const THREADS_AFTER_MILLISECONDS = 400;

/** Does the runs side by side, and hands over their outcomes in order. */
export async function performAll(
  runs: readonly Run[],
  defaults: VerifyOptions,
  signal: AbortSignal,
  onOutcome: (run: Run, outcome: Outcome) => void,
): Promise<void> {
  const { workers = coreCount(), maxMemory = spareMemory() } = defaults;
  const lanes = Math.min(workers, runs.length);
  const queue: Queue = {
    runs,
    defaults: { ...defaults, workers: Math.floor(workers / lanes), maxMemory: maxMemory / lanes },
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
  const outcomes = new Map<number, Outcome>();
  let delivered = 0;
  const receive = (index: number, outcome: Outcome): void => {
    const { results } = outcome.report;
    const isCramped = results.some((result) => result.verdict === "inconclusive" && result.reason === "memory-limit");
    if (isCramped && lanes > 1 && runs[index].options.maxMemory === undefined) return;
    outcomes.set(index, outcome);
    for (let due = outcomes.get(delivered); due; due = outcomes.get(delivered)) onOutcome(runs[delivered++], due);
  };

  const helpers: Promise<void>[] = [];
  const timer = setTimeout(() => {
    const wanted = Math.min(lanes - 1, runs.length - Atomics.load(queue.next, 0));
    while (helpers.length < wanted) helpers.push(help(queue, signal, receive));
  }, THREADS_AFTER_MILLISECONDS);
  await drain(queue, signal, receive);
  clearTimeout(timer);
  await Promise.all(helpers);

  // What is left was interrupted, lost its thread or outgrew its share of the memory. It now has the machine to itself.
  for (const [index, run] of runs.entries()) {
    if (index < delivered) continue;
    onOutcome(run, outcomes.get(index) ?? (await perform(run, { ...defaults, signal })));
  }
}

function help(queue: Queue, signal: AbortSignal, receive: (index: number, outcome: Outcome) => void): Promise<void> {
  const worker = new Worker(bundlePath("run-thread"), { workerData: queue });
  const stop = (): void => worker.postMessage("stop");
  setMaxListeners(0, signal);
  signal.addEventListener("abort", stop);
  worker.on("exit", () => signal.removeEventListener("abort", stop));
  worker.on("message", ([index, outcome]: [number, Outcome]) => receive(index, outcome));
  // A run that a dying thread leaves without an outcome is done again.
  worker.on("error", () => {});
  return new Promise((resolve) => worker.on("exit", () => resolve()));
}
