import type { Actor, Move, Snapshot } from "../compile/stepper/types";
import type { Names } from "./names";
import type { TraceMessage } from "./trace";

export type Draft<Data> = { -readonly [Key in keyof Data]: Data[Key] };
type Message = Draft<TraceMessage>;

interface Queued {
  readonly values: readonly number[];
  /** Undefined if the step that sent it was never seen. */
  readonly sending?: { readonly sender: Actor; readonly step: number };
  /** Undefined if that step is left out. */
  readonly message?: Message;
}

/** Pairs each send with the receive that takes its message, if the trace has one of the two. */
export class MessageLog {
  private readonly logged: Message[] = [];
  /** By channel number - 1, in the order of sending. */
  private inFlight: Queued[][] = [];

  constructor(private readonly names: Names) {}

  messages(): TraceMessage[] {
    return this.logged.sort((a, b) => a.step - b.step);
  }

  /**
   * `state` is the state before the move, or undefined if the step is left out of the trace. If the move takes a
   * message whose sender is unknown, the result is its channel and text.
   */
  record(move: Move, step: number, state: Snapshot | undefined): string | undefined {
    const { transition, channel, values, partner, next } = move;
    const { action } = transition;
    if (next && action.kind === "send") {
      const message = state && this.log(move, move, step, state);
      if (partner) deliver(message, partner, step);
      else this.queue(channel).push({ values, sending: { sender: move, step }, message });
    } else if (next && action.kind === "receive" && !action.peek) {
      // Equal messages leave a channel in the order in which they came, even under sorted sends and random receives.
      const queue = this.queue(channel);
      const place = queue.findIndex((queued) => queued.values.every((value, field) => value === values[field]));
      const [{ message, sending }] = queue.splice(place, 1);
      if (sending) deliver(message ?? (state && this.log(move, sending.sender, sending.step, state)), move, step);
      else if (state) return `${this.names.channel(channel, state)}: ${this.names.message(channel, values, state)}`;
    }
    return undefined;
  }

  /** Starts from a state whose messages were sent in steps that were never seen. */
  assumeSent({ channels }: Snapshot): void {
    this.inFlight = channels.map(({ messages }) => messages.map((values) => ({ values })));
  }

  /** Forgets the channels that left with their owner, since their numbers will be used again. */
  keepChannels(count: number): void {
    this.inFlight.splice(count);
  }

  private log({ channel, values }: Move, { pid, type }: Actor, step: number, state: Snapshot): Message {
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
    this.logged.push(message);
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
