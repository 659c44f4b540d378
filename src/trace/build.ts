import { Interrupted, type LimitReason } from "../base/limits";
import { createSteppers } from "../compile/stepper/stepper";
import type { Run, Stepper, StepState } from "../compile/stepper/types";
import type { Account, Watched } from "../engines/result";
import type { Atom, Model } from "../ir/model";
import { BRIEF_STEPS, keptSteps } from "./abridge";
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

/** What traces of more than `BRIEF_STEPS` steps may take in all. */
export interface Allowance {
  readonly maxBytes?: number;
  /** As `Date.now()` counts. */
  readonly deadline?: number;
}

/** What a step, a change and a message take on V8's heap, with their texts. */
const BYTES = { step: 130, change: 150, message: 200 };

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

/**
 * The same for several runs, with one compilation. A limit costs steps and never a trace: every run is first described
 * briefly, the shortest first, and only then at the length that was asked for.
 */
export function buildTraces(model: Model, requests: readonly TraceRequest[], allowance: Allowance = {}): Trace[] {
  const { maxBytes = Infinity, deadline = Infinity } = allowance;
  const lengthOf = (at: number): number => requests[at].run.choices.length;
  const wantedOf = (at: number): number => Math.min(lengthOf(at), requests[at].maxSteps ?? Infinity);
  const order = [...requests.keys()].sort((a, b) => lengthOf(a) - lengthOf(b));
  const brief: Trace[] = [];
  const done: Trace[] = [];
  try {
    const probeLists = requests.map((request) => watchedBy(model, request).map(({ expression }) => expression));
    const steppers = createSteppers(model, probeLists);
    const build = (at: number, maxSteps: number): Trace => {
      const trace = traceWith(model, steppers[at], { ...requests[at], maxSteps });
      brief[at] ??= trace;
      if (trace.limit) throw new Interrupted(trace.limit);
      return trace;
    };
    for (const at of order) {
      const trace = build(at, Math.min(wantedOf(at), BRIEF_STEPS));
      if (wantedOf(at) <= BRIEF_STEPS) done[at] = trace;
    }
    let [bytes, milliseconds] = [0, 0];
    for (const at of order.filter((at) => !done[at])) {
      const more = (bytesOf(brief[at]) * wantedOf(at)) / brief[at].steps.length;
      bytes += more;
      milliseconds += more / BYTES_WRITTEN_PER_MILLISECOND;
      if (bytes > maxBytes) throw new Interrupted("memory-limit");
      if (Date.now() + milliseconds > deadline) throw new Interrupted("time-limit");
      const trace = build(at, wantedOf(at));
      if (Date.now() + milliseconds > deadline) throw new Interrupted("time-limit");
      done[at] = trace;
    }
    return done;
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    const limit = error.reason;
    return requests.map(({ run }, at) => done[at] ?? { ...(brief[at] ?? unexplainedTrace(limit, run)), limit });
  }
}

/** Printing a trace cannot be stopped halfway, so the time for it is set aside, at this cautious rate. */
const BYTES_WRITTEN_PER_MILLISECOND = 100_000;

function bytesOf({ steps, messages }: Trace): number {
  const changes = steps.reduce((count, step) => count + step.changes.length, 0);
  return BYTES.step * steps.length + BYTES.change * changes + BYTES.message * messages.length;
}

function emptyTrace(summary: string): Trace {
  const explanation = plainExplanation(summary);
  return { length: 0, cycleStart: null, explanation, processes: [], initial: [], steps: [], messages: [] };
}

/** For a violation that was found, but of whose run a limit left nothing to show. */
export function unexplainedTrace(limit: LimitReason, run?: Run): Trace {
  return { ...emptyTrace(""), length: run?.choices.length ?? 0, cycleStart: run?.cycleStart ?? null, limit };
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
  const recorder = new Recorder(model, stepper, watchedBy(model, options), from.start);
  if (from.index > 0) recorder.jump(from.state, from.index);
  const ending = new Ending(stepper, from.state);
  const steps: TraceStep[] = [];
  const isKept = keptSteps({ length, cycleStart }, maxSteps);
  const described = (explanation: Trace["explanation"]): Trace => {
    const [processes, messages] = [recorder.processes(), recorder.messages()];
    return { length, cycleStart, explanation, processes, initial: recorder.initial, steps, messages };
  };
  try {
    rest.choices.forEach((choice, offset) => {
      const index = from.index + offset;
      const inCycle = cycleStart !== null && index >= cycleStart;
      // Only in the cycle does it matter who else could move.
      const offers = stepper.offers(ending.state, inCycle ? undefined : choice.pid);
      const move = findMove(offers, choice);
      if (!move) throw new Error(`Step ${index + 1} of the run for ${check} cannot be executed`);
      ending.see(offers, inCycle);
      ending.take(move, inCycle);
      if (isKept(index)) steps.push(recorder.record(move));
      else recorder.skip(move);
    });
    ending.see(stepper.offers(ending.state), cycleStart !== null);
    return described(
      new Explainer(model, stepper, recorder.names, cycleStart !== null, ending).explain(check, account),
    );
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    return { ...described(plainExplanation(account?.summary ?? "")), limit: error.reason };
  }
}
