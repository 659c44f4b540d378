import { checkpoint } from "../base/limits";
import { type Machine, Status } from "../machine/machine";
import type { Path, SearchEnd, SearchStatistics } from "../machine/search";
import type { Budget } from "../store/memory";
import { ABSENT, StateList } from "../store/state-list";
import { TURN_STEPS } from "../store/tuning";
import { COMPLETE, OUT_OF_MEMORY, type Steps, type Strategy } from "./strategy";

/** For each state's parent, in a plain array that no budget counts. */
const PARENT_BYTES = 16;

/**
 * Lists every state with a goal, nearest first, until `visit` returns false. That may use the machine. A run goes on
 * after a failed assertion, and ends at any other goal.
 */
export class GoalStates implements Strategy {
  private readonly states: StateList;
  private transitions = 0;

  constructor(
    private readonly machine: Machine,
    private readonly goal: number,
    private readonly budget: Budget,
    private readonly visit: (state: Int32Array, path: () => Path) => boolean,
  ) {
    this.states = new StateList(machine.code.words, budget);
  }

  statistics(): SearchStatistics {
    return {
      states: this.states.length,
      transitions: this.transitions,
      depth: 0,
      bytes: this.budget.used,
      statusSeen: 0,
    };
  }

  close(): void {}

  *run(): Steps<SearchEnd> {
    const { machine, states, goal, budget } = this;
    const parents: number[] = [];
    for (let id = ABSENT; id < states.length; id++) {
      const count = id === ABSENT ? machine.start() : machine.expandFully(states.words, states.offsetOf(id), 0);
      const isGoal = id !== ABSENT && (machine.status[0] & goal) !== 0;
      checkpoint(1 + count);
      this.transitions += count;
      for (let next = 0; next < count && (!isGoal || goal === Status.Failed); next++) {
        const index = states.add(machine.successors, next * states.width);
        if (index === ABSENT || PARENT_BYTES * index > budget.free) return OUT_OF_MEMORY;
        if (index === parents.length) parents.push(id);
      }
      if (isGoal && !this.visit(states.copyOf(id), () => ({ states: states.pathTo(id, parents) })))
        return { kind: "sampled" };
      if (id % TURN_STEPS.alone === 0) yield;
    }
    return COMPLETE;
  }
}
