import { DEFAULT_MEMORY } from "../../base/memory";
import type { Model, Transition } from "../../ir/model";

/** "blocked" is a `run` that found every pid in use. */
export type CoverageEvent = "ran" | "blocked";

/** What has happened to each transition, in any thread and on any machine made with this object. */
export class Coverage {
  readonly marks: Uint8Array;
  private readonly firstTransitions: number[] = [];

  constructor(model: Model) {
    let count = 0;
    for (const { transitions } of model.processTypes) {
      this.firstTransitions.push(count);
      count += transitions.length;
    }
    this.marks = new Uint8Array(DEFAULT_MEMORY.allocate(2 * count));
  }

  has(processType: number, transition: Transition, event: CoverageEvent): boolean {
    return this.marks[this.index(processType, transition, event)] !== 0;
  }

  /** What is known already costs nothing. Reading first keeps threads from fighting over the cache line. */
  markCode(processType: number, transition: Transition, event: CoverageEvent): string {
    const index = this.index(processType, transition, event);
    return this.marks[index] === 0 ? `if (marks[${index}] === 0) marks[${index}] = 1;` : "";
  }

  private index(processType: number, { id }: Transition, event: CoverageEvent): number {
    return 2 * (this.firstTransitions[processType] + id) + Number(event === "blocked");
  }
}
