import type { Diagnostic } from "../../base/diagnostic";
import { counted } from "../../base/grouped";
import type { SourceFile } from "../../base/span";
import { resultName } from "../../engines/result";
import { abridge, BRIEF_STEPS } from "../../trace/abridge";
import { type RandomRunsResult, type Simulation, violatedCheck } from "../../trace/simulate/simulate";
import type { Trace } from "../../trace/trace";
import { type Case, caseOfResult } from "../ci/cases";
import { checksIn, type Report, type Result, traceOf, type Unreached } from "../report";
import { diagnosticLines } from "../text/diagnostics";
import { printable } from "../text/terminal";
import { randomRunsOutcome, remarks, simulationOutcome } from "../words";

/** A page keeps this many steps of each run: the `maxSteps` to build its traces with. */
export const PAGE_STEPS = BRIEF_STEPS;

/** How something stands against what was expected of it. A "remark", as on a simulation, is neither good nor bad. */
export type Status = "failed" | "inconclusive" | "passed" | "warning" | "remark";

/** All that the page's script is given. What passed and what failed is settled here, as for the terminal. */
export interface PageData {
  readonly title: string;
  readonly status: Status;
  readonly totals: string;
  /** The worst first. */
  readonly groups: readonly PageGroup[];
  readonly sources: readonly SourceFile[];
}

/** A model, or one of its runs in `whorl test`. */
export interface PageGroup {
  readonly title: string;
  readonly options: string;
  readonly status: Status;
  readonly entries: readonly PageEntry[];
}

/** A check, a simulation, or a list of errors, warnings or unreached statements. */
export interface PageEntry {
  /** Unique, and the same when the page is made again. */
  readonly id: string;
  readonly model: string;
  readonly name: string;
  readonly status: Status;
  /** A few words beside the name, where the status alone would mislead. */
  readonly tag: string;
  readonly headline: string;
  readonly figures: string;
  readonly remarks: readonly string[];
  readonly diagnostics: readonly string[];
  readonly trace?: Trace;
}

/** What the page needs of one run of `whorl test`. */
export interface TestedRun {
  readonly run: { readonly model: string; readonly optionText: string };
  readonly report: Report;
  readonly cases: readonly Case[];
  readonly passed: boolean;
}

type Entry = Omit<PageEntry, "id">;
type Group = Omit<PageGroup, "entries"> & { readonly entries: readonly Entry[] };

const WORST_FIRST: readonly Status[] = ["failed", "inconclusive", "passed", "warning", "remark"];
const PLAIN = { model: "", tag: "", figures: "", remarks: [], diagnostics: [] };
const TERMINAL = { columns: 110, color: false };

function worstOf(items: readonly { readonly status: Status }[]): Status {
  return WORST_FIRST.find((status) => items.some((item) => item.status === status)) ?? "remark";
}

function outcomeOf({ check, verdict }: Result, hasPassed: boolean): Pick<Entry, "status" | "tag" | "headline"> {
  if (verdict === "inconclusive") return { status: verdict, tag: "", headline: `${check} is inconclusive` };
  if (verdict === "holds") {
    return hasPassed
      ? { status: "passed", tag: "", headline: `${check} holds` }
      : { status: "failed", tag: "should be violated", headline: `${check} should be violated, but it holds` };
  }
  return hasPassed
    ? { status: "passed", tag: "violated as expected", headline: `${check} is violated, as expected` }
    : { status: "failed", tag: "", headline: `${check} is violated` };
}

function checkEntries(cases: readonly Case[]): Entry[] {
  return cases.flatMap(({ result, status }) => {
    if (!result) return [];
    const trace = traceOf(result);
    return {
      ...PLAIN,
      ...outcomeOf(result, status === "passed"),
      model: result.model,
      name: resultName(result),
      figures: result.states > 0 ? `${counted(result.states, "state")} in ${result.seconds.toFixed(2)} s` : "",
      remarks: remarks(result),
      trace: trace && abridge(trace, PAGE_STEPS),
    };
  });
}

function problemEntries(severity: "error" | "warning", problems: readonly Diagnostic[]): Entry[] {
  if (problems.length === 0) return [];
  const name = counted(problems.length, severity);
  const diagnostics = problems.map((problem) => diagnosticLines(problem, severity, TERMINAL).join("\n"));
  return [{ ...PLAIN, name, status: severity === "error" ? "failed" : severity, headline: name, diagnostics }];
}

function unreachedEntries(statements: readonly Unreached[]): Entry[] {
  if (statements.length === 0) return [];
  const headline = `${counted(statements.length, "statement")} that no run reaches`;
  const lines = statements.map(({ file, line, process, text }) => printable(`${file}:${line}  ${process}  ${text}`));
  return [{ ...PLAIN, name: "unreached", status: "remark", headline, diagnostics: [lines.join("\n")] }];
}

