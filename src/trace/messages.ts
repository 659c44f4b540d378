import type { Actor, Move, Snapshot } from "../codegen/stepper-types";
import type { Names } from "./names";
import type { TraceMessage } from "./trace";

export type Draft<Data> = { -readonly [Key in keyof Data]: Data[Key] };
type Message = Draft<TraceMessage>;

/** Pairs each send with the receive that takes its message. */
export class MessageLog {
  readonly messages: Message[] = [];
  /**
   * By channel, then by content, oldest first. Equal messages leave a channel in the order in which they came, even
   * under sorted sends and random receives. A message sent in a step that is left out is undefined.
   */
  private readonly inFlight = new Map<number, Map<string, (Message | undefined)[]>>();

  constructor(private readonly names: Names) {}

  /** `state` is the state before the move, or undefined if the step is left out of the trace. */
  record(move: Move, step: number, state: Snapshot | undefined): void {
    const { action } = move.transition;
    if (!move.next) return;
    if (action.kind === "send") {
      const message = state && this.send(move, step, state);
      if (move.partner) deliver(message, move.partner, step);
      else this.queue(move).push(message);
    } else if (action.kind === "receive" && !action.peek) {
      const queue = this.queue(move);
      deliver(queue.shift(), move, step);
      if (queue.length === 0) this.inFlight.get(move.channel)?.delete(move.values.join());
    }
  }

  /** Forgets the channels that left with their owner, since their numbers will be used again. */
  keepChannels(count: number): void {
    for (const channel of this.inFlight.keys()) if (channel > count) this.inFlight.delete(channel);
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

  private queue({ channel, values }: Move): (Message | undefined)[] {
    const queues = this.inFlight.get(channel) ?? new Map<string, (Message | undefined)[]>();
    const content = values.join();
    const queue = queues.get(content) ?? [];
    this.inFlight.set(channel, queues.set(content, queue));
    return queue;
  }
}

function deliver(message: Message | undefined, { pid, type }: Actor, step: number): void {
  if (message) Object.assign(message, { received: step, to: type.name, toPid: pid });
}
