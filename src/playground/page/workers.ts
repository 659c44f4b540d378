import type { JobWorker } from "../../editor/job";
import type { Services } from "../services";
import type { Answer, Call } from "../worker";
import { DATA } from "./data";

/** A worker from a blob falls under the page's policy, and so cannot reach the network either. */
const SCRIPT = URL.createObjectURL(new Blob([DATA.worker], { type: "text/javascript" }));

/** A worker that answers questions about a model. */
export class Remote {
  private readonly worker = new Worker(SCRIPT);
  private readonly waiting: ((answer: Answer) => void)[] = [];

  constructor() {
    this.worker.addEventListener("message", ({ data }) => this.waiting.shift()?.(data));
  }

  call<Method extends keyof Services>(
    method: Method,
    ...parameters: Parameters<Services[Method]>
  ): Promise<ReturnType<Services[Method]>> {
    return new Promise((resolve, reject) => {
      this.waiting.push((answer) =>
        "error" in answer ? reject(new Error(answer.error)) : resolve(answer.result as ReturnType<Services[Method]>),
      );
      this.worker.postMessage({ kind: "call", method, parameters } satisfies Call);
    });
  }

  /** Calls that are under way get no answer. */
  terminate(): void {
    this.worker.terminate();
  }
}

export function startJobWorker(): JobWorker {
  const worker = new Worker(SCRIPT);
  return {
    post: (order) => worker.postMessage(order),
    listen(listener) {
      worker.addEventListener("message", ({ data }) => listener(data));
      worker.addEventListener("error", ({ message }) =>
        listener({ kind: "death", isOutOfMemory: /out of memory/i.test(message), message }),
      );
    },
    terminate: () => worker.terminate(),
  };
}
