import { createStepper } from "../codegen/stepper";
import type { Move, Stepper, StepState } from "../codegen/stepper-types";
import type { Model } from "../ir/model";
import { buildTrace, TraceBuilder } from "../trace/build";
import { isFailure, isValidEnd } from "../trace/choices";
import { printedText } from "../trace/printf";
import type { Trace } from "../trace/trace";
import { Random } from "./random";

export interface SimulationOptions {
  readonly seed: number;
  /** The run is cut off after this many steps. */
  readonly steps: number;
  /** See `TraceOptions.maxSteps`. */
  readonly maxTraceSteps?: number;
}

/** "finished": every process is at a valid end. "cut-off": the run could have gone on. */
export type SimulationEnd = "finished" | "cut-off" | "failure" | "deadlock";

export interface Simulation {
  readonly model: string;
  readonly seed: number;
  readonly end: SimulationEnd;
  readonly trace: Trace;
}

/** One random run. It yields what the model prints, as it goes. Formulas and claims play no part. */
export function* simulate(model: Model, options: SimulationOptions): Generator<string, Simulation> {
  const { seed, steps, maxTraceSteps = Infinity } = options;
  const subject = { model: model.files[0].path, seed };
  const stepper = createStepper(model, {});
  const start = stepper.initial();
  if (isFailure(start)) return { ...subject, end: "failure", trace: buildTrace(model, { choices: [] }) };

  const random = new Random(seed);
  const builder = new TraceBuilder(model, stepper, start, { atoms: [], maxSteps: maxTraceSteps });
  let last: Move | undefined;
  for (let count = 0; count < steps && !last?.failure; count++) {
    const offered = stepper.moves(builder.state);
    if (offered.moves.length === 0) break;
    last = random.pick(offered.moves);
    builder.add(offered, last);
    const text = printedText(model, last);
    if (text !== undefined) yield text;
  }
  const end = endOf(stepper, builder.state, last);
  return { ...subject, end, trace: builder.finish(violatedCheck(end)) };
}

export function endOf(stepper: Stepper, state: StepState, last: Move | undefined): SimulationEnd {
  if (last?.failure) return "failure";
  if (stepper.moves(state).moves.length > 0) return "cut-off";
  return isValidEnd(stepper.snapshot(state)) ? "finished" : "deadlock";
}

export function violatedCheck(end: SimulationEnd): "assertions" | "deadlock" | undefined {
  if (end === "failure") return "assertions";
  return end === "deadlock" ? end : undefined;
}
