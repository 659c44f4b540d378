import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { type JobWorker, jobServer } from "../editor/job";
import type { Library } from "../library/library";
import { bundlePath } from "../node/resources";
import { errorCode } from "../node/text-file";

export function startJobThread(): JobWorker {
  // Standard output is the protocol's alone.
  const worker = new Worker(bundlePath("lsp"), { stdout: true });
  return {
    post: (order) => worker.postMessage(order),
    listen(listener) {
      worker.on("message", listener);
      worker.on("error", (error) => {
        const isOutOfMemory = errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY";
        listener({ kind: "death", isOutOfMemory, message: error.message });
      });
    },
    release: () => void worker.terminate(),
  };
}

/** The server's bundle is also the body of that thread. The engines come from the library's, and are not copied. */
export function serveJobIfInThread(): void {
  if (isMainThread) return;
  const { verify }: Library = require(bundlePath("index"));
  parentPort?.on(
    "message",
    jobServer(verify, (news) => parentPort?.postMessage(news)),
  );
}
