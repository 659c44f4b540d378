import type { Expression } from "../../ir/expression";
import { buildSystem } from "../../ir/instance";
import type { Model, ProcessType } from "../../ir/model";
import { Outgrown } from "../../machine/machine";
import { layoutOf } from "../layout/layout";
import { readRaw } from "../layout/packing";
import { ShapeLearner } from "../shape/learner";
import { rehearseRuns } from "./rehearsal";
import { placeIn, takeSnapshot, transcode } from "./snapshot";
import { StepMachine } from "./step-machine";
import type { Offers, Stepper, StepState } from "./types";

export interface StepperOptions {
  readonly probes?: readonly Expression[];
  readonly claim?: ProcessType;
}

/** A stepper for each list of probes. They share their code, so only one can be in the middle of a step. */
export function createSteppers(model: Model, probeLists: readonly (readonly Expression[])[]): Stepper[] {
  if (probeLists.length === 0) return [];
  const shared = createStepper(model, { probes: probeLists.flat() });
  let end = 0;
  return probeLists.map(({ length }) => {
    end += length;
    const range = [end - length, end];
    return { ...shared, probe: (state) => shared.probe(state).slice(...range) };
  });
}

/** When a `run` needs a new layout, the stepper compiles again and translates older states as they come back. */
export function createStepper(model: Model, { probes, claim }: StepperOptions = {}): Stepper {
  const options = { probes, claims: claim && [{ body: claim }], everyLocation: true };
  const learner = new ShapeLearner(model, rehearseRuns(model));
  const machines: StepMachine[] = [];
  const compile = (): StepMachine => {
    const system = buildSystem(model, learner.shape());
    machines.push(new StepMachine(system, options, machines.length));
    return machines[machines.length - 1];
  };
  let machine = compile();

  function current(state: StepState): StepState {
    const maker = machines[state.generation];
    if (maker === machine) return state;
    const old = maker.continuationOf(state);
    const index = machine.context.continuations.items.findIndex(
      ({ process, location }) => process.key === old?.process.key && location === old.location,
    );
    const words = transcode(state.words, maker.context.layout, machine.context.layout);
    return { words, control: 2 * (index + 1) + (state.control & 1), generation: machines.length - 1 };
  }

  function growing<Result>(attempt: () => Result): Result {
    for (;;) {
      try {
        return attempt();
      } catch (error) {
        if (!(error instanceof Outgrown)) throw error;
        learner.learn(error.miss);
        machine = compile();
      }
    }
  }

  const offers = (state: StepState, pid?: number): Offers => growing(() => machine.offers(current(state), pid));

  return {
    initial: () => machine.initial(),
    offers,
    walk: (state, use) => growing(() => use(machine.walk(current(state)))),
    moves(state) {
      const offered = offers(state);
      return { moves: offered.moves(), exclusive: offered.exclusive };
    },
    snapshot: (state) => takeSnapshot(machines[state.generation].context, state.words),
    probe: (state) => machine.probe(current(state)),
    claimState({ words, generation }) {
      const { layout } = machines[generation].context;
      if (!claim) return [];
      const { slot, stored } = layoutOf(layout, layout.claims[0]);
      const values = stored.flatMap((field) =>
        Array.from({ length: field.cell.count }, (_, at) => readRaw(words, field, at)),
      );
      return [placeIn(words, slot)?.location ?? 0, ...values];
    },
    claimSteps(state) {
      const { claimSlot } = machine.context.layout;
      if (!claimSlot) return [];
      return machine
        .claimSteps(current(state))
        .map((next) => ({ next, location: placeIn(next.words, claimSlot)?.location ?? 0 }));
    },
  };
}
