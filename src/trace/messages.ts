import type { Actor, Move, Snapshot } from "../compile/stepper/types";
import type { Names } from "./names";
import type { TraceMessage } from "./trace";

export type Draft<Data> = { -readonly [Key in keyof Data]: Data[Key] };
type Message = Draft<TraceMessage>;

interface Queued {
  readonly values: readonly number[];
  /** Undefined if it was sent in a step that is left out. */
  readonly message: Message | undefined;
}

/** Pairs each send with the receive that takes its message. */
export class MessageLog {
  readonly messages: Message[] = [];
  /** By channel number - 1, in the order of sending. */
  private inFlight: Queued[][] = [];

  constructor(private readonly names: Names) {}

  /** `state` is the state before the move, or undefined if the step is left out of the trace. */
  record(move: Move, step: number, state: Snapshot | undefined): void {
    const { transition, channel, values, partner, next } = move;
    const { action } = transition;
    if (!next) return;
    if (action.kind === "send") {
      const message = state && this.send(move, step, state);
      if (partner) deliver(message, partner, step);
      else this.queue(channel).push({ values, message });
    } else if (action.kind === "receive" && !action.peek) {
      // Equal messages leave a channel in the order in which they came, even under sorted sends and random receives.
      const queue = this.queue(channel);
      const place = queue.findIndex((queued) => queued.values.every((value, field) => value === values[field]));
      deliver(queue.splice(place, 1)[0].message, move, step);
    }
  }

  /** Starts from a state whose messages were sent in steps that are left out. */
  assumeSent({ channels }: Snapshot): void {
    this.inFlight = channels.map(({ messages }) => messages.map((values) => ({ values, message: undefined })));
  }

  /** Forgets the channels that left with their owner, since their numbers will be used again. */
  keepChannels(count: number): void {
    this.inFlight.splice(count);
  }

  private send({ pid, type, channel, values }: Move, step: number, state: Snapshot): Message {
    const message: Message = {
      step,
      received: null,
      channel: this.names.channel(channel, state),
      from: type.name,
      fromPid: pid,
      to: null,
      toPid: null,
      text: this.names.message(channel, values, state),
    };
    this.messages.push(message);
    return message;
  }

  private queue(channel: number): Queued[] {
    this.inFlight[channel - 1] ??= [];
    return this.inFlight[channel - 1];
  }
}

function deliver(message: Message | undefined, { pid, type }: Actor, step: number): void {
  if (message) Object.assign(message, { received: step, to: type.name, toPid: pid });
}
