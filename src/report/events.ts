/** What a message sequence chart shows of a trace, whatever it is drawn with. */

import type { Change, ProcessId, Trace, TraceMessage, TraceProcess, TraceStep } from "../trace/trace";
import type { OutlineRow } from "./outline";
import { assignments, isEvident, processKey, stepText } from "./words";

export interface ChartEvent extends OutlineRow {
  /** A "message" is sent and received with nothing in between; otherwise its "send" and "receive" are two events. */
  readonly kind: "message" | "send" | "receive" | "note" | "failure";
  /** Places in `Chart.lanes`. They differ only for a message or a receive. */
  readonly from: number;
  readonly to: number;
  readonly label: string;
}

export interface Chart {
  readonly lanes: readonly TraceProcess[];
  readonly events: readonly ChartEvent[];
}

/** The changes that a run's messages and variables do not already tell. */
export function changeFilter({ explanation }: Trace): (change: Change) => boolean {
  return ({ kind, name, blank }) =>
    (kind === "variable" && !blank) || (kind === "atom" && !isEvident(name, explanation.values));
}

export function changeText(changes: readonly Change[]): string {
  return changes
    .filter(({ blank }) => !blank)
    .map((change) => (change.kind === "atom" ? `${change.name} is ${change.value}` : assignments([change])))
    .join(", ");
}

/** Up to this many, or to one for each message, all changes of globals are noted; beyond, only those that matter. */
const FEW_NOTES = 12;
const MAX_SHARED_LABEL = 40;

/** What a step prints or does to globals, and what it does in its own process if the violation comes of that. */
function noteNamer(trace: Trace): (step: TraceStep) => string {
  const isTelling = changeFilter(trace);
  const ends = new Set(trace.messages.flatMap(({ step, received }) => [step, received]));
  return (step) => {
    const isCause = step.role === "cause" && !ends.has(step.index) && !step.starts && !step.exit;
    const changes = step.changes.filter((change) => (isCause || change.pid === undefined) && isTelling(change));
    const isTimeout = /\btimeout\b/.test(step.text) && step.output === undefined;
    const isChoice = isCause && !step.rewrites && step.changes.length === 0;
    const named = isTimeout ? step.text : isChoice ? `chooses ${step.text} (line ${step.line})` : "";
    return step.output?.trim() || changeText(changes) || named;
  };
}

/** Steps are shown one by one where no message would tell the story: in such a run, or in such a cycle. */
function firstStepWithoutStory({ messages, steps, cycleStart }: Trace): number {
  if (messages.length === 0) return 0;
  const ends = new Set(messages.flatMap(({ step, received }) => [step, received]));
  const isQuiet = cycleStart !== null && !steps.some(({ index }) => index >= cycleStart && ends.has(index));
  return isQuiet ? cycleStart : Infinity;
}

/** The messages and the changes that tell the story, or else an event for every step. */
export function chartOf(trace: Trace, detail: "story" | "every-step" = "story"): Chart {
  const places = new Map(trace.processes.map((process, place) => [processKey(process), place]));
  const placeOf = (id: ProcessId): number => places.get(processKey(id)) ?? 0;
  const sent = new Map(trace.messages.map((message) => [message.step, message]));
  const received = new Map(trace.messages.map((message) => [message.received, message]));
  const fateOf = fateNamer(trace);
  const noteOf = noteNamer(trace);
  const areNotesFew = trace.steps.filter(noteOf).length <= Math.max(FEW_NOTES, trace.messages.length);
  const isTelling = changeFilter(trace);
  const detailFrom = detail === "story" ? firstStepWithoutStory(trace) : 0;
  const events: ChartEvent[] = [];

  for (const step of trace.steps) {
    const { index, role } = step;
    const to = placeOf(step.partner ?? step);
    const message = received.get(index) ?? sent.get(index);
    if (message) {
      const last = events.at(-1);
      const followsSend = last?.kind === "send" && last.index === message.step;
      const isJoined = followsSend && detail === "story" && !step.skipped && !startsCycle(trace, last.index, index);
      if (isJoined) events.pop();
      const from = placeOf({ pid: message.fromPid, process: message.from });
      events.push({ ...messageEvent(message, index, isJoined, fateOf(message)), role, from, to });
    }
    if (step.failure !== undefined) {
      events.push({ index, kind: "failure", from: to, to, label: `${step.text}: ${step.failure}` });
    } else {
      const note = index < detailFrom ? noteOf(step) : message ? "" : stepNote(step, isTelling);
      const label = step.receives === undefined ? note : `receives ${step.receives}`;
      const isMinor = role === "repeated" || (role === "unrelated" && !areNotesFew);
      const isFolded = index < detailFrom && isMinor && step.receives === undefined;
      const last = events.at(-1);
      const isOwn = step.changes.length > 0 && step.changes.every(({ pid }) => pid !== undefined);
      // A change of a local shares the row of the note before it.
      const isAside = isOwn && index < detailFrom && last?.kind === "note" && last.to === to && !last.isFolded;
      if (label === "") continue;
      if (isAside && last.label.length < MAX_SHARED_LABEL && !step.skipped && !startsCycle(trace, last.index, index))
        events[events.length - 1] = { ...last, role, label: `${last.label}, ${label}` };
      else events.push({ index, role, kind: "note", from: to, to, label, isFolded });
    }
  }
  return arrange(trace.processes, unfoldShort(events));
}

