/** What a message sequence chart shows of a trace, whatever it is drawn with. */

import type { Change, Trace, TraceMessage, TraceProcess, TraceStep } from "../trace/trace";
import { assignments, processKey } from "./words";

export interface ChartEvent {
  /** The index of its step. */
  readonly index: number;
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

/** The changes that the given steps' own text and messages do not already tell. */
export function changeFilter({ explanation }: Trace): (change: Change) => boolean {
  // A condition over variables adds nothing to them, unlike one such as `P@label`.
  return ({ kind, name }) =>
    kind === "variable" ||
    (kind === "atom" && (name.includes("@") || !explanation.values.some((value) => name.includes(value.name))));
}

export function changeText(changes: readonly Change[]): string {
  return changes
    .map((change) => (change.kind === "atom" ? `${change.name} is ${change.value}` : assignments([change])))
    .join(", ");
}

/** Up to this many, or to one for each message, all changes of globals are noted; beyond, only those that matter. */
const FEW_NOTES = 12;

type Noter = (step: TraceStep) => string;

function chooseNotes(trace: Trace): Noter {
  const isTelling = changeFilter(trace);
  const { values, waiting } = trace.explanation;
  const watched = new Set([...values, ...waiting.flatMap((wait) => wait.values)].map(({ name }) => name));
  const matters = (change: Change): boolean =>
    isTelling(change) && (change.kind === "atom" || watched.has(change.name));
  const sparing: Noter = (step) =>
    changeText(step.changes.filter((change) => change.pid === undefined && matters(change))) ||
    (/\btimeout\b/.test(step.text) && step.output === undefined ? step.text : "");
  const generous: Noter = (step) =>
    step.output?.trim() ||
    changeText(step.changes.filter((change) => change.pid === undefined && isTelling(change))) ||
    sparing(step);
  const isFew = trace.steps.filter(generous).length <= Math.max(FEW_NOTES, trace.messages.length);
  const note = isFew ? generous : sparing;
  // Steps are shown one by one where no message would tell the story: in such a run, or in such a cycle.
  const lastMessage = trace.messages.reduce((last, { step, received }) => Math.max(last, received ?? step), -1);
  const cycleStart = trace.cycleStart ?? Infinity;
  const detailFrom = lastMessage < 0 ? 0 : lastMessage < cycleStart ? cycleStart : Infinity;
  return (step) => (step.index >= detailFrom ? stepNote(step, isTelling) : note(step));
}

export function stepNote(step: TraceStep, isTelling: (change: Change) => boolean): string {
  const changes = step.rewrites ? assignments([step.rewrites]) : changeText(step.changes.filter(isTelling));
  return changes === "" || changes === step.text ? step.text : `${step.text}  [${changes}]`;
}

export function chartOf(trace: Trace, note: Noter = chooseNotes(trace)): Chart {
  const places = new Map(trace.processes.map((process, place) => [processKey(process), place]));
  const placeOf = (pid: number, process: string): number => places.get(processKey({ pid, process })) ?? 0;
  const sent = new Map(trace.messages.map((message) => [message.step, message]));
  const received = new Map(trace.messages.map((message) => [message.received, message]));
  const labelOf = ({ channel, text }: TraceMessage): string => `${channel}: ${text}`;
  const events: ChartEvent[] = [];

  for (const step of trace.steps) {
    const { index } = step;
    const own = placeOf(step.pid, step.process);
    const to = step.partner ? placeOf(step.partner.pid, step.partner.process) : own;
    const outgoing = sent.get(index);
    const incoming = received.get(index);
    if (incoming) {
      const from = placeOf(incoming.fromPid, incoming.from);
      const isDirect =
        events.at(-1)?.index === incoming.step &&
        events.at(-1)?.kind === "send" &&
        !step.skipped &&
        !startsCycle(trace, incoming.step, index);
      if (isDirect) events.pop();
      if (isDirect || outgoing)
        events.push({ index: incoming.step, kind: "message", from, to, label: labelOf(incoming) });
      else
        events.push({
          index,
          kind: "receive",
          from,
          to,
          label: `${labelOf(incoming)}  (from step ${incoming.step + 1})`,
        });
    } else if (outgoing) {
      const fate = outgoing.received === null ? "not received" : `received at step ${outgoing.received + 1}`;
      events.push({ index, kind: "send", from: own, to, label: `${labelOf(outgoing)}  (${fate})` });
    }
    const label = step.failure === undefined ? note(step) : `${step.text}: ${step.failure}`;
    const repeatsMessage = (incoming ?? outgoing) !== undefined && label.startsWith(step.text);
    if (step.failure !== undefined) events.push({ index, kind: "failure", from: own, to: own, label });
    else if (label !== "" && !repeatsMessage) events.push({ index, kind: "note", from: to, to, label });
  }
  return arrange(trace.processes, events);
}

function startsCycle({ cycleStart }: Trace, after: number, upTo: number): boolean {
  return cycleStart !== null && after < cycleStart && cycleStart <= upTo;
}

/** Drops the processes that do nothing visible, and swaps neighbours for as long as that shortens the arrows. */
function arrange(processes: readonly TraceProcess[], events: readonly ChartEvent[]): Chart {
  const traffic = processes.map(() => new Array<number>(processes.length).fill(0));
  for (const { from, to } of events) {
    traffic[from][to]++;
    traffic[to][from]++;
  }
  const order = [...processes.keys()].filter((process) => traffic[process].some((count) => count > 0));
  for (let swapped = true; swapped; ) {
    swapped = false;
    for (let place = order.length - 2; place >= 0; place--) {
      const [left, right] = order.slice(place, place + 2);
      const pull = (other: number, at: number): number =>
        other === left || other === right ? 0 : (traffic[left][other] - traffic[right][other]) * Math.sign(at - place);
      if (order.reduce((gain, other, at) => gain + pull(other, at), 0) <= 0) continue;
      order.splice(place, 2, right, left);
      swapped = true;
    }
  }
  const laneOf = new Map(order.map((process, lane) => [process, lane]));
  return {
    lanes: order.map((process) => processes[process]),
    events: events.map((event) => ({ ...event, from: laneOf.get(event.from) ?? 0, to: laneOf.get(event.to) ?? 0 })),
  };
}
