import { createStepper } from "../codegen/stepper";
import type { Run } from "../codegen/stepper-types";
import type { Atom, Model } from "../ir/model";
import { findMove, isFailure } from "./choices";
import { Ending } from "./ending";
import { Explainer, plainExplanation } from "./explain";
import { Recorder } from "./recorder";
import type { Trace, TraceStep } from "./trace";

export interface TraceOptions {
  /** The check that the run violates, which the explanation then speaks of. */
  readonly check?: string;
  /** A longer run keeps only about this many steps: its start, its end and the start of its cycle. */
  readonly maxSteps?: number;
}

export function atomsOf(model: Model, check: string | undefined): readonly Atom[] {
  const property = model.properties.find((candidate) => candidate.check === check);
  return property && "atoms" in property ? property.atoms : [];
}

/** Executes a run again, with every variable's true value, and describes it. */
export function buildTrace(model: Model, run: Run, { check, maxSteps = Infinity }: TraceOptions = {}): Trace {
  const atoms = atomsOf(model, check);
  const stepper = createStepper(model, { probes: atoms.map(({ expression }) => expression) });
  const start = stepper.initial();
  const { length } = run.choices;
  const cycleStart = run.cycleStart ?? null;
  if (isFailure(start)) {
    const explanation = plainExplanation(`An initial value cannot be computed: ${start.message}.`);
    return { length, cycleStart, explanation, processes: [], initial: [], steps: [], messages: [] };
  }

  const recorder = new Recorder(model, stepper, atoms, start);
  const ending = new Ending(stepper, start);
  const steps: TraceStep[] = [];
  const landmarks = [0, cycleStart ?? 0, length];
  const isKept = (index: number): boolean =>
    length <= maxSteps || landmarks.some((landmark) => Math.abs(index - landmark) <= Math.ceil(maxSteps / 4));
  run.choices.forEach((choice, index) => {
    const offered = stepper.moves(ending.state);
    const move = findMove(offered.moves, choice);
    if (!move) throw new Error(`Step ${index + 1} of the run for ${check} cannot be executed`);
    const inCycle = cycleStart !== null && index >= cycleStart;
    ending.see(offered, inCycle);
    ending.take(move, inCycle);
    if (isKept(index)) steps.push(recorder.record(move));
    else recorder.skip(move);
  });
  ending.see(stepper.moves(ending.state), cycleStart !== null);

  const explanation = new Explainer(model, stepper, recorder.names, run, ending).explain(check);
  const { initial, messages } = recorder;
  return { length, cycleStart, explanation, processes: recorder.processes(), initial, steps, messages };
}
