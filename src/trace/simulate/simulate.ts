import { Interrupted, type LimitReason } from "../../base/limits";
import { createStepper } from "../../compile/stepper/stepper";
import type { Stepper, StepState, Walker } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { BRIEF_STEPS } from "../abridge";
import { type Allowance, TraceBudget } from "../allowance";
import { buildTrace, buildTraceFrom } from "../build";
import { isFailure, isValidEnd } from "../choices";
import { printedText } from "../printf";
import type { Trace } from "../trace";
import { Random } from "./random";
import { type Bookmark, emptyLeg, LEG_STEPS, type Leg, noteChoice, Walk } from "./walk";

export interface SimulationOptions extends Allowance {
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

/** What came of many random runs. `steps` are those of the runs that passed, and `cutOff` of them could have gone on. */
export type RandomRunsResult = Pick<Simulation, "model" | "seed"> & {
  readonly runs: number;
  readonly steps: number;
  readonly cutOff: number;
  readonly checks: readonly string[];
} & (
    | { readonly end: "passed" | "stopped"; readonly reason?: LimitReason }
    /** The last run. */
    | { readonly end: "failure" | "deadlock" | "invariant"; readonly check: string; readonly trace: Trace }
  );

export const DEFAULT_STEPS = 10_000;

/** Short enough to type again. */
export function newSeed(): number {
  return Math.floor(Math.random() * 1_000_000);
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

  const end = endOf(stepper, last.state, last.hasFailed);
  const traceOf = (maxSteps: number): Trace => {
    const firstShown = last.index <= maxSteps ? 0 : last.index - Math.max(1, Math.floor(maxSteps / 4));
    const bookmark = bookmarks.findLast((mark) => mark.index <= firstShown) ?? bookmarks[0];
    const { state, index } = walk.leg(bookmark, firstShown, () => undefined);
    const choices = walk.leg({ state, index }, last.index, noteChoice).notes;
    return buildTraceFrom(
      model,
      { stepper, start, state, index },
      { choices },
      { check: violatedCheck(end), maxSteps },
    );
  };
  const wanted = Math.min(last.index, maxTraceSteps);
  const brief = traceOf(Math.min(wanted, BRIEF_STEPS));
  if (wanted <= BRIEF_STEPS) return { ...subject, end, trace: brief };
  try {
    return { ...subject, end, trace: new TraceBudget(options).spend(brief, wanted, () => traceOf(wanted)) };
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    return { ...subject, end, trace: { ...brief, limit: error.reason } };
  }
}

export function endOf(stepper: Stepper, state: StepState, hasFailed: boolean): SimulationEnd {
  if (hasFailed) return "failure";
  if (stepper.moves(state).moves.length > 0) return "cut-off";
  return isValidEnd(stepper.snapshot(state)) ? "finished" : "deadlock";
}

export function violatedCheck(end: SimulationEnd): "assertions" | "deadlock" | undefined {
  if (end === "failure") return "assertions";
  return end === "deadlock" ? end : undefined;
}