function groupOf(title: string, entries: readonly Entry[]): Group {
  return { title, options: "", status: worstOf(entries), entries };
}

/** A group for the errors in each file, and one for all warnings. */
function problemGroups(errors: readonly Diagnostic[], warnings: readonly Diagnostic[]): Group[] {
  const errorsIn = (file: string): Diagnostic[] => errors.filter((error) => error.file === file);
  const files = [...new Set(errors.map(({ file }) => file))];
  return [
    ...files.map((file) => groupOf(file || "Input", problemEntries("error", errorsIn(file)))),
    groupOf("Warnings", problemEntries("warning", warnings)),
  ];
}

function pageOf(title: string, totals: string, all: readonly Group[], sources: readonly SourceFile[]): PageData {
  const uses = new Map<string, number>();
  const idOf = (name: string): string => {
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use > 1 ? `${name} ${use}` : name;
  };
  const groups = all
    .filter(({ entries }) => entries.length > 0)
    .map((group) => ({
      ...group,
      entries: group.entries.map((entry) => ({
        ...entry,
        id: idOf(`${group.title} ${group.options} ${entry.name}`.replace("  ", " ")),
      })),
    }))
    .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const hasRuns = groups.some(({ entries }) => entries.some(({ trace }) => trace));
  return { title, status: worstOf(groups), totals, groups, sources: hasRuns ? sources : [] };
}

function titleOf(models: readonly string[]): string {
  const names = new Set(models);
  return names.size === 1 ? models[0] : counted(names.size, "model");
}

function tally(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .flatMap(([words, count]) => (count > 0 ? `${count} ${words}` : []))
    .join(", ");
}

function problemTotals(errors: readonly Diagnostic[], warnings: readonly Diagnostic[]): string {
  const total = (noun: string, { length }: readonly Diagnostic[]): string =>
    length > 0 ? `; ${counted(length, noun)}` : "";
  return total("error", errors) + total("warning", warnings);
}

export function reportPage({ results, errors, warnings, unreached }: Report, sources: readonly SourceFile[]): PageData {
  const models = [...new Set(results.map(({ model }) => model))];
  const groups = models.map((model) =>
    groupOf(model, [
      ...checkEntries(results.flatMap((result) => (result.model === model ? caseOfResult(result) : []))),
      ...unreachedEntries(unreached.filter((statement) => statement.model === model)),
    ]),
  );
  const count = (wanted: Result["verdict"]): number =>
    checksIn(results).filter(({ verdict }) => verdict === wanted).length;
  const verdicts = tally({
    violated: count("violated"),
    inconclusive: count("inconclusive"),
    [count("holds") === 1 ? "holds" : "hold"]: count("holds"),
  });
  const totals = `${counted(checksIn(results).length, "check")}${verdicts && `: ${verdicts}`}${problemTotals(errors, warnings)}`;
  const title = titleOf(models.length > 0 ? models : errors.flatMap(({ file }) => file || []));
  return pageOf(title, totals, [...problemGroups(errors, warnings), ...groups], sources);
}

/** `report` is that of the whole command, and can have errors that belong to no run. */
export function testPage(runs: readonly TestedRun[], report: Report, sources: readonly SourceFile[]): PageData {
  const groups = runs.map(({ run, report: { errors }, cases, passed }): Group => {
    const entries = [...problemEntries("error", errors), ...checkEntries(cases)];
    return { title: run.model, options: run.optionText, status: passed ? "passed" : "failed", entries };
  });
  const claimed = new Set(runs.flatMap((run) => run.report.errors));
  const strays = report.errors.filter((error) => !claimed.has(error));
  const passed = runs.filter((run) => run.passed).length;
  const failures = passed < runs.length ? `${runs.length - passed} failed, ` : "";
  const totals = `${counted(runs.length, "run")}: ${failures}${passed} passed${problemTotals(strays, report.warnings)}`;
  const title = `Tests of ${titleOf(runs.map(({ run }) => run.model))}`;
  return pageOf(title, totals, [...groups, ...problemGroups(strays, report.warnings)], sources);
}

export function simulationPage(simulation: Simulation | RandomRunsResult, sources: readonly SourceFile[]): PageData {
  const { model, seed } = simulation;
  const hasFailed = "runs" in simulation ? "trace" in simulation : violatedCheck(simulation.end);
  const entry: Entry = {
    ...PLAIN,
    model,
    name: "simulation",
    status: hasFailed ? "failed" : "remark",
    headline: "runs" in simulation ? randomRunsOutcome(simulation) : simulationOutcome(simulation),
    trace: "trace" in simulation ? abridge(simulation.trace, PAGE_STEPS) : undefined,
  };
  return pageOf(model, `Simulation with seed ${seed}`, [groupOf(model, [entry])], sources);
}
