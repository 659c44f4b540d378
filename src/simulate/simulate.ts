import type { Model } from "../ir/model";
import { choiceOf } from "../stepper/choice";
import { createStepper } from "../stepper/stepper";
import type { Choice, Stepper, StepState } from "../stepper/types";
import { buildTrace, buildTraceFrom } from "../trace/build";
import { isFailure, isValidEnd } from "../trace/choices";
import type { Trace } from "../trace/trace";
import { Random } from "./random";
import { type Bookmark, Walk } from "./walk";

export interface SimulationOptions {
  readonly seed: number;
  /** The run is cut off after this many steps. */
  readonly steps: number;
  /** The trace of a longer run has only its last steps. */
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

/** Output is handed over, and a bookmark left, after this many steps. */
const LEG_STEPS = 4096;

/** One random run. It yields what the model prints, as it goes. Formulas and claims play no part. */
export function* simulate(model: Model, options: SimulationOptions): Generator<string, Simulation> {
  const { seed, steps, maxTraceSteps = Infinity } = options;
  const subject = { model: model.files[0].path, seed };
  const stepper = createStepper(model);
  const start = stepper.initial();
  if (isFailure(start)) return { ...subject, end: "failure", trace: buildTrace(model, { choices: [] }) };

  const random = new Random(seed);
  const walk = new Walk(model, stepper, random, { state: start, index: 0 });
  // The walk keeps no history. The steps to be shown are taken a second time, from a recent bookmark.
  const bookmarks: Bookmark[] = [];
  do {
    bookmarks.push(walk.bookmark());
    while (bookmarks.length > 1 && walk.index - bookmarks[1].index >= maxTraceSteps) bookmarks.shift();
    const output = walk.advance(Math.min(steps, walk.index + LEG_STEPS));
    if (output !== "") yield output;
  } while (walk.index < steps && !walk.hasEnded);

  const firstShown = walk.index <= maxTraceSteps ? 0 : walk.index - Math.max(1, Math.floor(maxTraceSteps / 4));
  const again = new Walk(
    model,
    stepper,
    random,
    bookmarks.findLast(({ index }) => index <= firstShown) ?? bookmarks[0],
  );
  again.advance(firstShown);
  const from = again.bookmark();
  const choices: Choice[] = [];
  again.advance(walk.index, (move) => choices.push(choiceOf(move)));
  const end = endOf(stepper, walk.bookmark().state, walk.hasFailed);
  const traceOptions = { check: violatedCheck(end), maxSteps: maxTraceSteps };
  return { ...subject, end, trace: buildTraceFrom(model, { stepper, start, ...from }, { choices }, traceOptions) };
}

export function endOf(stepper: Stepper, state: StepState, hasFailed: boolean): SimulationEnd {
  if (hasFailed) return "failure";
  if (stepper.offers(state).count > 0) return "cut-off";
  return isValidEnd(stepper.snapshot(state)) ? "finished" : "deadlock";
}

export function violatedCheck(end: SimulationEnd): "assertions" | "deadlock" | undefined {
  if (end === "failure") return "assertions";
  return end === "deadlock" ? end : undefined;
}
