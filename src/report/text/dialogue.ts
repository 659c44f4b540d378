import { statementPosition } from "../../base/span";
import type { Actor, Move, Snapshot } from "../../compile/stepper/types";
import { statementOf } from "../../trace/names";
import { printedText } from "../../trace/printf";
import type { Session } from "../../trace/simulate/session";
import { changeText } from "../events";
import { assignments } from "../words";
import { simulationLines } from "./simulation-view";
import { paint, printable, printableOutput, type Terminal, widthOf, wrapped } from "./terminal";
import { paragraph, STEPS_NEEDED, type TraceView, traceLines } from "./trace-view";

const HELP =
  "Type a move's number, or: Enter for a random move, r N for N of them, u [N] to undo, s for the state, t for the run so far, q to quit.";

/** The text of an interactive simulation. */
export class Dialogue {
  constructor(
    private readonly session: Session,
    private readonly view: TraceView,
    private readonly terminal: Terminal,
  ) {}

  help(): string[] {
    return paragraph(HELP, this.terminal, "plain", "");
  }

  /** The moves to choose from, or why there are none. */
  *question(): Generator<string> {
    const moves = this.session.moves();
    if (moves.length === 0) {
      yield* simulationLines(this.session.simulation(0), "none", this.terminal);
      yield "Type u to undo, or q to quit.";
      return;
    }
    const state = this.session.stepper.snapshot(this.session.state);
    yield paint(this.terminal, "bold", `Step ${this.session.length + 1}:`);
    for (const [place, move] of moves.entries()) {
      const number = `${String(place + 1).padStart(4)}) `;
      const lines = wrapped(this.describe(move, state), this.terminal.columns - number.length);
      yield* lines.map((line, at) => (at === 0 ? number : " ".repeat(number.length)) + line);
    }
  }

  *answer(line: string): Generator<string> {
    const [understood, command, digits] = /^([rust]?) *(\d{0,9})$/.exec(line) ?? [];
    const count = Number(digits || 1);
    if (understood === undefined) yield* this.help();
    else if (command === "u") this.session.undo(count);
    else if (command === "s") yield* this.state();
    else if (command === "t") yield* this.run();
    else if (command === "r" || digits === "") yield* this.wander(count);
    else yield* this.choose(count);
  }

  private *choose(number: number): Generator<string> {
    const move = this.session.moves()[number - 1];
    if (move) yield* this.take(move);
    else yield `There is no move ${number}.`;
  }

  private *wander(steps: number): Generator<string> {
    for (let taken = 0; taken < steps; taken++) {
      const move = this.session.randomMove();
      if (!move) return;
      yield* this.take(move);
    }
  }

  private *take(move: Move): Generator<string> {
    const described = this.describe(move, this.session.stepper.snapshot(this.session.state));
    const changes = printable(changeText(this.session.take(move)));
    const took = `took ${described}`;
    const effect = changes && `[${changes}]`;
    if (effect && widthOf(`  ${took}  ${effect}`) <= this.terminal.columns) {
      yield `  ${took}  ${paint(this.terminal, "cyan", effect)}`;
    } else {
      yield* paragraph(took, this.terminal);
      if (effect) yield* paragraph(effect, this.terminal, "cyan", "    ");
    }
    const output = move.next && printedText(this.session.model, move.transition.action, move.values);
    if (output) yield printableOutput(output.replace(/\n$/, ""));
  }

  private describe(move: Move, state: Snapshot): string {
    const part = (actor: Actor): string => {
      const { process, pid, line, text } = statementOf(actor);
      return `${process}[${pid}] line ${line}: ${text}`;
    };
    const message =
      move.channel > 0 && move.next ? `  (${this.session.names.message(move.channel, move.values, state)})` : "";
    return printable(`${part(move)}${message}${move.partner ? `  to ${part(move.partner)}` : ""}`);
  }

  private *state(): Generator<string> {
    const values = this.session.values();
    const of = (owner: number | undefined): string => assignments(values.filter(({ pid }) => pid === owner));
    if (of(undefined) !== "") yield* paragraph(of(undefined), this.terminal);
    for (const [pid, { type, location }] of this.session.stepper.snapshot(this.session.state).processes.entries()) {
      const { line } = statementPosition(type.locations[location].span);
      yield* paragraph(`${type.name}[${pid}] at line ${line}${of(pid) && `: ${of(pid)}`}`, this.terminal);
    }
  }

  private run(): Iterable<string> {
    const view = this.view === "none" ? "chart" : this.view;
    return traceLines(this.session.simulation(STEPS_NEEDED[view]).trace, view, this.terminal);
  }
}
