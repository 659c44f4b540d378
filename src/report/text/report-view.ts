import { counted } from "../../base/grouped";
import type { Trace } from "../../trace/trace";
import { checksIn, type Report, type Result, traceOf, type Unreached } from "../report";
import { remarks } from "../words";
import { diagnosticLines } from "./diagnostics";
import { padded, paint, printable, type Style, shortened, type Terminal, widest } from "./terminal";
import { paragraph, type TraceView, traceLines } from "./trace-view";

const LOOKS: Readonly<Record<Result["verdict"], { readonly sign: string; readonly style: Style }>> = {
  holds: { sign: "✓", style: "green" },
  violated: { sign: "✗", style: "red" },
  inconclusive: { sign: "?", style: "yellow" },
};
const MAX_UNREACHED = 10;
/** A smaller explicit search has hardly had a rival, so its engine goes without saying. */
const CONTESTED_STATES = 1_000_000;

/** The errors and warnings, which belong on standard error. */
export function problemLines({ errors, warnings }: Report, terminal: Terminal): string[] {
  return [
    ...warnings.flatMap((warning) => diagnosticLines(warning, "warning", terminal)),
    ...errors.flatMap((error) => diagnosticLines(error, "error", terminal)),
  ];
}

/** For each model its counterexamples, and then its verdicts, which so stay on the screen. It leaves out the `shown`. */
export function* reportLines(
  report: Report,
  view: TraceView,
  terminal: Terminal,
  shown?: ReadonlySet<Trace | undefined>,
): Generator<string> {
  for (const [place, model] of [...new Set(report.results.map((result) => result.model))].entries()) {
    const results = report.results.filter((result) => result.model === model);
    if (place > 0) yield "";
    for (const result of results) if (!shown?.has(traceOf(result))) yield* evidenceLines(result, view, terminal);
    yield paint(terminal, "bold", printable(model));
    yield* verdictLines(checksIn(results), terminal);
    yield* unreachedLines(
      report.unreached.filter((statement) => statement.model === model),
      terminal,
    );
  }
}

/** A result's counterexample or witness under its heading, followed by an empty line. Nothing if it has none. */
export function* evidenceLines(result: Result, view: TraceView, terminal: Terminal): Generator<string> {
  const trace = traceOf(result);
  if (!trace) return;
  const { sign, style } = LOOKS[result.verdict];
  const { at } = trace.explanation;
  const which = result.counterexample ? ` (counterexample ${result.counterexample})` : "";
  const heading = `${sign} ${printable(result.check)} ${result.verdict === "violated" ? "is violated" : "holds"}`;
  const place = at ? `  ${paint(terminal, "dim", printable(`${at.file}:${at.line}`))}` : "";
  yield paint(terminal, style, heading + which) + place;
  yield* traceLines(trace, view, terminal);
  if (which && result.verdict === "violated" && result.trail) yield printable(`  saved as ${result.trail}`);
  yield "";
}

function* verdictLines(results: readonly Result[], terminal: Terminal): Generator<string> {
  const checkWidth = widest(results.map(({ check }) => check));
  const verdictWidth = widest(results.map(({ verdict }) => verdict));
  const states = results.map((result) => counted(result.states, "state"));
  const namesEngines = results.some(
    ({ engine = "explicit", states }) => engine !== "explicit" || states >= CONTESTED_STATES,
  );
  const said = new Set<string>();
  for (const [place, result] of results.entries()) {
    const { sign, style } = LOOKS[result.verdict];
    const verdict = paint(terminal, style, padded(result.verdict, verdictWidth));
    const time = `  ${result.seconds.toFixed(2)} s`;
    const searched = `  ${states[place].padStart(widest(states))}${time}`;
    const engine = namesEngines && result.engine ? `  ${result.engine}` : "";
    const figures = paint(
      terminal,
      "dim",
      (result.states > 0 ? searched : result.engine === "smt" ? time : "") + engine,
    );
    yield `  ${paint(terminal, style, sign)} ${padded(printable(result.check), checkWidth)}  ${verdict}${figures}`.trimEnd();
    for (const remark of remarks(result)) {
      if (!said.has(remark) || !result.notes.includes(remark)) yield* paragraph(remark, terminal, "plain", "      ");
      said.add(remark);
    }
  }
}

function* unreachedLines(unreached: readonly Unreached[], terminal: Terminal): Generator<string> {
  if (unreached.length === 0) return;
  yield `  ${counted(unreached.length, "statement")} that no run reaches:`;
  for (const { file, line, process, text } of unreached.slice(0, MAX_UNREACHED)) {
    yield paint(terminal, "dim", shortened(printable(`    ${file}:${line}  ${process}  ${text}`), terminal.columns));
  }
  if (unreached.length > MAX_UNREACHED) yield `    and ${unreached.length - MAX_UNREACHED} more, which --json lists`;
}