/** The mark of a gap takes a row too. */
const MIN_FOLDED_EVENTS = 3;

function unfoldShort(events: readonly ChartEvent[]): ChartEvent[] {
  const result = [...events];
  for (let start = 0, end = 0; start < events.length; start = ++end) {
    while (events[end]?.isFolded) end++;
    if (end - start >= MIN_FOLDED_EVENTS) continue;
    for (let at = start; at < end; at++) result[at] = { ...events[at], isFolded: false, role: undefined };
  }
  return result;
}

/** A message that outlasts the run's one lap is taken in a later one, if the cycle receives one that is equal to it. */
function fateNamer({ messages, cycleStart }: Trace): (message: TraceMessage) => string {
  const key = ({ channel, text }: TraceMessage): string => `${channel} ${text}`;
  const inCycle = new Set(messages.filter(({ received }) => (received ?? -1) >= (cycleStart ?? Infinity)).map(key));
  return (message) => {
    if (message.received !== null) return `received at step ${message.received + 1}`;
    return inCycle.has(key(message)) ? "received in a later lap" : "not received";
  };
}

function messageEvent(
  message: TraceMessage,
  index: number,
  isJoined: boolean,
  fate: string,
): Omit<ChartEvent, "from" | "to"> {
  const { step, received } = message;
  const label = `${message.channel}: ${message.text}`;
  if (isJoined || step === received) return { index: step, kind: "message", label };
  if (index === received) return { index, kind: "receive", label: `${label}  (from step ${step + 1})` };
  return { index, kind: "send", label: `${label}  (${fate})` };
}

function stepNote(step: TraceStep, isTelling: (change: Change) => boolean): string {
  const { changes, rewrites } = step;
  const text = stepText(step);
  const effect = rewrites ? assignments([rewrites]) : changeText(changes.filter(isTelling));
  return effect === "" || effect === text ? text : `${text}  [${effect}]`;
}

function startsCycle({ cycleStart }: Trace, after: number, upTo: number): boolean {
  return cycleStart !== null && after < cycleStart && cycleStart <= upTo;
}

/** Drops the processes that do nothing visible, and swaps neighbours for as long as that shortens the arrows. */
function arrange(processes: readonly TraceProcess[], events: readonly ChartEvent[]): Chart {
  const traffic = processes.map(() => new Map<number, number>());
  const count = (one: number, other: number): unknown => traffic[one].set(other, 1 + (traffic[one].get(other) ?? 0));
  for (const { from, to, isFolded } of events) {
    if (isFolded) continue;
    count(from, to);
    count(to, from);
  }
  const order = [...processes.keys()].filter((process) => traffic[process].size > 0);
  const laneOf: number[] = [];
  for (const [lane, process] of order.entries()) laneOf[process] = lane;
  /** How much more its arrows draw a process to the right than to the left, but for those to its neighbour. */
  function pull(process: number, neighbour: number): number {
    let sum = 0;
    for (const [other, arrows] of traffic[process])
      if (other !== neighbour) sum += arrows * Math.sign(laneOf[other] - laneOf[process]);
    return sum;
  }
  for (let swapped = true; swapped; ) {
    swapped = false;
    for (let place = order.length - 2; place >= 0; place--) {
      const [left, right] = order.slice(place, place + 2);
      if (pull(left, right) <= pull(right, left)) continue;
      order.splice(place, 2, right, left);
      [laneOf[right], laneOf[left]] = [place, place + 1];
      swapped = true;
    }
  }
  return {
    lanes: order.map((process) => processes[process]),
    events: events.map((event) => ({ ...event, from: laneOf[event.from] ?? 0, to: laneOf[event.to] ?? 0 })),
  };
}
