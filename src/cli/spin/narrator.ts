import { statementPosition } from "../../base/span";
import type { Actor, Move, Snapshot, Stepper, StepState, Walker } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { printedText } from "../../trace/printf";
import { failureText } from "./errors";
import type { Display } from "./spin-options";
import {
  channelName,
  finalStateLines,
  globalLines,
  localLines,
  messageText,
  processName,
  processPlace,
} from "./state-lines";

export function joined(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** A step that shows even in a terse account: it prints, starts a process, or counts twice. */
type Event = Pick<Walker, "actor" | "partner" | "values">;

export function noteEvent({ kind, actor, partner, values }: Walker): Event | undefined {
  return kind === "print" || kind === "run" || partner ? { actor, partner, values } : undefined;
}

/** Tells a run move by move, as SPIN's simulator does. */
export class Narrator {
  /** A rendezvous counts twice, once for each side. */
  steps = 0;
  private created: number;
  private columns = 0;

  constructor(
    private readonly model: Model,
    private readonly stepper: Stepper,
    private readonly display: Display,
    private state: StepState,
  ) {
    this.created = model.initialProcesses.length;
  }

  opening(): string {
    const { processes } = this.stepper.snapshot(this.state);
    return this.display.columns ? joined(processes.map(({ type }, pid) => `proc ${pid} = ${processName(type)}`)) : "";
  }

  /** Only what the model prints is shown. */
  get isTerse(): boolean {
    return !this.display.statements && !this.showsState;
  }

  /** Tells many steps at once, tersely. None of them fails, and they lead to the state. */
  skim(count: number, events: readonly Event[], state: StepState): string {
    this.state = state;
    this.steps += count;
    let text = "";
    for (const { actor, partner, values } of events) {
      if (partner) this.steps++;
      else text += this.happen(actor, values);
    }
    return text;
  }

  tell(move: Move): string {
    const before = this.state;
    const isSkipped = this.steps < (this.display.skip ?? 0);
    this.state = move.next ?? before;
    let text = (move.next ? this.happen(move, move.values) : "") + this.failure(move);
    for (const actor of move.partner ? [move, move.partner] : [move]) {
      this.steps++;
      if (!isSkipped) text += joined(this.details(actor, move, before));
    }
    return text;
  }

  /** The last state is left out if every process has gone. */
  closing(): string {
    const { columns, locals = false, noFinalState } = this.display;
    if (noFinalState) return "";
    const state = this.stepper.snapshot(this.state);
    return joined([
      ...(columns ? ["-------------", "final state:", "-------------"] : []),
      ...(state.processes.length > 0 ? finalStateLines(this.model, state, this.steps, locals) : []),
      `${this.created} ${this.created === 1 ? "process" : "processes"} created`,
    ]);
  }

  private get showsState(): boolean {
    const { globals, locals, sends, receives, columns } = this.display;
    return Boolean(globals || locals || sends || receives || columns);
  }

  /** Counts a process that the statement starts, and gives what it prints. */
  private happen({ pid, transition: { action } }: Actor, values: readonly number[]): string {
    if (action.kind === "run") this.created++;
    const text = this.display.noPrintf ? undefined : printedText(this.model, action, values);
    if (!text) return "";
    return this.display.noIndent ? text : " ".repeat(4 * pid + 6) + text;
  }

  private failure({ failure, transition }: Move): string {
    if (!failure) return "";
    const { file, line } = statementPosition(transition.span);
    return joined([
      `spin: ${file}:${line}, Error: ${failureText(failure)}`,
      ...(failure.kind === "assertion" ? [`spin: text of failed assertion: ${transition.text}`] : []),
    ]);
  }

  private details(actor: Actor, move: Move, earlier: StepState): string[] {
    const { statements, globals, locals } = this.display;
    if (!this.showsState && move.transition.action.kind !== "run") {
      return statements ? [this.statement(actor)] : [];
    }
    const [before, after] = [this.stepper.snapshot(earlier), this.stepper.snapshot(this.state)];
    const isLast = actor === (move.partner ?? move);
    return [
      ...(move.next ? [...this.creation(move, after), ...this.message(actor, move, before)] : []),
      ...(statements ? [this.statement(actor)] : []),
      ...(globals && isLast ? globalLines(this.model, after, before) : []),
      ...(locals ? localLines(this.model, actor.pid, after, before) : []),
    ];
  }

  private statement({ pid, type, transition }: Actor): string {
    const { action, span, id, text } = transition;
    if (action.kind === "exit") return `${String(this.steps).padStart(3)}: proc ${pid} terminates`;
    return `${processPlace(this.steps, pid, type, span)} (state ${id + 1})\t[${text}]`;
  }

  private creation({ transition }: Move, { processes }: Snapshot): string[] {
    if (transition.action.kind !== "run") return [];
    const pid = processes.length - 1;
    const { name } = processes[pid].type;
    if (this.display.columns) return [`proc ${pid} = ${name}`];
    return this.display.statements ? [`Starting ${name} with pid ${pid}`] : [];
  }

  private message({ pid, type, transition }: Actor, move: Move, state: Snapshot): string[] {
    const { kind } = transition.action;
    if (kind !== "send" && kind !== "receive") return [];
    const channel = state.channels[move.channel - 1];
    const [name, text] = [channelName(channel), messageText(this.model, channel, move.values)];
    if (this.display.columns) {
      const event = `${name}${kind === "send" ? "!" : "?"}${text}`;
      return [...this.columnHeading(state), `${String(move.channel).padStart(3)}   ${".   ".repeat(pid)}${event}`];
    }
    const place = processPlace(this.steps, pid, type, transition.span);
    const queue = `queue ${move.channel} (${name})`;
    if (kind === "receive") return this.display.receives ? [`${place} Recv ${text}\t<- ${queue}`] : [];
    return this.display.sends ? [`${place} ${move.partner ? "Sent" : "Send"} ${text}\t-> ${queue}`] : [];
  }

  private columnHeading({ processes }: Snapshot): string[] {
    if (processes.length <= this.columns) return [];
    this.columns = processes.length;
    return [`q\\p${processes.map((_, pid) => String(pid).padStart(4)).join("")}`];
  }
}
