import type { Model, Transition } from "../../ir/model";

/** "blocked" is a `run` that found every pid in use. */
export type EventKind = "ran" | "blocked";

/** Numbers what can happen to a transition, alike under every simplification of the model. */
export class Events {
  readonly count: number;
  private readonly firstTransitions: number[] = [];

  constructor({ processTypes }: Model) {
    let count = 0;
    for (const { transitions } of processTypes) {
      this.firstTransitions.push(count);
      count += transitions.length;
    }
    this.count = 2 * count;
  }

  numberOf(processType: number, { id }: Transition, kind: EventKind): number {
    return 2 * (this.firstTransitions[processType] + id) + Number(kind === "blocked");
  }
}
