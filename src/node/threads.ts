import type { SearchThread } from "../machine/search";

/** Importing it would slow every start. */
export function workerThreads(): typeof import("node:worker_threads") {
  return require("node:worker_threads");
}

/** Starts a worker thread on `entry`, which is a bundle of thread-main. */
export function startThread(entry: string | URL): SearchThread {
  const worker = new (workerThreads().Worker)(entry);
  // A search that is dropped without being closed must not keep the process alive.
  worker.unref();
  let mayExit = false;
  return {
    post: (message) => worker.postMessage(message),
    onDeath(listener): void {
      worker.on("error", (error: NodeJS.ErrnoException) => {
        mayExit = true;
        // A thread that the system refused to start has taken no work, so the search can do without it.
        if (error.code !== "ERR_WORKER_INIT_FAILED") listener(error);
      });
      worker.on("exit", (code) => mayExit || listener(new Error(`it exited with status ${code}`)));
    },
    terminate(): void {
      mayExit = true;
      void worker.terminate();
    },
  };
}
