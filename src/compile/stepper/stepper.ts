import { entry } from "../../base/memo";
import type { Expression } from "../../ir/expression";
import type { Model, ProcessType } from "../../ir/model";
import type { Command, SourceStep } from "../../system/command";
import type { TransitionSystem } from "../../system/system";
import { instancesFor, ModelLowering } from "../lower/model-lowering";
import { countOn } from "./count-on";
import { keyOf } from "./enabled";
import { NetStepper } from "./net-stepper";
import { Snapshots, valuesOf } from "./snapshot";
import { type Outcome, StatementInterpreter } from "./statement-interpreter";
import type { Actor, Failure, Move, Moves, Snapshot, Stepper, StepState, Walker } from "./types";
import { InPlaceWalker } from "./walker";

export interface StepperOptions {
  readonly probes?: readonly Expression[];
  readonly claim?: ProcessType;
}

export function createStepper(model: Model, options: StepperOptions = {}): Stepper {
  return model.net ? new NetStepper(model, model.net, options.probes) : new ModelStepper(model, options);
}

const plainSteppers = new WeakMap<Model, Stepper>();

/** For a caller that holds no `Walker` while others run. A run of hundreds of processes is then lowered only once. */
export function sharedStepper(model: Model, options: StepperOptions = {}): Stepper {
  const isPlain = !options.claim && !options.probes?.length;
  return isPlain ? entry(plainSteppers, model, () => createStepper(model)) : createStepper(model, options);
}

/** The interpreter, on a model with no reduction. */
class ModelStepper implements Stepper {
  private readonly lowering: ModelLowering;
  private readonly system: TransitionSystem;
  private readonly interpreter: StatementInterpreter;
  private readonly snapshots: Snapshots;
  private readonly actors = new Map<SourceStep, Actor>();

  constructor(model: Model, { probes, claim }: StepperOptions) {
    const purpose = { labels: probes, claim: claim && { body: claim }, everyLocation: true };
    this.lowering = new ModelLowering(instancesFor(model, purpose), purpose);
    this.system = this.lowering.system();
    this.interpreter = new StatementInterpreter(this.system.variables);
    this.snapshots = new Snapshots(this.lowering.instances, this.interpreter.state);
  }

  initial(): StepState | Failure {
    const [{ next, failure }] = this.outcomes({ words: new Int32Array(), control: 0 }, this.system.initial);
    const result = next ?? failure;
    if (!result) throw new Error("the model has no initial state");
    return result;
  }

  moves(state: StepState, pid?: number): Moves {
    const { interpreter } = this;
    interpreter.load(state);
    let outcomes = state.control === 0 ? [] : interpreter.list(interpreter.continuation(state.control));
    const exclusive = outcomes.length > 0;
    if (!exclusive && pid !== undefined && pid >= 0 && pid < this.lowering.instances.pidCount)
      outcomes = interpreter.list(this.lowering.turn(pid, false));
    if (outcomes.length === 0) outcomes = interpreter.list(this.system.next);
    return {
      moves: outcomes.map((outcome) => this.moveOf(outcome)),
      exclusive,
      countOn: (move, upTo) => countOn(this, this.lowering.instances, state, move, upTo),
    };
  }

  walk<Result>(state: StepState, use: (walker: Walker) => Result): Result {
    this.interpreter.load(state);
    this.interpreter.control = state.control;
    return use(new InPlaceWalker(this.lowering, this.interpreter, this.actorOf));
  }

  snapshot(state: StepState): Snapshot {
    this.interpreter.load(state);
    return this.snapshots.take(state.words);
  }

  probe(state: StepState): (number | undefined)[] {
    this.interpreter.load(state);
    return this.system.labels.map((label) => this.interpreter.observe(label));
  }

  claimState(state: StepState): readonly number[] {
    const { instances } = this.lowering;
    if (!instances.claim) return [];
    this.interpreter.load(state);
    const [counter, ...values] = [
      instances.counterOf(instances.claim),
      ...instances.variablesOf(instances.claim),
    ].flatMap((variable) => valuesOf(this.interpreter.state, variable));
    return [counter - 1, ...values];
  }

  claimSteps(state: StepState): { readonly next: StepState; readonly location: number }[] {
    const { claim } = this.system;
    if (!claim) return [];
    this.interpreter.load(state);
    const after = (from: StepState, command: Command): StepState[] =>
      this.outcomes(from, command).flatMap(({ next }) => next ?? []);
    const reached = this.interpreter.observe(claim.ended) ? [{ ...state, control: 0 }] : after(state, claim.step);
    const seen = new Set<string>();
    for (const middle of reached) {
      if (middle.control === 0 || seen.size === seen.add(keyOf(middle)).size) continue;
      reached.push(...after(middle, this.interpreter.continuation(middle.control)));
    }
    return reached.filter(({ control }) => control === 0).map((next) => ({ next, location: this.claimState(next)[0] }));
  }

  private outcomes(state: StepState, command: Command): Outcome[] {
    this.interpreter.load(state);
    return this.interpreter.list(command);
  }

  private readonly actorOf = (source: SourceStep | undefined): Actor => {
    if (!source) throw new Error("a command names no statement");
    return entry(this.actors, source, () => this.lowering.actorOf(source));
  };

  private moveOf({ actor, partner, channel, values, failure, next }: Outcome): Move {
    const { pid, type, transition } = this.actorOf(actor);
    return { pid, type, transition, partner: partner && this.actorOf(partner), channel, values, failure, next };
  }
}
