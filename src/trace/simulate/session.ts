import { choiceOf } from "../../compile/stepper/choice";
import type { Move, Stepper, StepState } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { buildTrace } from "../build";
import { changesBetween, NOTHING } from "../changes";
import { Names } from "../names";
import type { Change } from "../trace";
import { Random } from "./random";
import { endOf, type Simulation, type SimulationEnd, violatedCheck } from "./simulate";

/** A run that the user steers, and can take back. */
export class Session {
  readonly names: Names;
  private readonly random: Random;
  private readonly history: Move[] = [];
  private draws = 0;

  constructor(
    readonly model: Model,
    readonly stepper: Stepper,
    private readonly start: StepState,
    private readonly seed: number,
  ) {
    this.names = new Names(model);
    this.random = new Random(seed);
  }

  get length(): number {
    return this.history.length;
  }

  get state(): StepState {
    return this.history.findLast(({ next }) => next)?.next ?? this.start;
  }

  private get hasFailed(): boolean {
    return this.history.at(-1)?.failure !== undefined;
  }

  /** None after a failure, which ends the run. */
  moves(): readonly Move[] {
    return this.hasFailed ? [] : this.stepper.moves(this.state).moves;
  }

  randomMove(): Move | undefined {
    const moves = this.moves();
    // Counting draws and not steps lets a random move come out differently after an undo.
    return moves.length === 0 ? undefined : this.random.pick(moves, this.draws++);
  }

  /** Gives what the move changed. */
  take(move: Move): Change[] {
    const before = this.stepper.snapshot(this.state);
    this.history.push(move);
    return changesBetween(before, this.stepper.snapshot(this.state), this.names);
  }

  undo(steps: number): void {
    this.history.length = Math.max(0, this.history.length - steps);
  }

  values(): Change[] {
    return changesBetween(NOTHING, this.stepper.snapshot(this.state), this.names);
  }

  end(): SimulationEnd {
    return endOf(this.stepper, this.state, this.hasFailed);
  }

  simulation(maxSteps: number): Simulation {
    const end = this.end();
    const trace = buildTrace(
      this.model,
      { choices: this.history.map(choiceOf) },
      { check: violatedCheck(end), maxSteps },
    );
    return { model: this.model.files[0].path, seed: this.seed, end, trace };
  }
}
