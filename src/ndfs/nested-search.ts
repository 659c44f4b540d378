import { ClaimClass, type Machine } from "../machine/machine";
import { ABSENT } from "../store/state-list";
import { DepthFirstSearch, type Store } from "./depth-first";
import { BLUE } from "./shared-visits";

const RED = 1;

/**
 * Nested depth-first search, after Schwoon and Esparza, "A note on on-the-fly verification algorithms", 2005.
 * Cyan states are those on the stack, which the red search shares. A cycle is reported only when it closes there,
 * on real states, so a lossy store cannot invent one.
 */
export class NestedSearch extends DepthFirstSearch {
  /** The stack index of the accepting state from which the red search runs, or `ABSENT` in the blue search. */
  private seed = ABSENT;

  /** In a `weak` automaton a cycle is accepting throughout or nowhere, so the blue search finds one alone. */
  constructor(
    machine: Machine,
    private readonly weak: boolean,
    store: Store,
    maxBytes: number,
    variant: number,
  ) {
    super(machine, store, maxBytes, variant);
  }

  protected step(): void {
    const { machine } = this;
    const successor = this.stack.next();
    if (successor === ABSENT) {
      this.leave();
      return;
    }
    const offset = successor * machine.code.words;
    if (this.seed === ABSENT) {
      this.transitions++;
      const seen = this.visit(machine.successors, offset, BLUE);
      if (seen && this.stack.lastAccepting !== ABSENT && this.mayCycle(offset)) this.meetsStack(offset);
    } else if (this.mayCycle(offset) && !this.meetsStack(offset)) {
      this.visit(machine.successors, offset, RED);
    }
  }

  protected entered(): void {
    this.stack.beginWith(this.rotation());
  }

  private leave(): void {
    const { stack } = this;
    const index = stack.depth - 1;
    if (this.seed === ABSENT && !this.weak && stack.lastAccepting === index) {
      this.seed = index;
      stack.beginWith(0);
      return;
    }
    if (this.seed === index) this.seed = ABSENT;
    this.pop();
  }

  private mayCycle(offset: number): boolean {
    return (this.machine.classify(this.machine.successors, offset) & ClaimClass.MayCycle) !== 0;
  }

  /** Whether the successor is on the stack. With an accepting state at or above it, that is a violation. */
  private meetsStack(offset: number): boolean {
    const { stack } = this;
    const cycleStart = stack.states.indexOf(this.machine.successors, offset);
    if (cycleStart === ABSENT) return false;
    if (cycleStart <= stack.lastAccepting) {
      const states = [...stack.path(), stack.states.copyOf(cycleStart)];
      this.outcome = { kind: "violated", path: { states, cycleStart } };
    }
    return true;
  }
}
