import type { VerifyOptions } from "../../library/options";
import { NODE_MEMORY, THREAD_ADDRESS_SPACE } from "../../node/memory";
import { bundlePath, coreCount, spareMemory } from "../../node/resources";
import { workerThreads } from "../../node/threads";
import { commandHost } from "../host";
import { cancelledOutcome, drain, NEXT, type Outcome, perform, type Queue, type Run, STOP } from "./run";

/** A thread takes about this long to start and warm up, so a suite that is over by then gains nothing from one. */
const THREADS_AFTER_MILLISECONDS = 400;
/** A thread that loads and compiles models takes this much before it stores a state. */
const THREAD_BYTES = 48 * 2 ** 20;

/** Does the runs side by side, and hands over their outcomes in order. */
export async function performAll(
  runs: readonly Run[],
  defaults: VerifyOptions,
  signal: AbortSignal,
  onOutcome: (run: Run, outcome: Outcome) => void,
): Promise<void> {
  const { workers = coreCount(), maxMemory = spareMemory() } = defaults;
  const affordable = Math.min(maxMemory / 2 / THREAD_BYTES, NODE_MEMORY.addressSpace() / THREAD_ADDRESS_SPACE);
  const lanes = Math.max(1, Math.min(workers, runs.length, 1 + Math.floor(affordable)));
  const largestOwn = runs.reduce((most, { options }) => Math.max(most, options.maxMemory ?? 0), 0);
  const share = (maxMemory - (lanes - 1) * THREAD_BYTES) / lanes;
  const queue: Queue = {
    runs,
    defaults: { ...defaults, workers: Math.floor(workers / lanes), maxMemory: share },
    totalBytes: lanes > 1 ? maxMemory + lanes * largestOwn : 0,
    control: new Int32Array(new SharedArrayBuffer(8)),
  };
  const stop = (): void => void Atomics.store(queue.control, STOP, 1);
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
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
    const wanted = Math.min(lanes - 1, runs.length - Atomics.load(queue.control, NEXT));
    while (helpers.length < wanted) helpers.push(help(queue, receive));
  }, THREADS_AFTER_MILLISECONDS);
  await drain(queue, receive);
  clearTimeout(timer);
  await Promise.all(helpers);
  signal.removeEventListener("abort", stop);

  // What is left was interrupted, lost its thread or outgrew its share of the memory. It now has the machine to itself.
  for (const [index, run] of runs.entries()) {
    if (index < delivered) continue;
    const alone = async (): Promise<Outcome> =>
      signal.aborted ? cancelledOutcome(run) : perform(commandHost(), run, { ...defaults, signal });
    onOutcome(run, outcomes.get(index) ?? (await alone()));
  }
}

function help(queue: Queue, receive: (index: number, outcome: Outcome) => void): Promise<void> {
  const worker = new (workerThreads().Worker)(bundlePath("run-thread"), { workerData: queue });
  worker.on("message", ([index, outcome]: [number, Outcome]) => receive(index, outcome));
  // A run that a dying thread leaves without an outcome is done again.
  worker.on("error", () => {});
  return new Promise((resolve) => worker.on("exit", () => resolve()));
}
