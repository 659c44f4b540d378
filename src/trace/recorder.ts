import { grouped } from "../base/grouped";
import { checkpoint } from "../base/limits";
import type { Actor, Move, Snapshot, Stepper, StepState } from "../compile/stepper/types";
import type { Watched } from "../engines/result";
import type { Model, Transition } from "../ir/model";
import { changesBetween, NOTHING } from "./changes";
import { Inspector } from "./inspect";
import { type Draft, MessageLog } from "./messages";
import { Names, statementOf } from "./names";
import { printedText } from "./printf";
import { Slicer } from "./slice";
import type { Change, Gap, ProcessId, Statement, TraceMessage, TraceProcess, TraceStep } from "./trace";

const NO_CHANGES: readonly Change[] = [];
/** Comparing two large states can take a millisecond. */
const SNAPSHOT_WORK = 50;

/** Describes moves one after another. The stepper's probes must be the atoms. */
export class Recorder {
  readonly names: Names;
  readonly initial: readonly Change[];
  readonly slicer: Slicer | undefined;
  private readonly log: MessageLog;
  private readonly statements = new Map<Transition, Statement[]>();
  private readonly seen: Set<string>[] = [];
  private shown = NOTHING;
  private atomValues: readonly (number | undefined)[] = [];
  private count = 0;
  private skipped = 0;
  private skippedSends: number | null = 0;

  constructor(
    private readonly model: Model,
    private readonly stepper: Stepper,
    private readonly atoms: readonly Watched[],
    private state: StepState,
    isSliced: boolean,
  ) {
    this.names = new Names(model);
    this.slicer = isSliced ? new Slicer(model, this.names) : undefined;
    this.log = new MessageLog(this.names);
    this.initial = this.catchUp();
  }

  messages(): readonly TraceMessage[] {
    return this.log.messages();
  }

  record(move: Move): TraceStep {
    const skipped = this.skipped > 0 ? this.closeGap() : undefined;
    const index = this.count;
    const before = this.shown;
    if (move.next) this.names.sent.follow(move, this.shown.channels[move.channel - 1]?.declaration.fields ?? []);
    const receives = this.advance(move, this.shown);
    const { pid, process, file, line, text } = this.statement(move);
    const step: Draft<TraceStep> = { index, pid, process, file, line, text, changes: this.catchUp() };
    const { action } = move.transition;
    const output = move.next && printedText(this.model, action, move.values);
    if (action.kind === "assign" && action.target && move.next && step.changes.length === 0) {
      step.rewrites = new Inspector(this.model, this.names, this.shown, pid).read({
        kind: "read",
        reference: action.target,
      });
    }
    if (move.times) step.text = `${text} (${grouped(move.times)} times)`;
    if (move.partner) step.partner = this.statement(move.partner);
    if (output !== undefined) step.output = output;
    if (move.failure) step.failure = move.failure.message;
    if (action.kind === "exit") step.exit = true;
    if (action.kind === "run" && move.next) step.starts = this.alive().at(-1);
    if (receives !== undefined) step.receives = receives;
    if (skipped) step.skipped = skipped;
    this.slicer?.add(step, move, before);
    return step;
  }

  /** Passes a move without describing it, which is several times cheaper. */
  skip(move: Move): void {
    this.skipped++;
    if (move.transition.action.kind === "send" && this.skippedSends !== null) this.skippedSends++;
    this.advance(move, undefined);
  }

  /** Passes the first steps of a run without even seeing their moves. */
  jump(state: StepState, steps: number): void {
    this.state = state;
    this.count = steps;
    this.skipped = steps;
    this.skippedSends = null;
    const snapshot = this.stepper.snapshot(state);
    this.noteProcesses(snapshot);
    this.log.assumeSent(snapshot);
  }

  processes(): TraceProcess[] {
    const all = this.seen.flatMap((kinds, pid) => [...kinds].map((process): ProcessId => ({ pid, process })));
    return all.map(({ pid, process }) => {
      const isAlone = all.every((other) => other.process !== process || other.pid === pid);
      return { pid, process, label: isAlone ? process : `${process}[${pid}]` };
    });
  }

  private closeGap(): Gap {
    const gap = { steps: this.skipped, messages: this.skippedSends, changes: this.catchUp(), processes: this.alive() };
    this.skipped = 0;
    this.skippedSends = 0;
    return gap;
  }

  private alive(): ProcessId[] {
    return this.shown.processes.map(({ type }, pid) => ({ pid, process: type.name }));
  }

  /** Gives what `MessageLog.record` does. */
  private advance(move: Move, before: Snapshot | undefined): string | undefined {
    const received = this.log.record(move, this.count++, before);
    this.state = move.next ?? this.state;
    if (move.transition.action.kind === "exit" && move.type.locals.channels.length > 0) {
      this.log.keepChannels(this.stepper.snapshot(this.state).channels.length);
    }
    if (move.transition.action.kind === "run") this.noteProcesses(this.stepper.snapshot(this.state));
    return received;
  }

  /** What has changed since the last call. */
  private catchUp(): readonly Change[] {
    checkpoint(SNAPSHOT_WORK);
    const current = this.stepper.snapshot(this.state);
    if (this.shown === NOTHING) this.noteProcesses(current);
    const changes = changesBetween(this.shown, current, this.names);
    this.shown = current;
    const truths = this.stepper
      .probe(this.state)
      .map((value, index) => (this.atoms[index].valueNames ? value : value && 1));
    truths.forEach((truth, index) => {
      if (index < this.atomValues.length && truth === this.atomValues[index]) return;
      const { text, valueNames } = this.atoms[index];
      const kind = valueNames ? "variable" : "atom";
      if (changes.some((change) => change.kind === kind && change.name === text && change.pid === undefined)) return;
      changes.push({ kind, name: text, value: watchedText(this.atoms[index], truth) });
    });
    this.atomValues = truths;
    // The copy drops the spare room of an array that has grown, which adds up over millions of steps.
    return changes.length > 0 ? changes.slice() : NO_CHANGES;
  }

  private noteProcesses({ processes }: Snapshot): void {
    processes.forEach(({ type }, pid) => {
      this.seen[pid] = (this.seen[pid] ?? new Set()).add(type.name);
    });
  }

  private statement(actor: Actor): Statement {
    let byPid = this.statements.get(actor.transition);
    if (!byPid) {
      byPid = [];
      this.statements.set(actor.transition, byPid);
    }
    byPid[actor.pid] ??= statementOf(actor);
    return byPid[actor.pid];
  }
}

export function truthText(value: number | undefined): string {
  return value === undefined ? "a run-time error" : String(value !== 0);
}

export function watchedText({ valueNames }: Watched, value: number | undefined): string {
  return valueNames && value !== undefined ? (valueNames.get(value) ?? String(value)) : truthText(value);
}
