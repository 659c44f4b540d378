import { type Command, DiagnosticSeverity, DiagnosticTag, type Location } from "vscode-languageserver";
import { distinct, type Diagnostic as Problem } from "../base/diagnostic";
import { counted } from "../base/grouped";
import { type Span, statementSpan } from "../base/span";
import type { Analysis } from "../editor/analysis";
import { Job } from "../editor/job";
import { StatementSpans } from "../editor/statements";
import type { Model } from "../ir/model";
import { spareMemory } from "../node/resources";
import { type Report, type Result, traceOf } from "../report/report";
import { REASONS, remarks } from "../report/words";
import { checkNames } from "../verify/checks";
import { locationOfStretch, type Mark, markAt, marksOf } from "./diagnostics";
import { startJobThread } from "./job-thread";
import { explanationOf, MOVES, type Move, Replay } from "./replay";
import type { Settings } from "./settings";
import type { Workspace } from "./workspace";

/** What the checks need of the editor. */
export interface Editor {
  readonly hasLenses: boolean;
  /** Lenses or marks have changed. */
  refresh(): void;
  /** Undefined once no run is being stepped through. */
  showStep(location: Location | undefined): void;
  showError(message: string): void;
}

export interface Lens extends Location {
  readonly command: Command;
}

/** What is known of one version of a model. An edit makes a new version, and so no verdict outlives its text. */
interface Findings {
  readonly results: Map<string, Result>;
  readonly spans: StatementSpans;
  warnings: readonly Problem[];
  deadText: readonly Span[];
}

export const COMMANDS = ["whorl.verify", "whorl.stop", "whorl.replay", "whorl.step"];

/** The user is working beside the search. */
const MEMORY_SHARE = 0.5;
const SIGNS: Readonly<Record<Result["verdict"], string>> = { holds: "✓", violated: "✗", inconclusive: "?" };
const SEVERITIES: Readonly<Record<Result["verdict"], DiagnosticSeverity>> = {
  holds: DiagnosticSeverity.Information,
  violated: DiagnosticSeverity.Error,
  inconclusive: DiagnosticSeverity.Warning,
};
const MOVE_TITLES: Readonly<Record<Move, string>> = {
  first: "⇤ First",
  previous: "← Previous",
  next: "Next →",
  last: "Last ⇥",
};

function verdictText(result: Result): string {
  if (result.verdict === "inconclusive") return `${result.check} is inconclusive: ${REASONS[result.reason]}`;
  if (result.verdict === "violated") return `${result.check} is violated`;
  return `${result.check} holds${result.states > 0 ? ` (${counted(result.states, "state")})` : ""}`;
}

/** What the verdicts depend on besides the text. */
function optionsText({ defines, fairness }: Settings): string {
  const options = [...defines.map((define) => `-D ${define}`), ...(fairness === "none" ? [] : [`--fair ${fairness}`])];
  return options.length > 0 ? ` (${options.join(" ")})` : "";
}

