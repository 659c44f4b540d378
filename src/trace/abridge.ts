/** Which steps of a long run are kept, and what is said of the others. */

import { TraceState } from "./state";
import type { Change, Gap, Trace, TraceMessage, TraceStep } from "./trace";

/** No view but the list of steps and the JSON shows more of a run than this. */
export const BRIEF_STEPS = 50_000;

/** A run of more than `maxSteps` keeps a quarter of them at each end, and on each side of its cycle's start. */
export function keptSteps(
  { length, cycleStart }: Pick<Trace, "length" | "cycleStart">,
  maxSteps: number,
): (index: number) => boolean {
  const reach = length <= maxSteps ? Infinity : Math.floor(maxSteps / 4);
  return (index) => Math.min(index + 1, Math.abs(index + 0.5 - (cycleStart ?? 0)), length - index) <= reach;
}

/** The trace as if it had been built with this `maxSteps`. */
export function abridge(trace: Trace, maxSteps: number): Trace {
  if (trace.length <= maxSteps) return trace;
  const isKept = keptSteps(trace, maxSteps);
  const state = new TraceState(trace);
  const steps: TraceStep[] = [];
  const sendsIn = sendCounter(trace);
  /** The values before the steps that are being dropped. */
  let before: ReadonlySet<Change> | undefined;
  for (const step of trace.steps) {
    if (!isKept(step.index)) before ??= new Set(state.values());
    state.pass(step.skipped);
    if (isKept(step.index)) {
      const from = (steps.at(-1)?.index ?? -1) + 1;
      steps.push(
        before ? { ...step, skipped: gapOf(state, before, step.index - from, sendsIn(from, step.index)) } : step,
      );
      before = undefined;
    }
    state.take(step);
  }
  const isSeen = ({ step, received }: TraceMessage): boolean => isKept(step) || isKept(received ?? step);
  return { ...trace, steps, messages: trace.messages.filter(isSeen) };
}

function gapOf(state: TraceState, before: ReadonlySet<Change>, steps: number, messages: number | null): Gap {
  const processes = [...state.processes].map(([pid, { process }]) => ({ pid, process }));
  return { steps, messages, processes, changes: state.values().filter((value) => !before.has(value)) };
}

/** Counts the messages that are sent from step `from` to just before `to`; null if the trace does not tell. */
export function sendCounter({ steps, messages }: Trace): (from: number, to: number) => number | null {
  const gaps = steps.flatMap(({ index, skipped }) =>
    skipped ? [{ start: index - skipped.steps, end: index, sends: skipped.messages }] : [],
  );
  const described = (steps.at(-1)?.index ?? -1) + 1;
  return (from, to) => {
    const inside = gaps.filter(({ start, end }) => from <= start && end <= to);
    if (to > described || inside.some(({ sends }) => sends === null)) return null;
    let count = inside.reduce((sum, { sends }) => sum + (sends ?? 0), 0);
    for (const { step } of messages) {
      if (from <= step && step < to && !inside.some(({ start, end }) => start <= step && step < end)) count++;
    }
    return count;
  };
}
