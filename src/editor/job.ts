/** A verification in a worker of its own, which a page or an editor can always stop. */

import { isRefusal } from "../base/limits";
import type { Library } from "../library/library";
import type { Progress, VerifyOptions } from "../library/options";
import { type Report, type Result, unreadReport } from "../report/report";
import { BRIEF_STEPS } from "../trace/abridge";

export interface JobRequest {
  readonly path: string;
  /** The model and all that it includes, as the editor has them. */
  readonly files: ReadonlyMap<string, string | undefined>;
  readonly options: Pick<VerifyOptions, "defines" | "includeDirectories" | "fairness" | "maxMemory" | "maxTime">;
  readonly checks: readonly string[];
}

export type JobOrder = { readonly kind: "verify"; readonly request: JobRequest } | { readonly kind: "stop" };

export type JobNews =
  | { readonly kind: "progress"; readonly progress: Progress }
  | { readonly kind: "violation"; readonly result: Result }
  | { readonly kind: "report"; readonly report: Report }
  | { readonly kind: "death"; readonly isOutOfMemory: boolean; readonly message: string };

export interface JobWorker {
  post(order: JobOrder): void;
  /** The platform's own word of a worker's end comes as a "death" too. */
  listen(listener: (news: JobNews) => void): void;
  /** `isReusable` says that it is idle and holds little memory. Any other must be ended. */
  release(isReusable: boolean): void;
}

/** The library answers a signal within a second. A worker that takes longer is ended. */
const STOP_MILLISECONDS = 1500;

/** Ending a worker is the one sure way to get back the memory of a search larger than this. */
const REUSABLE_BYTES = 32 * 2 ** 20;

/** The worker's side. */
export function jobServer(verify: Library["verify"], tell: (news: JobNews) => void): (order: JobOrder) => void {
  let controller = new AbortController();
  return (order) => {
    if (order.kind === "stop") return controller.abort();
    controller = new AbortController();
    const { path, files, options, checks } = order.request;
    verify(
      { file: path },
      {
        ...{ ...options, checks, maxSteps: BRIEF_STEPS, signal: controller.signal },
        readFile: (file) => files.get(file),
        onProgress: (progress) => tell({ kind: "progress", progress }),
        onViolation: (result) => tell({ kind: "violation", result }),
      },
    ).then(
      (report) => tell({ kind: "report", report }),
      (error) => tell({ kind: "death", isOutOfMemory: isRefusal(error), message: `${error}` }),
    );
  };
}

/** The caller's side. */
export class Job {
  /** It always comes. If the worker dies, the checks that were open are inconclusive. */
  readonly report: Promise<Report>;
  /** Those that are known before the end. */
  readonly violations = new Map<string, Result>();
  progress: Progress | undefined;
  private finish: (report: Report) => void = () => {};
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly worker: JobWorker,
    readonly request: JobRequest,
    onChange: () => void,
  ) {
    let isReusable = false;
    this.report = new Promise<Report>((resolve) => {
      this.finish = resolve;
    }).finally(() => {
      clearTimeout(this.timer);
      worker.release(isReusable);
    });
    worker.listen((news) => {
      if (news.kind === "report") {
        isReusable = news.report.results.every(
          ({ verdict, bytes }) => verdict !== "inconclusive" && bytes < REUSABLE_BYTES,
        );
        return this.finish(news.report);
      }
      if (news.kind === "death") return this.abandon(news.isOutOfMemory ? "memory-limit" : "thread-died", news.message);
      if (news.kind === "progress") this.progress = news.progress;
      else this.violations.set(news.result.check, news.result);
      onChange();
    });
    worker.post({ kind: "verify", request });
  }

  /** Lets the search say how far it got. */
  stop(): void {
    this.worker.post({ kind: "stop" });
    this.timer ??= setTimeout(() => this.abandon("cancelled"), STOP_MILLISECONDS);
  }

  /** Ends it at once. */
  abandon(reason: "cancelled" | "memory-limit" | "thread-died", note?: string): void {
    const report = unreadReport(this.request.path, this.request.checks, "cancelled");
    const results = report.results.map(
      (result): Result =>
        this.violations.get(result.check) ?? { ...result, verdict: "inconclusive", reason, notes: note ? [note] : [] },
    );
    this.finish({ ...report, results });
  }
}
