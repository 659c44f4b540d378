import { createStepper } from "../codegen/stepper";
import type { Move, Moves, Run, Stepper, StepState } from "../codegen/stepper-types";
import type { Atom, Model } from "../ir/model";
import type { Account, Watched } from "../verify/options";
import { findMove, isFailure } from "./choices";
import { Ending } from "./ending";
import { Explainer, plainExplanation } from "./explain";
import { Recorder } from "./recorder";
import type { Trace, TraceStep } from "./trace";

export interface TraceOptions {
  /** The check that the run violates, which the explanation then speaks of. */
  readonly check?: string;
  /** A longer run keeps at most this many steps: from its start, its end and the start of its cycle. */
  readonly maxSteps?: number;
  readonly account?: Account;
}

export function atomsOf(model: Model, check: string | undefined): readonly Atom[] {
  const property = model.properties.find((candidate) => candidate.check === check);
  return property && "atoms" in property ? property.atoms : [];
}

/** Executes a run again, with every variable's true value, and describes it. */
export function buildTrace(model: Model, run: Run, { check, maxSteps = Infinity, account }: TraceOptions = {}): Trace {
  const atoms = account?.watched ?? atomsOf(model, check);
  const stepper = createStepper(model, { probes: atoms.map(({ expression }) => expression) });
  const start = stepper.initial();
  if (isFailure(start)) {
    const explanation = plainExplanation(`An initial value cannot be computed: ${start.message}.`);
    return { length: 0, cycleStart: null, explanation, processes: [], initial: [], steps: [], messages: [] };
  }
  const builder = new TraceBuilder(model, stepper, start, { atoms, maxSteps, cycleStart: run.cycleStart });
  for (const [index, choice] of run.choices.entries()) {
    const offered = stepper.moves(builder.state);
    const move = findMove(offered.moves, choice);
    if (!move) throw new Error(`Step ${index + 1} of the run for ${check} cannot be executed`);
    builder.add(offered, move);
  }
  return builder.finish(check, account);
}

interface BuilderSettings {
  /** The stepper's probes. */
  readonly atoms: readonly Watched[];
  readonly maxSteps: number;
  readonly cycleStart?: number;
}

/** Takes a run move by move, without knowing its length. */
export class TraceBuilder {
  private readonly recorder: Recorder;
  private readonly ending: Ending;
  private readonly steps: TraceStep[] = [];
  /** A ring of the latest moves, held back until it is known whether they are near the end. */
  private readonly held: Move[] = [];
  private readonly ringSize: number;
  /** How many steps are kept at the start, and on each side of the start of the cycle. */
  private readonly share: number;
  private length = 0;

  constructor(
    private readonly model: Model,
    private readonly stepper: Stepper,
    start: StepState,
    private readonly settings: BuilderSettings,
  ) {
    this.recorder = new Recorder(model, stepper, settings.atoms, start);
    this.ending = new Ending(stepper, start);
    this.share = Math.floor(settings.maxSteps / 4);
    this.ringSize = Number.isFinite(this.share) ? Math.max(1, this.share) : 1;
  }

  get state(): StepState {
    return this.ending.state;
  }

  /** `offered` are the moves of the current state. */
  add(offered: Moves, move: Move): void {
    const inCycle = this.length >= (this.settings.cycleStart ?? Infinity);
    this.ending.see(offered, inCycle);
    this.ending.take(move, inCycle);
    const slot = this.length % this.ringSize;
    if (this.length >= this.ringSize) this.release(this.length - this.ringSize, this.held[slot]);
    this.held[slot] = move;
    this.length++;
  }

  finish(check: string | undefined, account?: Account): Trace {
    const { model, stepper, recorder, ending, length, steps } = this;
    const cycleStart = this.settings.cycleStart ?? null;
    for (let index = length - this.held.length; index < length; index++) {
      steps.push(recorder.record(this.held[index % this.ringSize]));
    }
    ending.see(stepper.moves(ending.state), cycleStart !== null);
    const explanation = new Explainer(model, stepper, recorder.names, cycleStart !== null, ending).explain(
      check,
      account,
    );
    const { initial, messages } = recorder;
    return { length, cycleStart, explanation, processes: recorder.processes(), initial, steps, messages };
  }

  private release(index: number, move: Move): void {
    const { share } = this;
    // A cycle that starts early, or none at all, leaves its share to the start.
    const fromCycle = index - Math.max(this.settings.cycleStart ?? 0, 2 * share);
    if (index < share || (fromCycle >= -share && fromCycle < share)) this.steps.push(this.recorder.record(move));
    else this.recorder.skip(move);
  }
}
