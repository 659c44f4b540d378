import type { Model } from "../ir/model";
import { statementPosition } from "../source/span";
import type { Actor, Move, Snapshot, Stepper, StepState } from "../stepper/types";
import { printedText } from "../trace/printf";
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

  tell(move: Move): string {
    const before = this.state;
    const isSkipped = this.steps < (this.display.skip ?? 0);
    this.state = move.next ?? before;
    if (move.transition.action.kind === "run" && move.next) this.created++;
    let text = this.printed(move) + this.failure(move);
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

  private printed({ pid, transition, values, next }: Move): string {
    const text = next && !this.display.noPrintf ? printedText(this.model, transition.action, values) : undefined;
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
    const { statements, globals, locals, sends, receives, columns } = this.display;
    if (!(globals || locals || sends || receives || columns) && move.transition.action.kind !== "run") {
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
