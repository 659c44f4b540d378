import { unplacedDiagnostic } from "../base/diagnostic";
import { fingerprint } from "../base/fingerprint";
import type { SourceFile } from "../base/span";
import type { InconclusiveReason, Verification } from "../engines/result";
import { unsearched } from "../engines/result";
import { heapRoom } from "../node/heap";
import { NODE_MEMORY } from "../node/memory";
import type { ModelSource } from "../node/model-file";
import { reclaimMemory } from "../node/reclaim";
import { bundlePath, coreCount, spareMemory } from "../node/resources";
import { startThread } from "../node/threads";
import { TrailDirectory } from "../node/trail-directory";
import { buildReport, EMPTY_REPORT, mergeReports, type Report } from "../report/report";
import type { VerifyOptions as SearchOptions } from "../verify/options";
import { verifyModel } from "../verify/verify";
import { withAdvice } from "./advice";
import { optionFaults, type VerifyOptions } from "./options";
import { loadSubject, type Subject } from "./subject";

export interface SourcedReport {
  readonly report: Report;
  /** The files that its traces point into. */
  readonly sources: readonly SourceFile[];
}

/** Gives each check of each model its verdict. Bad input comes back in `errors`, and is never thrown. */
export async function verify(models: ModelSource | readonly ModelSource[], options?: VerifyOptions): Promise<Report> {
  const { report } = await verifyWithSources([models].flat(), options);
  reclaimMemory();
  return report;
}

export async function verifyWithSources(
  models: readonly ModelSource[],
  options: VerifyOptions = {},
): Promise<SourcedReport> {
  const errors = optionFaults(options).map((message) => unplacedDiagnostic("", message));
  if (errors.length > 0) return { report: { ...EMPTY_REPORT, errors }, sources: [] };

  const search = searchOptionsOf(options);
  const trails = options.trailDirectory === undefined ? undefined : new TrailDirectory(options.trailDirectory);
  const { defines = [], includeDirectories = [], ltl = [], ctl = [], fairness = "none", maxSteps } = options;
  const { refines: { file, text } = {}, map = [], hide = [] } = options;
  // A specification that was given as text cannot be read again.
  const refines = file !== undefined && text === undefined ? { file, map, hide } : undefined;
  const setup = { defines, includeDirectories, ltl, ctl, fairness, refines };
  const reports: Report[] = [];
  const subjects: Subject[] = [];
  let isSkipping = false;
  for (const source of models) {
    const subject = loadSubject(source, options);
    reports.push({ ...EMPTY_REPORT, warnings: subject.warnings, errors: "errors" in subject ? subject.errors : [] });
    if (subject.kind === "refused") continue;
    subjects.push(subject);
    const excuse = isSkipping ? "skipped" : options.signal?.aborted ? "cancelled" : undefined;
    const verification: Verification = excuse ? skipped(subject, excuse) : await searched(subject, search, options);
    isSkipping ||= options.failFast === true && verification.results.some(({ verdict }) => verdict.kind === "violated");
    const saved = await trails?.save(subject.model, verification, setup);
    const room = (): number => Math.min(search.maxBytes ?? Infinity, heapRoom());
    const { deadline } = search;
    const report = buildReport(subject.model, verification, { maxSteps, trails: saved?.paths, room, deadline });
    reports.push({ ...report, errors: saved?.errors ?? [] });
  }
  const shard = options.shard && { ...options.shard, question: await questionOf(subjects, options) };
  return { report: { ...mergeReports(reports), shard }, sources: subjects.flatMap(({ model }) => model.files) };
}

/** The time limit runs from now. */
export function searchOptionsOf(options: VerifyOptions): SearchOptions {
  const { fairness, reduce, store, shard, failFast, signal, onCode } = options;
  const { workers = coreCount(), maxMemory = spareMemory(), maxTime = Infinity } = options;
  return {
    ...{ fairness, reduce, store, shard, failFast, signal, onCode, workers, reclaimMemory },
    maxBytes: maxMemory,
    memory: NODE_MEMORY,
    deadline: Date.now() + maxTime * 1000,
    startThread: () => startThread(bundlePath("search-thread")),
  };
}

async function searched(subject: Subject, search: SearchOptions, options: VerifyOptions): Promise<Verification> {
  const { model, checks, refinement } = subject;
  const verification = await verifyModel(model, {
    ...search,
    checks,
    refinement,
    onProgress: (progress) => options.onProgress?.({ ...progress, model: model.files[0].path }),
  });
  return { ...verification, results: verification.results.map((result) => withAdvice(result, options)) };
}

function skipped({ checks }: Subject, reason: InconclusiveReason): Verification {
  return { results: checks.map((check) => unsearched(check, reason)), warnings: [] };
}

/** A fingerprint of all that a verdict depends on, as opposed to how it is searched for. */
function questionOf(subjects: readonly Subject[], options: VerifyOptions): Promise<string> {
  const { defines = [], ltl = [], ctl = [], map = [], hide = [], fairness = "none" } = options;
  const files = subjects.flatMap(({ model, refinement }) => [
    ...model.files,
    ...(refinement?.specification.files ?? []),
  ]);
  return fingerprint([files.map(({ text }) => text), defines, ltl, ctl, map, hide, fairness]);
}
