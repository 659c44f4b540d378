import { type Diagnostic, isInFile, unplacedDiagnostic } from "../base/diagnostic";
import { fingerprint } from "../base/fingerprint";
import { attempt, Interrupted, type Limits, throwIfReached, withGrace, within } from "../base/limits";
import type { SourceFile } from "../base/span";
import { type CheckResult, unsearched, type Verification } from "../engines/result";
import type { Net } from "../ir/net";
import {
  buildReport,
  EMPTY_REPORT,
  mergeReports,
  type Report,
  type ReportOptions,
  unreadReport,
} from "../report/report";
import type { TrailSetup } from "../trace/trail/format";
import { limitsOf, type VerifyOptions as SearchOptions } from "../verify/options";
import { verifyModel } from "../verify/verify";
import { withAdvice } from "./advice";
import type { Host } from "./host";
import { type ModelSource, pathOf } from "./model-source";
import { optionFaults, type VerifyOptions } from "./options";
import { searchOptionsOf } from "./search-options";
import { loadSubject, type Subject, type SubjectOptions } from "./subject";
import { TrailDirectory } from "./trail-directory";

export interface SourcedReport {
  readonly report: Report;
  /** The files that its traces point into. */
  readonly sources: readonly SourceFile[];
}

/** What the command needs to know before the whole report is there. */
export interface Observer {
  /** Receives the parts of the report in order: for each model what loading it gave, and then its verdicts. */
  onPart?(part: Report): void;
}

/** What the models of one call share. */
interface Call {
  readonly host: Host;
  readonly options: VerifyOptions;
  readonly search: SearchOptions;
  readonly trails: TrailDirectory | undefined;
  readonly reportingLimits: Limits;
}

/** A net's run can have a million firings, and describing one takes time for every place. Trails keep all. */
function firingsShown({ initial }: Net): number {
  return Math.max(100, Math.min(5000, Math.floor(2_000_000 / initial.length)));
}

export async function verify(
  host: Host,
  models: ModelSource | readonly ModelSource[],
  options?: VerifyOptions,
): Promise<Report> {
  const { report } = await verifyWithSources(host, [models].flat(), options);
  host.reclaimMemory?.();
  return report;
}

export async function verifyWithSources(
  host: Host,
  models: readonly ModelSource[],
  options: SubjectOptions & Observer = {},
): Promise<SourcedReport> {
  const errors = optionFaults(options).map((message) => unplacedDiagnostic("", message));
  if (errors.length > 0) {
    options.onPart?.({ ...EMPTY_REPORT, errors });
    return { report: { ...EMPTY_REPORT, errors }, sources: [] };
  }

  const parts: Report[] = [];
  const add = (source: ModelSource, found: Report): void => {
    const placed = (item: Diagnostic): Diagnostic => (isInFile(item) ? item : { ...item, model: pathOf(source) });
    const part = { ...found, errors: found.errors.map(placed), warnings: found.warnings.map(placed) };
    parts.push(part);
    options.onPart?.(part);
  };
  const search = searchOptionsOf(host, options);
  const limits = limitsOf(search);
  // A small model is read even when time is up, so that its checks are listed and its errors found.
  const loadingLimits = withGrace(limits);
  const reportingLimits = withGrace(limits);
  const { trailDirectory } = options;
  const trails =
    trailDirectory === undefined
      ? undefined
      : new TrailDirectory(host, trailDirectory, trailSetupOf(options), reportingLimits);
  const call = { host, options, search, trails, reportingLimits };
  const subjects: Subject[] = [];
  let isSkipping = false;
  for (const source of models) {
    const subject = attempt(loadingLimits, () => {
      throwIfReached(loadingLimits);
      return loadSubject(host, source, options);
    });
    if (subject instanceof Interrupted) {
      add(source, unreadReport(pathOf(source), askedChecks(options), subject.reason));
      continue;
    }
    add(source, { ...EMPTY_REPORT, warnings: subject.warnings, errors: "errors" in subject ? subject.errors : [] });
    if (subject.kind === "refused") continue;
    subjects.push(subject);
    const report: Report = isSkipping ? skipped(subject) : await searched(subject, call);
    isSkipping ||= options.failFast === true && report.results.some(({ verdict }) => verdict === "violated");
    add(source, report);
  }
  const shard = options.shard && { ...options.shard, question: await questionOf(subjects, options) };
  return { report: { ...mergeReports(parts), shard }, sources: subjects.flatMap(({ model }) => model.files) };
}

