/** Whether a large search is due to data. This runs on the main thread, so it is quick and loads no solver. */

import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { Xorshift } from "../../base/xorshift";
import { simplify } from "../../compile/simplify/simplify";
import { createStepper } from "../../compile/stepper/stepper";
import type { StepState } from "../../compile/stepper/types";
import { countingLoops } from "../../ir/counting-loop";
import type { Expression, Variable } from "../../ir/expression";
import type { Model } from "../../ir/model";
import { someExpression, systemExpressions } from "../../ir/traverse";
import type { Problem, Prospect } from "../engine";

/** Indices and the counts of processes stay below this many values. */
const FEW_VALUES = 48;
/** Enough for a counter that moves once in fifty steps. */
const WALK = { steps: 3000, stepsBetweenLooks: 10 };

/** Whoever writes such a number expects a variable to get there. */
const isLarge = (part: Expression): boolean => part.kind === "constant" && Math.abs(part.value) > 2 ** 15;

function hasWideSelect(model: Model): boolean {
  const loops = model.processTypes.flatMap((type) => countingLoops(model, type));
  return loops.some(({ bound, counter }) =>
    bound.kind === "constant" ? bound.value > FEW_VALUES : counter.variable.type.bits > 8,
  );
}

/** Whether a random walk gives some variable many values. */
function spreads(model: Model): boolean {
  const stepper = createStepper(model);
  const start = stepper.initial();
  if ("message" in start) return false;
  const random = new Xorshift();
  const states: StepState[] = [];
  for (let steps = 0; steps < WALK.steps; steps++) {
    stepper.walk(start, (walker) => {
      while (steps < WALK.steps && walker.step(random.bits(), random.fraction()) && !walker.hasFailed) {
        checkpoint(10);
        if (++steps % WALK.stepsBetweenLooks === 0) states.push(walker.state());
      }
    });
  }
  // A long process has many locations, and those are no data.
  const seen = new Map<Variable, Set<number>>();
  for (const state of states) {
    const { globals, processes } = stepper.snapshot(state);
    for (const [variable, values] of [globals, ...processes.map(({ locals }) => locals)].flatMap((scope) => [
      ...scope,
    ])) {
      checkpoint(values.length);
      for (const value of variable.type.name === "chan" ? [] : values)
        entry(seen, variable, () => new Set()).add(value);
    }
  }
  return [...seen.values()].some(({ size }) => size > FEW_VALUES);
}

export function prospectOf({ model, checks }: Problem): Prospect {
  if (model.net) return "none";
  const observed = checks.flatMap((check) => (check.kind === "invariant" ? check.invariant : []));
  const simplified = simplify(model, { observed, reduce: true });
  if (hasWideSelect(simplified) || spreads(simplified)) return "good";
  const isWide = (variable: Variable): boolean => variable.type.bits > 8 && !simplified.unstored?.has(variable);
  const counts = model.processTypes.some(({ transitions }) =>
    transitions.some(
      ({ action }) =>
        action.kind === "assign" && action.value.kind === "binary" && action.target && isWide(action.target.variable),
    ),
  );
  if (!counts) return "none";
  return systemExpressions(model).some((expression) => someExpression(expression, isLarge)) ? "good" : "slight";
}
