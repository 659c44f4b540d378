import { createStepper } from "../../compile/stepper/stepper";
import type { Stepper, StepState, Walker } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { buildTrace, buildTraceFrom } from "../build";
import { isFailure, isValidEnd } from "../choices";
import { printedText } from "../printf";
import type { Trace } from "../trace";
import { Random } from "./random";
import { type Bookmark, emptyLeg, LEG_STEPS, type Leg, noteChoice, Walk } from "./walk";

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

/** One random run. It yields what the model prints, as it goes. Formulas and claims play no part. */
export function* simulate(model: Model, options: SimulationOptions): Generator<string, Simulation> {
  const { seed, steps, maxTraceSteps = Infinity } = options;
  const subject = { model: model.files[0].path, seed };
  const stepper = createStepper(model);
  const start = stepper.initial();
  if (isFailure(start)) return { ...subject, end: "failure", trace: buildTrace(model, { choices: [] }) };

  const walk = new Walk(stepper, new Random(seed));
  const notePrinted = (walker: Walker): string | undefined =>
    walker.kind === "print" && !walker.hasFailed
      ? printedText(model, walker.actor.transition.action, walker.values)
      : undefined;
  // The walk keeps no history. The steps to be shown are taken a second time, from a recent bookmark.
  const bookmarks: Bookmark[] = [];
  let last: Leg<string> = emptyLeg(start);
  do {
    bookmarks.push({ state: last.state, index: last.index });
    while (bookmarks.length > 1 && last.index - bookmarks[1].index >= maxTraceSteps) bookmarks.shift();
    last = walk.leg(last, Math.min(steps, last.index + LEG_STEPS), notePrinted);
    if (last.notes.length > 0) yield last.notes.join("");
  } while (last.index < steps && !last.hasEnded);

  const firstShown = last.index <= maxTraceSteps ? 0 : last.index - Math.max(1, Math.floor(maxTraceSteps / 4));
  const bookmark = bookmarks.findLast((mark) => mark.index <= firstShown) ?? bookmarks[0];
  const { state, index } = walk.leg(bookmark, firstShown, () => undefined);
  const choices = walk.leg({ state, index }, last.index, noteChoice).notes;
  const end = endOf(stepper, last.state, last.hasFailed);
  const traceOptions = { check: violatedCheck(end), maxSteps: maxTraceSteps };
  return { ...subject, end, trace: buildTraceFrom(model, { stepper, start, state, index }, { choices }, traceOptions) };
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
