/** The text of a replay or a simulation, piece by piece. Each generator returns SPIN's exit status. */

import { createStepper } from "../../compile/stepper/stepper";
import type { Move, Run, Stepper, StepState } from "../../compile/stepper/types";
import type { Model } from "../../ir/model";
import { isFailure, movesOf } from "../../trace/choices";
import { Random } from "../../trace/simulate/random";
import { type Bookmark, emptyLeg, LEG_STEPS, type Leg, noteChoice, Walk } from "../../trace/simulate/walk";
import { failureText } from "./errors";
import { joined, Narrator, noteEvent } from "./narrator";
import type { Display } from "./spin-options";
import { processText } from "./state-lines";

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
  let text = "";
  for (const move of movesOf(stepper, start, run)) {
    if (narrator.steps >= maxSteps) break;
    text += (index++ === run.cycleStart ? CYCLE_MARK : "") + narrator.tell(move);
    if (index % LEG_STEPS !== 0) continue;
    yield text;
    text = "";
  }
  yield text;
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
  const walk = new Walk(stepper, new Random(seed));
  let last: Leg<unknown> = emptyLeg(start);
  while (!last.hasEnded && narrator.steps < maxSteps) {
    const from: Bookmark = last;
    // Each step may count twice.
    const length = from.index + Math.min(LEG_STEPS, Math.ceil((maxSteps - narrator.steps) / 2));
    const skimmed = narrator.isTerse ? walk.leg(from, length, noteEvent) : undefined;
    if (skimmed && !skimmed.hasFailed) {
      last = skimmed;
      yield narrator.skim(skimmed.index - from.index, skimmed.notes, skimmed.state);
    } else {
      const leg = walk.leg(from, length, noteChoice);
      last = leg;
      yield Array.from(movesOf(stepper, from.state, { choices: leg.notes }), (move) => narrator.tell(move)).join("");
    }
  }
  if (!last.hasEnded) yield limitText(maxSteps);
  else if (!last.hasFailed && stepper.snapshot(last.state).processes.length > 0) yield "      timeout\n";
  yield narrator.closing();
  return last.hasFailed ? 1 : 0;
}

function menuText(moves: readonly Move[]): string {
  const choices = moves.map(({ pid, type, transition, partner }, index) => {
    const { span, id, action, text } = transition;
    const statement = `(state ${id + 1}) [${action.kind === "exit" ? "-end-" : text}]${partner ? ` with proc ${partner.pid}` : ""}`;
    return `\tchoice ${index + 1}: ${processText(pid, type, span)} ${statement}`;
  });
  return `${joined(["Select a statement", ...choices])}Select [1-${moves.length}]: `;
}

/** A simulation that asks for a number wherever there is a choice. It ends at `q` or when the answers do. */
export async function* dialogueText(
  model: Model,
  answers: AsyncIterator<string>,
  display: Display,
): AsyncGenerator<string, number> {
  const stage = yield* open(model, display);
  if (!stage) return 1;
  const { stepper, start, narrator } = stage;
  const { maxSteps = Infinity } = display;
  let state = start;
  let hasFailed = false;
  while (!hasFailed && narrator.steps < maxSteps) {
    const { moves } = stepper.moves(state);
    let move: Move | undefined = moves[0];
    if (!move) break;
    if (moves.length > 1) {
      yield menuText(moves);
      const answer = await answers.next();
      if (answer.done || answer.value.trim() === "q") break;
      move = moves[Number(answer.value) - 1];
    }
    yield move ? narrator.tell(move) : "\tchoice is outside range\n";
    hasFailed = move?.failure !== undefined;
    state = move?.next ?? state;
  }
  yield narrator.closing();
  return hasFailed ? 1 : 0;
}
