import { Worker } from "node:worker_threads";
import type { SearchThread } from "../machine/search";

/** Starts a worker thread on `entry`, which is a bundle of thread-main. */
export function startThread(entry: string | URL): SearchThread {
  const worker = new Worker(entry);
  // A search that is dropped without being closed must not keep the process alive.
  worker.unref();
  let isTerminated = false;
  return {
    post: (message) => worker.postMessage(message),
    onDeath(listener): void {
      worker.on("error", listener);
      worker.on("exit", (code) => isTerminated || listener(new Error(`it exited with status ${code}`)));
    },
    terminate(): void {
      isTerminated = true;
      void worker.terminate();
    },
  };
}
