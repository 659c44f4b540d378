import { loadCode } from "../machine/runtime";
import type { System } from "../shape/system";
import type { Context, Continuation, GenerateOptions } from "./context";
import { generate } from "./generate";
import type { Actor, Failure, Move, Moves, StepState } from "./stepper-types";

interface EntryPoints {
  start(): void;
  moveAll(): number;
  moveClaim(): void;
  resume(control: number): number;
  probe(): (number | undefined)[];
}

/** The transitions generated to report each statement, for one shape. Any call may throw `Outgrown`. */
export class StepMachine {
  readonly context: Context;
  private readonly state: Int32Array;
  private readonly entryPoints: EntryPoints;
  private readonly actors: readonly Actor[];
  private reported: Move[] = [];
  private claimed: StepState[] = [];

  constructor(
    system: System,
    options: Omit<GenerateOptions, "mode">,
    private readonly generation = 0,
  ) {
    const { code, context } = generate(system, { ...options, mode: "step" });
    this.context = context;
    this.state = new Int32Array(code.workWords);
    this.actors = context.actors.items.map(({ process: { pid, type }, transition }) => ({ pid, type, transition }));
    this.entryPoints = loadCode(code, this.state, {
      report: this.report.bind(this),
      reportClaim: () => this.claimed.push(this.current(0)),
    });
  }

  initial(): StepState | Failure {
    this.reported = [];
    this.entryPoints.start();
    const [{ next, failure }] = this.reported;
    return failure ?? (next as StepState);
  }

  /** The moves of the process that has control, if any; none if it is blocked. */
  resume({ words, control }: StepState): Move[] {
    this.state.set(words);
    this.reported = [];
    if (control !== 0) this.entryPoints.resume(control);
    return this.reported;
  }

  moves(state: StepState): Moves {
    const moves = this.resume(state);
    const exclusive = moves.length > 0;
    if (!exclusive) this.entryPoints.moveAll();
    return { moves, exclusive };
  }

  claimSteps({ words }: StepState): StepState[] {
    this.state.set(words);
    this.claimed = [];
    this.entryPoints.moveClaim();
    return this.claimed;
  }

  probe({ words }: StepState): (number | undefined)[] {
    this.state.set(words);
    return this.entryPoints.probe();
  }

  /** The low bit of `control` says that `timeout` is still true. */
  continuationOf({ control }: StepState): Continuation | undefined {
    return this.context.continuations.at(control >> 1);
  }

  private current(control: number): StepState {
    return { words: this.state.slice(), control, generation: this.generation };
  }

  private report(
    control: number,
    actor: number,
    partner: number,
    channel: number,
    values: number[],
    site: number,
    value: number,
  ): void {
    const failure = site === 0 ? undefined : this.context.failures.at(site)(value);
    const next = failure?.kind === "run-time error" ? undefined : this.current(control);
    // The initial state is reported like a move, by nobody.
    const { pid, type, transition } = this.actors[actor - 1] ?? {};
    const receiver = partner === 0 ? undefined : this.actors[partner - 1];
    this.reported.push({ pid, type, transition, partner: receiver, values, channel, failure, next });
  }
}
