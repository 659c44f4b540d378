import { countingLoops, largestValue } from "../../ir/counting-loop";
import { scopeOf } from "../../ir/instance";
import { Valuation } from "../../system/valuation";
import type { Instances } from "../lower/instances";
import { valuesOf } from "./snapshot";
import type { Move, Stepper, StepState } from "./types";

/**
 * The increment of a counting loop, followed by as many more rounds as bring the counter to the value. The last round
 * is executed too, and `CountingLoop` says why those between need not be. Undefined if the loop does not get there.
 */
export function countOn(
  stepper: Stepper,
  instances: Instances,
  before: StepState,
  move: Move,
  value: number,
): Move | undefined {
  const { pid, type, transition, next } = move;
  const loop = countingLoops(instances.model, type).find(({ increment }) => increment === transition);
  if (!loop || !next || value > largestValue(loop.counter.variable.type)) return undefined;
  const state = new Valuation(instances.variables);
  state.load(before.words);
  const process = instances.placeOf(pid, state.get(instances.counterAt(pid).firstSlot))?.process;
  const { variable } = loop.counter;
  const counter = instances.variableOf(scopeOf(instances.bare, process, variable).cells.get(variable));
  if (!counter) return undefined;
  const old = valuesOf(state, counter);
  state.load(next.words);
  const element = valuesOf(state, counter).findIndex((now, at) => now !== old[at]);
  const first = state.get(counter.firstSlot + element);
  if (value <= first) return value === first ? move : undefined;

  state.set(counter.firstSlot + element, value - 1);
  let last: Move | undefined = { ...move, next: { words: state.copy(true), control: next.control } };
  for (const step of [loop.test, loop.increment]) {
    last = last?.next && stepper.moves(last.next, pid).moves.find((one) => one.pid === pid && one.transition === step);
  }
  return last?.next && { ...last, times: value - first + 1 };
}