/** Runs checks, one job at a time, and shows what they find as lenses and marks. */
export class Checks {
  private readonly findings = new WeakMap<Analysis, Findings>();
  private running: { readonly model: Analysis; readonly job: Job } | undefined;
  private replay: Replay | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly editor: Editor,
  ) {}

  /** Ends all that concerns any other model, or an earlier version of one of these. */
  keepOnly(models: readonly Analysis[]): void {
    if (this.running && !models.includes(this.running.model)) this.running.job.abandon("cancelled");
    if (this.replay && !models.includes(this.replay.model)) this.showReplay(undefined);
  }

  replayOf(model: Analysis): Replay | undefined {
    return this.replay?.model === model ? this.replay : undefined;
  }

  execute(command: string, [first, second]: readonly unknown[]): void {
    const check = typeof second === "string" ? second : undefined;
    if (command === "whorl.stop") this.running?.job.stop();
    else if (command === "whorl.step") this.step(MOVES.find((move) => move === first));
    else if (typeof first !== "string") this.editor.showError(`${command} needs the address of a document.`);
    else if (command === "whorl.verify") this.verify(this.workspace.modelOf(first), check);
    else if (command === "whorl.replay") this.startReplay(this.workspace.modelOf(first), check);
  }

  lensesOf(model: Analysis): Lens[] {
    const { workspace } = this;
    const { loaded } = model;
    const uri = workspace.uriOf(model.path);
    const top = locationOfStretch(workspace, { file: model.path, line: 1, column: 1, length: 0 });
    const lens = (location: Location, title: string, command: string, ...parameters: string[]): Lens => ({
      ...location,
      command: { title, command, arguments: parameters },
    });
    const job = this.running?.model === model ? this.running.job : undefined;
    const progress = job?.progress ? `: ${counted(job.progress.states, "state")}` : "…";
    const stop = (location: Location): Lens => lens(location, `■ Stop (verifying${progress})`, "whorl.stop");
    const lenses = [job ? stop(top) : lens(top, `▶ Verify all${optionsText(workspace.settings)}`, "whorl.verify", uri)];
    if (loaded.kind === "refused") {
      // Lenses that came and went with each slip would make the text jump.
      const declared = model.names.occurrences.all().flatMap(({ declares }) => declares ?? []);
      const properties = declared.filter(
        ({ kind, name, span }) => kind === "property" && span.file.path && !/^(no)?trace$/.test(name),
      );
      return [
        ...lenses,
        ...properties.map(({ span }) => lens(workspace.locationOf(span), "▶ Verify", "whorl.verify", uri)),
      ];
    }
    for (const check of checkNames(loaded.model)) {
      const own = this.locationOf(loaded.model, check);
      const location = own ?? top;
      const isRunning = job?.request.checks.includes(check);
      const result = isRunning ? job?.violations.get(check) : this.findings.get(model)?.results.get(check);
      const title = result ? `${SIGNS[result.verdict]} ${verdictText(result)}` : `▶ Verify ${check}`;
      if (result || (own && !isRunning)) lenses.push(lens(location, title, "whorl.verify", uri, check));
      else if (own) lenses.push(stop(location));
      const steps = result && !isRunning ? (traceOf(result)?.steps.length ?? 0) : 0;
      const run = result?.verdict === "holds" ? "witness" : "counterexample";
      if (steps > 0)
        lenses.push(lens(location, `Step through the ${run}${own ? "" : ` of ${check}`}`, "whorl.replay", uri, check));
    }
    const replay = this.replayOf(model);
    if (replay) {
      const moves = MOVES.map((move) => lens(replay.location, MOVE_TITLES[move], "whorl.step", move));
      lenses.push(...moves, lens(replay.location, `Close (${replay.title})`, "whorl.step", "close"));
    }
    return lenses;
  }

  marksOf(model: Analysis): Mark[] {
    const { workspace } = this;
    const findings = this.findings.get(model);
    if (!findings || model.loaded.kind === "refused") return [];
    const loaded = model.loaded.model;
    const verdicts = [...findings.results.values()].flatMap((result) => {
      // Without lenses this is the only place for good news.
      if (result.verdict === "holds" && this.editor.hasLenses) return [];
      const trace = result.verdict === "violated" ? result.trace : undefined;
      const { at, waiting = [] } = trace?.explanation ?? {};
      const waiter = waiting.find(({ status }) => status === "blocked");
      const stretch = at ?? { ...(waiter ?? { file: model.path, line: 1 }), column: 1, length: 0 };
      const span = waiter && !at ? findings.spans.spanOf(waiter) : undefined;
      const place = span ? workspace.locationOf(span) : locationOfStretch(workspace, stretch);
      const lines = [verdictText(result), ...(trace ? [explanationOf(trace), ...remarks(result)] : result.notes)];
      const severity = SEVERITIES[result.verdict];
      return markAt(this.locationOf(loaded, result.check) ?? place, { severity, message: lines.join("\n") });
    });
    const dimmed = {
      severity: DiagnosticSeverity.Hint,
      tags: [DiagnosticTag.Unnecessary],
      message: "no run reaches this",
    };
    return [
      ...verdicts,
      ...findings.warnings.flatMap((warning) => marksOf(workspace, model, warning, DiagnosticSeverity.Warning)),
      ...findings.deadText.map((span) => markAt(workspace.locationOf(span), dimmed)),
      ...(this.replayOf(model)?.marks ?? []),
    ];
  }

  /** Only a property has a place of its own. */
  private locationOf({ properties }: Model, check: string): Location | undefined {
    const span = properties.find((property) => property.check === check)?.span;
    return span && this.workspace.locationOf(statementSpan(span));
  }

  private verify(model: Analysis, check: string | undefined): void {
    const { loaded, path, reads } = model;
    if (loaded.kind === "refused") {
      this.editor.showError(`The model cannot be verified yet: ${loaded.errors[0].message}.`);
      return;
    }
    const { defines, includeDirectories } = model.options;
    const { fairness } = this.workspace.settings;
    const options = { defines, includeDirectories, fairness, maxMemory: MEMORY_SHARE * spareMemory() };
    const request = { path, files: reads, options, checks: check ? [check] : checkNames(loaded.model) };
    this.running?.job.abandon("cancelled");
    const job = new Job(startJobThread(), request, () => this.editor.refresh());
    this.running = { model, job };
    this.showReplay(undefined);
    void job.report.then((report) => {
      if (this.running?.job === job) this.running = undefined;
      this.record(model, loaded.model, report);
      this.editor.refresh();
    });
  }

  private record(model: Analysis, loaded: Model, { results, errors, warnings, unreached }: Report): void {
    for (const { message } of errors) this.editor.showError(message);
    const findings = this.findings.get(model) ?? {
      results: new Map(),
      spans: new StatementSpans(loaded),
      warnings: [],
      deadText: [],
    };
    this.findings.set(model, findings);
    for (const result of results) findings.results.set(result.check, result);
    findings.warnings = distinct([...findings.warnings, ...warnings]);
    if (unreached.length > 0) findings.deadText = findings.spans.deadText(unreached);
  }

  /** Without a check, the first run that there is. */
  private startReplay(model: Analysis, check: string | undefined): void {
    const findings = this.findings.get(model);
    for (const result of findings?.results.values() ?? []) {
      const trace = traceOf(result);
      if (!findings || !trace?.steps.length || result.check !== (check ?? result.check)) continue;
      this.showReplay(new Replay(this.workspace, model, findings.spans, result.check, trace));
      return;
    }
    this.editor.showError("There is no counterexample for this text. Verify it first.");
  }

  /** Anything but a move closes the run. */
  private step(move: Move | undefined): void {
    if (move) this.replay?.move(move);
    this.showReplay(move && this.replay);
  }

  private showReplay(replay: Replay | undefined): void {
    if (replay || this.replay) this.editor.showStep(replay?.location);
    this.replay = replay;
    this.editor.refresh();
  }
}
