import { entry } from "../../base/memo";
import type { Command, CommandOf, Procedure, SourceStep, UpdateOf } from "../../system/command";
import { Interpreter } from "../../system/interpreter";
import type { Fault } from "../../system/term";
import type { Failure, StepState } from "./types";

/** One statement, or one rendezvous, in the system's own terms. */
export interface Statement {
  readonly actor: SourceStep | undefined;
  readonly partner: SourceStep | undefined;
  readonly channel: number;
  readonly values: readonly number[];
  readonly failure: Failure | undefined;
}

export interface Outcome extends Statement {
  /** Undefined after a run-time error. */
  readonly next: StepState | undefined;
}

const NO_VALUES: readonly number[] = [];
/** In place of the number of the move to make. */
const [EVERY, NONE] = [-1, -2];

/** Runs a command up to the end of its first statement. Its fields describe the latest move that it has made. */
export class StatementInterpreter extends Interpreter implements Statement {
  actor: SourceStep | undefined;
  partner: SourceStep | undefined;
  channel = 0;
  values = NO_VALUES;
  failure: Failure | undefined;
  /** See `StepState`. */
  control = 0;
  private readonly procedures: Procedure[] = [];
  private readonly numbers = new Map<Procedure, number>();
  private outcomes: Outcome[] = [];
  private wanted = EVERY;
  private count = 0;
  private isTaken = false;

  /** What the process that has control can do. */
  continuation(control: number): Command {
    return this.procedures[control - 1].body();
  }

  load({ words }: StepState): void {
    this.reset();
    this.isTaken = false;
    this.state.load(words);
  }

  current(): StepState {
    return { words: this.state.copy(true), control: this.control };
  }

  /** Every move, leaving the state as it was. */
  list(command: Command): Outcome[] {
    this.outcomes = [];
    this.follow(command, EVERY);
    return this.outcomes;
  }

  countMoves(command: Command): number {
    this.follow(command, NONE);
    return this.count;
  }

  /** Makes one of the moves, in place. */
  make(command: Command, index: number): void {
    this.follow(command, index);
    this.isCommitted = false;
  }

  private follow(command: Command, wanted: number): void {
    this.wanted = wanted;
    this.count = 0;
    this.clearMove();
    this.run(command);
  }

  private clearMove(): void {
    this.channel = 0;
    this.values = NO_VALUES;
    this.failure = undefined;
  }

  /** Counts a move. */
  private isWanted(): boolean {
    return this.count++ === this.wanted || this.wanted === EVERY;
  }

  protected override enter(command: CommandOf<"step" | "turn">): boolean {
    if (command.kind === "turn") return this.run(command.next);
    const { actor, partner } = this;
    if (!command.joins) this.actor = command.source;
    this.partner = command.joins ? command.source : undefined;
    const isExecutable = this.run(command.next);
    if (!this.isCommitted) {
      this.actor = actor;
      this.partner = partner;
    }
    return isExecutable;
  }

  protected override take(command: CommandOf<"take">): void {
    if (!this.isWanted()) return;
    this.isTaken = true;
    this.perform(command);
    this.isTaken = false;
  }

  protected end(): void {
    this.arrive(0);
  }

  protected resume({ procedure }: CommandOf<"resume" | "merge">): void {
    this.arrive(entry(this.numbers, procedure, () => this.procedures.push(procedure)));
  }

  protected fault({ kind, describe }: Fault, value: number): void {
    if (!this.isTaken && !this.isWanted()) return;
    this.failure = { kind, message: describe(value) };
    if (kind === "run-time error") this.arrive(0);
  }

  /** A value that cannot be shown has failed the statement already. */
  protected override note(update: UpdateOf<"mark" | "show">): void {
    if (update.kind === "mark") return;
    this.channel = update.channel;
    this.values = update.values.map((value) => this.observe(value) ?? 0);
  }

  private arrive(control: number): void {
    this.control = control;
    if (this.wanted !== EVERY) {
      this.isCommitted = true;
      return;
    }
    const { actor, partner, channel, values, failure } = this;
    const next = failure?.kind === "run-time error" ? undefined : this.current();
    this.outcomes.push({ actor, partner, channel, values, failure, next });
    this.clearMove();
  }
}
