/** The text of a replay or a simulation, piece by piece. Each generator returns SPIN's exit status. */

import type { Model } from "../ir/model";
import { Random } from "../simulate/random";
import { Walk } from "../simulate/walk";
import { createStepper } from "../stepper/stepper";
import type { Move, Run, Stepper, StepState } from "../stepper/types";
import { isFailure } from "../trace/choices";
import { failureText, movesOf } from "./errors";
import { joined, Narrator } from "./narrator";
import type { Display } from "./spin-options";

const CYCLE_MARK = "  <<<<<START OF CYCLE>>>>>\n";

function limitText(steps: number): string {
  return joined(["-------------", `depth-limit (-u${steps} steps) reached`]);
}

interface Stage {
  readonly stepper: Stepper;
  readonly start: StepState;
  readonly narrator: Narrator;
}

/** Gives nothing, after saying why, if an initial value cannot be computed. */
function* open(model: Model, display: Display): Generator<string, Stage | undefined> {
  const stepper = createStepper(model);
  const start = stepper.initial();
  if (isFailure(start)) {
    yield `spin: Error: ${failureText(start)}\n`;
    return undefined;
  }
  const narrator = new Narrator(model, stepper, display, start);
  yield narrator.opening();
  return { stepper, start, narrator };
}

export function* replayText(model: Model, run: Run, display: Display): Generator<string, number> {
  const stage = yield* open(model, display);
  if (!stage) return 0;
  const { stepper, start, narrator } = stage;
  const { maxSteps = Infinity } = display;
  let index = 0;
  for (const move of movesOf(stepper, start, run)) {
    if (narrator.steps >= maxSteps) break;
    if (index++ === run.cycleStart) yield CYCLE_MARK;
    yield narrator.tell(move);
  }
  if (index < run.choices.length) yield limitText(maxSteps);
  else if (index === run.cycleStart) yield CYCLE_MARK;
  yield `spin: trail ends after ${narrator.steps} steps\n${narrator.closing()}`;
  return 0;
}

/** Like SPIN's, a simulation without a step limit goes on for as long as the model does. */
export function* simulationText(model: Model, seed: number, display: Display): Generator<string, number> {
  const stage = yield* open(model, display);
  if (!stage) return 1;
  const { stepper, start, narrator } = stage;
  const { maxSteps = Infinity } = display;
  const walk = new Walk(model, stepper, new Random(seed), { state: start, index: 0 });
  while (!walk.hasEnded && narrator.steps < maxSteps) {
    // The move is told afterwards, because the narrator's questions would end the stepper's offers.
    const taken: Move[] = [];
    walk.advance(walk.index + 1, (move) => taken.push(move));
    for (const move of taken) yield narrator.tell(move);
  }
  if (!walk.hasEnded) yield limitText(maxSteps);
  else if (!walk.hasFailed && stepper.snapshot(walk.bookmark().state).processes.length > 0) yield "      timeout\n";
  yield narrator.closing();
  return walk.hasFailed ? 1 : 0;
}
