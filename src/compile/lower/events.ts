import type { Variable } from "../../ir/expression";
import type { Model, Transition } from "../../ir/model";

/** "blocked" is a `run` that found every pid in use. A value that is stored is "cut", or "fitted" its type. */
const KINDS = ["ran", "blocked", "cut", "fitted"] as const;
export type EventKind = (typeof KINDS)[number];

/** In the place of an event's mark, which is otherwise 0 or 1: generated code is not to say whether it happens. */
export const UNDECIDED = 2;

/** Numbers what can happen to a transition or a channel, alike under every simplification of the model. */
export class Events {
  readonly count: number;
  /** The events of transitions come first. */
  readonly ofTransitions: number;
  private readonly firstTransitions: number[] = [];
  private readonly firstLengths = new Map<Variable, number>();

  constructor({ globals, processTypes }: Model) {
    let count = 0;
    for (const { transitions } of processTypes) {
      this.firstTransitions.push(count);
      count += transitions.length;
    }
    this.count = this.ofTransitions = KINDS.length * count;
    for (const { channels } of [globals, ...processTypes.map(({ locals }) => locals)]) {
      for (const { variable, capacity } of channels) {
        if (this.firstLengths.has(variable)) continue;
        this.firstLengths.set(variable, this.count);
        this.count += capacity + 1;
      }
    }
  }

  numberOf(processType: number, { id }: Transition, kind: EventKind): number {
    return KINDS.length * (this.firstTransitions[processType] + id) + KINDS.indexOf(kind);
  }

  /** This plus n is the event that a send makes a queue of that declaration n messages long. */
  lengthOf(channel: Variable): number {
    return this.firstLengths.get(channel) ?? 0;
  }
}
