import { DiagnosticSeverity, type InlayHint, type Location } from "vscode-languageserver";
import { grouped } from "../base/grouped";
import { lineText } from "../base/span";
import type { Analysis } from "../editor/analysis";
import type { Hover } from "../editor/hover";
import type { Occurrence } from "../editor/names/definitions";
import type { StatementSpans } from "../editor/statements";
import { changeText } from "../report/events";
import { printable, shortened } from "../report/text/terminal";
import { findings, labeller, stepText, waitSentences } from "../report/words";
import { stateAfter } from "../trace/state";
import type { Statement, Trace, TraceStep } from "../trace/trace";
import { locationOfStretch, type Mark, markAt } from "./diagnostics";
import type { Workspace } from "./workspace";

export const MOVES = ["first", "previous", "next", "last"] as const;
export type Move = (typeof MOVES)[number];

const MAX_VALUES = 32;
const MAX_HINT_COLUMNS = 120;

/** Why the run is shown, in the terminal's words. */
export function explanationOf(trace: Trace): string {
  return [trace.explanation.summary, ...findings(trace), ...waitSentences(trace)].filter(Boolean).join("\n");
}

/** A run that the user steps through in the source. It has at least one step. */
export class Replay {
  /** The index in `trace.steps` of the step just taken. */
  private at = 0;

  constructor(
    private readonly workspace: Workspace,
    readonly model: Analysis,
    private readonly spans: StatementSpans,
    private readonly check: string,
    private readonly trace: Trace,
  ) {}

  move(move: Move): void {
    const { steps, cycleStart } = this.trace;
    const last = steps.length - 1;
    const cycle = steps.findIndex(({ index }) => index === cycleStart);
    const next = this.at < last ? this.at + 1 : cycle < 0 ? last : cycle;
    this.at = { first: 0, previous: Math.max(0, this.at - 1), next, last }[move];
  }

  get location(): Location {
    return this.locationOf(this.step);
  }

  get title(): string {
    const { length, cycleStart } = this.trace;
    const cycle = this.step.index >= (cycleStart ?? length) ? ", in the cycle" : "";
    return `${this.check}, step ${grouped(this.step.index + 1)} of ${grouped(length)}${cycle}`;
  }

  get marks(): Mark[] {
    const { step, trace } = this;
    const labelOf = labeller(trace);
    const severity = DiagnosticSeverity.Information;
    const lines = [`${this.title}: ${labelOf(step)}: ${stepText(step)}`, this.effects];
    if (this.at === trace.steps.length - 1) lines.push(explanationOf(trace));
    const own = markAt(this.location, { severity, message: lines.filter(Boolean).join("\n") });
    if (!step.partner) return [own];
    return [own, markAt(this.locationOf(step.partner), { severity, message: `${labelOf(step.partner)} receives it` })];
  }

  /** At the end of the statement's line. */
  get hint(): InlayHint {
    const { file, line } = this.step;
    const text = `◀ ${labeller(this.trace)(this.step)}${this.effects && `: ${this.effects}`}`;
    const position = { line: line - 1, character: lineText(this.model.file(file), line).length };
    return { position, label: shortened(printable(text), MAX_HINT_COLUMNS), paddingLeft: true };
  }

  /** What the variable holds after this step, in each process that has it. */
  valuesOf({ meanings }: Occurrence): Hover["parts"] {
    const [{ name, kind, owner }] = meanings;
    if (kind !== "variable" && kind !== "channel" && kind !== "parameter") return [];
    const state = stateAfter(this.trace, this.at + 1);
    const owners = new Set([...meanings].map((meaning) => meaning.owner?.name));
    const lines = state.values().flatMap((value) => {
      if (value.kind === "atom" || /^\w*/.exec(value.name)?.[0] !== name) return [];
      const { pid } = value;
      const text = `${value.name} = ${value.value}`;
      if (pid === undefined) return owners.has(undefined) ? text : [];
      const process = state.processes.get(pid)?.process ?? "";
      const isMeant = owners.has(process) || (owner && owner.kind !== "proctype");
      return isMeant ? `${labeller(this.trace)({ pid, process })}: ${text}` : [];
    });
    if (lines.length > MAX_VALUES) lines.splice(MAX_VALUES, Infinity, "…");
    const heading = { kind: "prose", text: `After step ${grouped(this.step.index + 1)}` } as const;
    return lines.length > 0 ? [heading, { kind: "code", text: lines.join("\n") }] : [];
  }

  private get step(): TraceStep {
    return this.trace.steps[this.at];
  }

  private get effects(): string {
    const { index, changes, failure } = this.step;
    const sent = this.trace.messages.find(({ step }) => step === index);
    return [sent && `sends ${sent.text}`, changeText(changes), failure].filter(Boolean).join("; ");
  }

  private locationOf(statement: Statement): Location {
    const span = this.spans.spanOf(statement);
    if (span) return this.workspace.locationOf(span);
    const text = lineText(this.model.file(statement.file), statement.line);
    const stretch = { ...statement, column: text.search(/\S|$/) + 1, length: text.trim().length };
    return locationOfStretch(this.workspace, stretch);
  }
}
