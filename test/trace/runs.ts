import { choiceOf } from "../../src/compile/stepper/choice";
import { createStepper } from "../../src/compile/stepper/stepper";
import type { Run } from "../../src/compile/stepper/types";
import type { Model } from "../../src/ir/model";
import { buildTrace } from "../../src/trace/build";
import { isFailure } from "../../src/trace/choices";
import type { Trace } from "../../src/trace/trace";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";
import { modelOf } from "../promela/loading";

/**
 * A run written down, so that a test does not depend on which one a search finds. Each word is a pid, with `.N` for
 * its Nth move if that is not the first; `|` starts the cycle.
 */
export function scriptedRun(model: Model, script: string): Run {
  const stepper = createStepper(model);
  const words = script.split(" ").filter((word) => word !== "");
  let state = stepper.initial();
  const choices = words
    .filter((word) => word !== "|")
    .map((word) => {
      if (isFailure(state)) throw new Error(state.message);
      const [pid, nth = 0] = word.split(".").map(Number);
      const move = stepper.moves(state).moves.filter((candidate) => candidate.pid === pid)[nth];
      state = move.next ?? state;
      return choiceOf(move);
    });
  return { choices, cycleStart: words.includes("|") ? words.indexOf("|") : undefined };
}

export function scriptedTrace(text: string, script: string, check?: string, maxSteps?: number): Trace {
  const model = modelOf(text);
  return buildTrace(model, scriptedRun(model, script), { check, maxSteps });
}

export async function foundRun(model: Model, check: string, options: VerifyOptions = {}): Promise<Run> {
  const { results } = await verifyModel(model, { ...options, checks: [check] });
  const { verdict } = results[0];
  if (verdict.kind !== "violated") throw new Error(`${check} is not violated`);
  return { ...verdict.run, choices: [...verdict.run.choices] };
}
