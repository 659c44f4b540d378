import { findComponents } from "../../base/components";
import { constant } from "../../ir/expression";
import { buildSystem } from "../../ir/instance";
import type { Model, ProcessType, Transition } from "../../ir/model";
import { ShapeLearner } from "../shape/learner";
import { StepMachine } from "./step-machine";

const MAX_STEPS = 4000;

function runsInLoop({ locations }: ProcessType): boolean {
  const offered = locations.map(({ levels }) => levels.flat());
  if (!offered.some((all) => all.some(({ action }) => action.kind === "run"))) return false;
  const { componentOf } = findComponents(offered.map((all) => all.map(({ target }) => target)));
  return offered.some((all, at) =>
    all.some(({ action, target }) => action.kind === "run" && componentOf[target] === componentOf[at]),
  );
}

/** The type with each `run` replaced by a `skip`. */
function pretending(type: ProcessType): ProcessType {
  const transitions = type.transitions.map((transition): Transition => {
    const { action } = transition;
    return action.kind === "run" ? { ...transition, action: { kind: "guard", condition: constant(1) } } : transition;
  });
  const locations = type.locations.map((location) => ({
    ...location,
    levels: location.levels.map((level) => level.map(({ id }) => transitions[id])),
  }));
  return { ...type, transitions, locations };
}

/**
 * The process types that a loop of `run`s starts, in order, found by running its process alone. It saves compiling
 * the whole model again for each pid that was not foreseen. Undefined if there is no such loop, or it does not end.
 */
export function rehearseRuns(model: Model): number[] | undefined {
  const parent = model.initialProcesses.find(({ processType }) => runsInLoop(model.processTypes[processType]));
  if (!parent) return undefined;
  const { transitions } = model.processTypes[parent.processType];
  const processTypes = model.processTypes.map((type, index) =>
    index === parent.processType ? pretending(type) : type,
  );
  const alone = { ...model, processTypes, initialProcesses: [parent], eventMonitor: undefined };
  const machine = new StepMachine(buildSystem(alone, new ShapeLearner(alone).shape()), { everyLocation: true });
  const started: number[] = [];
  const initial = machine.initial();
  let state = "words" in initial ? initial : undefined;
  for (let step = 0; state; step++) {
    if (step === MAX_STEPS) return undefined;
    const [move] = machine.moves(state).moves;
    const action = move && transitions[move.transition.id].action;
    if (action?.kind === "run") started.push(action.processType);
    state = move?.next;
  }
  return started.length > 0 ? started : undefined;
}
