import { Interrupted } from "../base/limits";
import { sharedStepper } from "../compile/stepper/stepper";
import type { Run, Stepper, StepState } from "../compile/stepper/types";
import type { Account, Watched } from "../engines/result";
import type { Atom, Model } from "../ir/model";
import { BRIEF_STEPS, keptSteps } from "./abridge";
import { type Allowance, TraceBudget } from "./allowance";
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

export type TraceRequest = TraceOptions & { readonly run: Run };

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

/** Describing a step can cost a hundred times as much as executing it, so a first trace describes few. */
const SKETCH_STEPS = 1000;
/** In a longer run, executing it once more would cost more than a sketch can save. */
const MAX_SKETCHED_LENGTH = 4 * BRIEF_STEPS;

/**
 * The same for several runs, with one compilation. A limit costs steps and never a trace: all runs are described at
 * one size, the shortest first, before any is at the next.
 */
export function buildTraces(model: Model, requests: readonly TraceRequest[], allowance: Allowance = {}): Trace[] {
  const jobs = requests.map((request, at) => {
    const { length } = request.run.choices;
    return { request, at, length, wanted: Math.min(length, request.maxSteps ?? Infinity) };
  });
  const traces: Trace[] = [];
  const unfinished = new Set(jobs.toSorted((a, b) => a.length - b.length));
  const budget = new TraceBudget(allowance);
  try {
    const probeLists = requests.map((request) => watchedBy(model, request).map(({ expression }) => expression));
    const steppers = probeLists.map((probes) => sharedStepper(model, { probes }));
    for (const size of [SKETCH_STEPS, BRIEF_STEPS, Infinity]) {
      for (const job of unfinished) {
        const { request, at, length, wanted } = job;
        if (size === SKETCH_STEPS && wanted > size && length > MAX_SKETCHED_LENGTH) continue;
        const maxSteps = Math.min(wanted, size);
        const build = (): Trace => traceWith(model, steppers[at], { ...request, maxSteps });
        traces[at] = traces[at] ? budget.spend(traces[at], maxSteps, build) : build();
        const { limit } = traces[at];
        if (limit) throw new Interrupted(limit);
        if (maxSteps === wanted) unfinished.delete(job);
      }
    }
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    for (const { request, at } of unfinished) {
      traces[at] = { ...(traces[at] ?? unexplainedTrace(request)), limit: error.reason };
    }
  }
  return traces;
}

function emptyTrace(summary: string): Trace {
  const explanation = plainExplanation(summary);
  return { length: 0, cycleStart: null, explanation, processes: [], initial: [], steps: [], messages: [] };
}

function unexplainedTrace({ run, account }: TraceRequest): Trace {
  return { ...emptyTrace(account?.summary ?? ""), length: run.choices.length, cycleStart: run.cycleStart ?? null };
}

function traceWith(model: Model, stepper: Stepper, request: TraceRequest): Trace {
  const start = stepper.initial();
  if (isFailure(start)) return emptyTrace(`An initial value cannot be computed: ${start.message}.`);
  return buildTraceFrom(model, { stepper, start, state: start, index: 0 }, request.run, request);
}

/** A point of a run: `state` comes `index` steps after `start`. The stepper's probes are what the check watches. */
export interface Resumption {
  readonly stepper: Stepper;
  readonly start: StepState;
  readonly state: StepState;
  readonly index: number;
}

/**
 * Like `buildTrace`, for a run of which `rest` has only the choices after some point. If it is interrupted, the trace
 * has the steps so far.
 */
export function buildTraceFrom(model: Model, from: Resumption, rest: Run, options: TraceOptions): Trace {
  const { check, maxSteps = Infinity, account } = options;
  const { stepper } = from;
  const length = from.index + rest.choices.length;
  const cycleStart = rest.cycleStart ?? null;
  const isSliced = Math.min(length, maxSteps) <= BRIEF_STEPS;
  const recorder = new Recorder(model, stepper, watchedBy(model, options), from.start, isSliced);
  if (from.index > 0) recorder.jump(from.state, from.index);
  const ending = new Ending(stepper, from.state);
  const steps: TraceStep[] = [];
  const isKept = keptSteps({ length, cycleStart }, maxSteps);
  const described = (explanation: Trace["explanation"]): Trace => {
    const [processes, messages] = [recorder.processes(), recorder.messages()];
    return { length, cycleStart, explanation, processes, initial: recorder.initial, steps, messages };
  };
  try {
    let index = from.index;
    for (const choice of rest.choices) {
      const inCycle = cycleStart !== null && index >= cycleStart;
      // Only in the cycle does it matter who else could move.
      const offers = stepper.moves(ending.state, inCycle ? undefined : choice.pid);
      const move = findMove(offers, choice);
      if (!move) throw new Error(`Step ${index + 1} of the run for ${check} cannot be executed`);
      ending.see(offers, inCycle);
      ending.take(move, inCycle);
      if (isKept(index)) steps.push(recorder.record(move));
      else recorder.skip(move);
      index++;
    }
    ending.see(stepper.moves(ending.state), cycleStart !== null);
    const explainer = new Explainer(model, stepper, recorder.names, cycleStart !== null, ending);
    const explanation = explainer.explain(check, account);
    recorder.slicer?.finish(explanation, cycleStart);
    return described(explanation);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    return { ...described(plainExplanation(account?.summary ?? "")), limit: error.reason };
  }
}
