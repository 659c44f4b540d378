import type { JobNews, JobOrder, JobWorker } from "../../editor/job";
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

/** Runs one verification after another. A new worker loads its script at once, while the user reads. */
export class Verifier implements JobWorker {
  private worker = new Worker(SCRIPT);

  post(order: JobOrder): void {
    this.worker.postMessage(order);
  }

  listen(listener: (news: JobNews) => void): void {
    this.worker.onmessage = ({ data }) => listener(data);
    this.worker.onerror = ({ message }) =>
      listener({ kind: "death", isOutOfMemory: /out of memory/i.test(message), message });
  }

  release(isReusable: boolean): void {
    if (isReusable) return;
    this.worker.terminate();
    this.worker = new Worker(SCRIPT);
  }
}