async function searched({ model, checks, refinement }: Subject, call: Call): Promise<Report> {
  const { host, options, search, reportingLimits } = call;
  const trails = call.trails?.writerFor(model);
  const { onProgress, onViolation } = options;
  const maxSteps = model.net ? Math.min(options.maxSteps ?? Infinity, firingsShown(model.net)) : options.maxSteps;
  const room = (): number => Math.min(search.maxBytes ?? Infinity, host.heapRoom?.() ?? Infinity);
  const reporting: ReportOptions = { maxSteps, room, deadline: search.deadline, known: new Map() };
  const describe = (verification: Verification, paths?: ReportOptions["trails"]): Report =>
    within(reportingLimits, () => buildReport(model, verification, { ...reporting, trails: paths }));
  const decide = model.net ? (await import("../nets/verify")).verifyNet : verifyModel;
  const found = await decide(model, {
    ...{ ...search, checks, refinement },
    onProgress: onProgress && ((progress) => onProgress({ ...progress, model: model.files[0].path })),
    onViolation(result) {
      onViolation?.(describe({ results: [result], warnings: [] }).results[0]);
      trails?.save(result);
    },
  });
  const { counterexamples = 1 } = options;
  const results: CheckResult[] = [];
  for (const result of found.results.map((given) => withAdvice(given, options))) {
    const more = counterexamples > 1 && (await import("../verify/counterexamples"));
    results.push(
      ...(more ? await more.counterexamplesOf(model, result, counterexamples, { ...search, refinement }) : [result]),
    );
  }
  const isProved = ({ check, verdict }: CheckResult): boolean => verdict.kind === "holds" && /^(ltl|ctl):/.test(check);
  const vacuity =
    !model.net && found.results.some(isProved)
      ? await (await import("../verify/vacuity")).vacuityWarnings(model, found, search)
      : [];
  for (const result of results) trails?.save(result);
  const { paths, errors = [], warnings = [] } = (await trails?.finish()) ?? {};
  return { ...describe({ ...found, results, warnings: [...found.warnings, ...vacuity, ...warnings] }, paths), errors };
}

function skipped({ model, checks }: Subject): Report {
  return buildReport(model, { results: checks.map((check) => unsearched(check, "skipped")), warnings: [] });
}

/** The checks that can be named without reading the model. */
export function askedChecks({ checks = [], ltl = [], ctl = [], refines }: VerifyOptions): string[] {
  const asked = [
    ...checks,
    ...ltl.map((_, index) => `ltl:formula-${index + 1}`),
    ...ctl.map((_, index) => `ctl:formula-${index + 1}`),
    ...(refines ? ["refinement"] : []),
  ];
  return asked.length > 0 ? [...new Set(asked)] : ["assertions", "deadlock"];
}

function trailSetupOf(options: VerifyOptions): TrailSetup {
  const { defines = [], includeDirectories = [], ltl = [], ctl = [], fairness = "none" } = options;
  const { refines: { file, text } = {}, map = [], hide = [] } = options;
  // A specification that was given as text cannot be read again.
  const refines = file !== undefined && text === undefined ? { file, map, hide } : undefined;
  const formulas = options.formulas?.text === undefined ? options.formulas?.file : undefined;
  return { defines, includeDirectories, ltl, ctl, fairness, refines, formulas };
}

/** A fingerprint of all that a verdict depends on, as opposed to how it is searched for. */
function questionOf(subjects: readonly Subject[], options: VerifyOptions): Promise<string> {
  const { defines = [], ltl = [], ctl = [], map = [], hide = [], fairness = "none" } = options;
  const files = subjects.flatMap(({ model, refinement }) => [
    ...model.files,
    ...(refinement?.specification.files ?? []),
  ]);
  const steps = subjects.flatMap(({ model }) => model.fairSteps ?? []);
  return fingerprint([files.map(({ text }) => text), defines, ltl, ctl, map, hide, fairness, ...steps]);
}
