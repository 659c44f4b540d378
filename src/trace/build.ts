import { createSteppers } from "../compile/stepper/stepper";
import type { Run, Stepper, StepState } from "../compile/stepper/types";
import type { Atom, Model } from "../ir/model";
import type { Account, Watched } from "../verify/options";
import { findMove, isFailure } from "./choices";
import { Ending } from "./ending";
import { Explainer, plainExplanation } from "./explain";
import { Recorder } from "./recorder";
import type { Trace, TraceStep } from "./trace";

export interface TraceOptions {
  /** The check that the run violates, which the explanation then speaks of. */
  readonly check?: string;
  /** A longer run keeps at most this many steps: from its start, its end and the start of its cycle. */
  readonly maxSteps?: number;
  readonly account?: Account;
}

export function atomsOf(model: Model, check: string | undefined): readonly Atom[] {
  const property = model.properties.find((candidate) => candidate.check === check);
  return property && "atoms" in property ? property.atoms : [];
}

function watchedBy(model: Model, { check, account }: TraceOptions): readonly Watched[] {
  return account?.watched ?? atomsOf(model, check);
}

/** Executes a run again, with every variable's true value, and describes it. */
export function buildTrace(model: Model, run: Run, options: TraceOptions = {}): Trace {
  return buildTraces(model, [{ ...options, run }])[0];
}

/** The same for several runs, with one compilation. */
export function buildTraces(model: Model, requests: readonly (TraceOptions & { readonly run: Run })[]): Trace[] {
  const probeLists = requests.map((request) => watchedBy(model, request).map(({ expression }) => expression));
  const steppers = createSteppers(model, probeLists);
  return requests.map((request, index) => traceWith(model, steppers[index], request.run, request));
}

function traceWith(model: Model, stepper: Stepper, run: Run, options: TraceOptions): Trace {
  const start = stepper.initial();
  if (!isFailure(start)) return buildTraceFrom(model, { stepper, start, state: start, index: 0 }, run, options);
  const explanation = plainExplanation(`An initial value cannot be computed: ${start.message}.`);
  return { length: 0, cycleStart: null, explanation, processes: [], initial: [], steps: [], messages: [] };
}

/** A point of a run: `state` comes `index` steps after `start`. The stepper's probes are what the check watches. */
export interface Resumption {
  readonly stepper: Stepper;
  readonly start: StepState;
  readonly state: StepState;
  readonly index: number;
}

/** Like `buildTrace`, for a run of which `rest` has only the choices after some point. */
export function buildTraceFrom(model: Model, from: Resumption, rest: Run, options: TraceOptions): Trace {
  const { check, maxSteps = Infinity, account } = options;
  const { stepper } = from;
  const length = from.index + rest.choices.length;
  const cycleStart = rest.cycleStart ?? null;
  const recorder = new Recorder(model, stepper, watchedBy(model, options), from.start);
  if (from.index > 0) recorder.jump(from.state, from.index);
  const ending = new Ending(stepper, from.state);
  const steps: TraceStep[] = [];
  const reach = length <= maxSteps ? Infinity : Math.floor(maxSteps / 4);
  rest.choices.forEach((choice, offset) => {
    const index = from.index + offset;
    const inCycle = cycleStart !== null && index >= cycleStart;
    // Only in the cycle does it matter who else could move.
    const offers = stepper.offers(ending.state, inCycle ? undefined : choice.pid);
    const move = findMove(offers, choice);
    if (!move) throw new Error(`Step ${index + 1} of the run for ${check} cannot be executed`);
    ending.see(offers, inCycle);
    ending.take(move, inCycle);
    const distance = Math.min(index + 1, Math.abs(index + 0.5 - (cycleStart ?? 0)), length - index);
    if (distance <= reach) steps.push(recorder.record(move));
    else recorder.skip(move);
  });
  ending.see(stepper.offers(ending.state), cycleStart !== null);

  const explanation = new Explainer(model, stepper, recorder.names, cycleStart !== null, ending).explain(
    check,
    account,
  );
  const { initial, messages } = recorder;
  return { length, cycleStart, explanation, processes: recorder.processes(), initial, steps, messages };
}
