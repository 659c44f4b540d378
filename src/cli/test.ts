import type { Command } from "commander";
import { distinct, unplacedDiagnostic } from "../base/diagnostic";
import { findModels, MODEL_EXTENSIONS } from "../node/find-models";
import { noteInputs } from "../node/text-file";
import { type Case, caseOfError } from "../report/ci/cases";
import { jsonPieces } from "../report/json";
import { EMPTY_REPORT, mergeReports, type Report } from "../report/report";
import { addLimitOptions, type LimitFlags } from "./check-options";
import { ExitStatus } from "./exit-status";
import { type JudgedRun, judge } from "./expect/judge";
import { performAll } from "./expect/pool";
import { runLine, summaryLines } from "./expect/summary";
import { interruptible } from "./interrupt";
import {
  addExamples,
  addReportOptions,
  addSourceOptions,
  type ReportFlags,
  type SourceFlags,
  stepsNeeded,
} from "./options";
import { showReport, terminalOf, write } from "./output";
import { refusesOutputs } from "./output-plan";
import { publish } from "./report-files";
import { runsOf } from "./test-plan";

interface TestFlags extends SourceFlags, LimitFlags, ReportFlags {
  readonly watch?: boolean;
}

export function addTestCommand(program: Command): void {
  const command = program
    .command("test")
    .description("compare verdicts with the expectations written in the models")
    .argument("<path...>", `models, and folders to search for ${MODEL_EXTENSIONS.join(", ")} files`)
    .option("--watch", "run again whenever a model changes");
  addReportOptions(addLimitOptions(addSourceOptions(command))).action(async (paths: string[], flags: TestFlags) => {
    if (await refusesOutputs(flags, findModels(paths))) return;
    await (flags.watch ? interruptible((signal) => watch(paths, flags, signal)) : test(paths, flags, interruptible));
  });
  addExamples(command, "whorl test models", "whorl test models --junit results.xml --max-time 60").addHelpText(
    "after",
    `
Each such comment in a model is one run. The checks after => must be violated, and all others must hold:
  // whorl-test: => ltl:secrecy
  // whorl-test: -D FIX --fair weak`,
  );
}

async function watch(paths: readonly string[], flags: TestFlags, signal: AbortSignal): Promise<void> {
  const onIdle = (): void => void process.stderr.write("\nWatching for changes. Ctrl-C stops.\n\n");
  const { watchModels } = await import("../node/watch");
  await watchModels(paths, signal, () => test(paths, flags, (work) => work(signal)), onIdle);
}

/** Returns the files that the outcome depends on. */
async function test(paths: readonly string[], flags: TestFlags, withSignal: typeof interruptible): Promise<string[]> {
  const started = performance.now();
  const terminal = terminalOf(process.stdout);
  const { workers, maxMemory, maxTime } = flags;
  const judged: JudgedRun[] = [];
  const runs = findModels(paths).flatMap((model) => runsOf(model, flags));
  await withSignal((signal) =>
    performAll(runs, { workers, maxMemory, maxTime, maxSteps: stepsNeeded(flags) }, signal, (run, outcome) => {
      judged.push(judge(run, outcome));
      noteInputs(outcome.inputs ?? []);
      if (!flags.json) void write(process.stdout, [runLine(judged[judged.length - 1], terminal)], "\n");
    }),
  );

  const emptyPaths = paths
    .filter((path) => findModels([path]).length === 0)
    .map((path) => unplacedDiagnostic(path, `no model found (${MODEL_EXTENSIONS.join(", ")})`));
  const merged = mergeReports([...judged.map(({ report }) => report), { ...EMPTY_REPORT, errors: emptyPaths }]);
  // What one run never reaches, another with other macros may.
  const report: Report = { ...merged, warnings: distinct(merged.warnings), unreached: [] };
  const cases = [...judged.flatMap((run) => run.cases), ...emptyPaths.map(caseOfError)];
  const sources = new Map(judged.flatMap((run) => run.sources).map((file) => [file.path, file]));
  const unwritten = await publish(report, [...sources.values()], flags, cases, judged);
  const errors = [...report.errors, ...unwritten];

  process.exitCode = judged.some(({ isBug }) => isBug)
    ? ExitStatus.Bug
    : errors.length > 0
      ? ExitStatus.BadInput
      : statusOf(cases);
  if (flags.json) await write(process.stdout, jsonPieces({ ...report, errors, runs: judged.map(runRecord) }));
  else {
    await showReport({ ...EMPTY_REPORT, warnings: report.warnings, errors: [...emptyPaths, ...unwritten] }, "none");
    const seconds = (performance.now() - started) / 1000;
    if (judged.length > 0) await write(process.stdout, summaryLines(judged, seconds, flags.trace, terminal), "\n");
  }
  return [...sources.keys(), ...report.errors.flatMap((error) => [error, ...error.notes]).map(({ file }) => file)];
}

function statusOf(cases: readonly Case[]): number {
  const failed = cases.filter(({ status }) => status !== "passed");
  if (failed.length === 0) return ExitStatus.Holds;
  return failed.every(({ status }) => status === "inconclusive") ? ExitStatus.Inconclusive : ExitStatus.Violated;
}

function runRecord({ run, passed, cases }: JudgedRun): object {
  const checks = cases.map(({ name, status }) => ({ check: name, status }));
  return { model: run.model, line: run.comment.line, options: run.optionText, expected: run.violated, passed, checks };
}
