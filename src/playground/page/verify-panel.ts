import { grouped } from "../../base/grouped";
import { Job, type JobRequest, type JobWorker } from "../../editor/job";
import { CheckList, firstEntry } from "../../report/html/page/check-list";
import { element, scroller } from "../../report/html/page/dom";
import { explanationOf } from "../../report/html/page/explanation";
import { type PageEntry, type PageGroup, reportPage } from "../../report/html/page-data";
import type { Report } from "../../report/report";
import type { Editor } from "./editor";
import { Panel } from "./panel";

const KEYS = "← → step · Home End · C cycle · E every step";
/** A quicker search shows its verdicts with nothing before them. */
const PROGRESS_AFTER_MILLISECONDS = 250;

/** A search with its progress, and then its verdicts as the HTML report has them. */
export class VerifyPanel extends Panel {
  readonly root = element("div", "panel");
  readonly job: Job;
  private readonly content = scroller("content", "The selected check");

  constructor(editor: Editor, worker: JobWorker, request: JobRequest) {
    super(editor);
    this.job = new Job(worker, request, () => {});
    const started = Date.now();
    const timer = setInterval(() => this.showProgress((Date.now() - started) / 1000), PROGRESS_AFTER_MILLISECONDS);
    void this.job.report.then((report) => {
      clearInterval(timer);
      if (this.root.isConnected) this.showReport(report);
    });
  }

  private showProgress(seconds: number): void {
    const { progress, violations, request } = this.job;
    const figure = (value: string, ...label: (string | Node)[]): HTMLElement =>
      element("div", "", element("strong", "", value), element("span", "faint", ...label));
    const used = element("meter", "");
    Object.assign(used, { max: request.options.maxMemory, value: progress?.bytes ?? 0, ariaLabel: "Memory in use" });
    const figures = [
      figure(grouped(progress?.states ?? 0), "states"),
      figure(grouped(progress?.depth ?? 0), "depth"),
      figure(`${grouped(Math.ceil((progress?.bytes ?? 0) / 2 ** 20))} MB`, "memory", used),
      figure(`${Math.floor(seconds)} s`, "time"),
    ];
    const found = [...violations.keys()].map((check) =>
      element("p", "failed", `✗ ${check} is violated. Stop to see how.`),
    );
    const heading = element("h2", "", `Checking ${(progress ?? request).checks.join(", ")}`);
    this.root.replaceChildren(element("section", "card", heading, element("div", "figures", ...figures), ...found));
  }

  private showReport(report: Report): void {
    const { groups } = reportPage(report, []);
    const select = (entry: PageEntry): void => {
      list.select(entry);
      this.showEntry(entry, groups.find(({ entries }) => entries.includes(entry)) ?? groups[0]);
    };
    const list = new CheckList(groups, select);
    list.root.className = "checks tabs";
    this.root.replaceChildren(list.root, this.content);
    const entries = groups.flatMap((group) => group.entries);
    const first = firstEntry(entries.filter(({ status }) => status !== "warning"));
    if (first) select(first);
  }

  private showEntry(entry: PageEntry, group: PageGroup): void {
    const { trace } = entry;
    const viewer = this.replaceViewer(trace?.limit && trace.steps.length === 0 ? undefined : trace);
    this.content.replaceChildren(
      explanationOf(entry, group),
      ...(viewer ? [viewer.root, element("p", "keys", KEYS)] : []),
    );
    viewer?.open();
  }
}
