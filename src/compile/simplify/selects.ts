import { hasRendezvous, mapTransitions } from "../../ir/control-flow";
import { type CountingLoop, countingLoops, isUnseen, largestValue } from "../../ir/counting-loop";
import type { Expression } from "../../ir/expression";
import type { Location, Model, ProcessType, Transition } from "../../ir/model";

/** A longer loop would give one state too many successors. */
const MAX_BOUND = 32;

/** The loop's rounds and the assignments that lead into it, if it is a short one on a local. */
function stepsOf(type: ProcessType, { head, test, increment, counter, bound }: CountingLoop): Transition[] {
  const most = Math.min(MAX_BOUND, largestValue(counter.variable.type));
  const isShort = (value: Expression): boolean => value.kind === "constant" && value.value >= 0 && value.value <= most;
  const entrances = type.transitions.filter(({ id, target }) => target === head && id !== increment.id);
  const setsCounter = ({ action }: Transition): boolean =>
    action.kind === "assign" && action.target?.variable === counter.variable && isShort(action.value);
  const isLocal = counter.variable.scope === "local" && counter.indices.length === 0;
  return isLocal && isShort(bound) && entrances.every(setsCounter) ? [...entrances, test, increment] : [];
}

/** Whether nothing tells a process within the loop from one just after it: no label, and no offer of a rendezvous. */
function endsUnseen(model: Model, { locations }: ProcessType, { head, test, exit }: CountingLoop): boolean {
  const usesChannel = ({ action }: Transition): boolean => action.kind === "send" || action.kind === "receive";
  if (locations[exit.target].levels.flat().some(usesChannel) && hasRendezvous(model)) return false;
  const isMarked = ({ labels, accept, progress }: Location): boolean => labels.length > 0 || accept || progress;
  return !test.atomic && !exit.atomic && ![head, test.target, exit.target].some((at) => isMarked(locations[at]));
}

/**
 * Makes one step of each short `select` that counts up to its value, as `select (j : 0 .. N-1)` does. The states in
 * between put the values in an order, which would hide a symmetry. The result has the same runs up to stuttering.
 */
export function withAtomicSelects(model: Model, observed: readonly Expression[]): Model {
  const processTypes = model.processTypes.map((type) => {
    const loops = countingLoops(model, type).filter(
      (loop) => endsUnseen(model, type, loop) && isUnseen(model, type, loop, observed),
    );
    const joined = new Set(loops.flatMap((loop) => stepsOf(type, loop)).map(({ id }) => id));
    return joined.size === 0
      ? type
      : mapTransitions(type, (one) => (joined.has(one.id) ? { ...one, atomic: true } : one));
  });
  return processTypes.every((type, index) => type === model.processTypes[index]) ? model : { ...model, processTypes };
}
