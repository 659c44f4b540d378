import { ClaimClass, type Machine } from "../machine/machine";
import type { Path } from "../machine/search";
import { StateSequence } from "../machine/state-sequence";
import type { Visitor } from "../search/dfs/lane";
import { type Budget, Region } from "../store/memory";
import { ABSENT, StateList } from "../store/state-list";

enum Mark {
  Blue,
  Red,
}

/**
 * Nested depth-first search, after Schwoon and Esparza, "A note on on-the-fly verification algorithms", 2005.
 *
 * When the blue search leaves an accepting state, a red one looks from there for any state on the stack, which closes
 * a cycle. Red searches share their marks: they start in postorder, so if one is stopped by an earlier one's mark, an
 * earlier seed was on a cycle too (Courcoubetis, Vardi, Wolper and Yannakakis, "Memory-efficient algorithms for the
 * verification of temporal properties", 1992). Both see the same graph, since with a claim the ample sets depend on
 * the state alone. The stack is held exactly, so a lossy table can hide a cycle but never invent one.
 */
export class NestedVisitor implements Visitor {
  mark = Mark.Blue;
  lasso: Path | undefined;
  isTruncated = false;
  /** The states on the stack, and by depth that of the deepest accepting one so far, or 0. */
  private readonly stack: StateList;
  private readonly accepting: Region;
  /** The depth of the accepting state from which the red search runs. */
  private seed = 0;

  /** In a `weak` automaton a cycle is accepting throughout or nowhere, so the blue search finds one alone. */
  constructor(
    private readonly machine: Machine,
    private readonly weak: boolean,
    budget: Budget,
  ) {
    this.stack = new StateList(machine.code.words, budget);
    this.accepting = new Region(budget);
  }

  enter(depth: number, states: Int32Array, offset: number, count: number): boolean {
    const { machine, stack } = this;
    const kind = machine.classify(states, offset);
    stack.truncate(depth - 1);
    if (this.mark === Mark.Red && (kind & ClaimClass.MayCycle) === 0) return false;
    if (!this.accepting.extend(depth + 1) || stack.add(states, offset) !== depth - 1) {
      this.isTruncated = true;
      return false;
    }
    const accepting = this.accepting.words;
    accepting[depth] = (kind & ClaimClass.Accepting) !== 0 ? depth : accepting[depth - 1];
    if (accepting[depth] > 0) this.closeCycle(count, accepting[depth]);
    return !this.lasso;
  }

  leave(depth: number): boolean {
    if (this.mark === Mark.Red) {
      if (depth === this.seed) this.mark = Mark.Blue;
      return false;
    }
    if (this.weak || this.stack.length < depth || this.accepting.words[depth] !== depth) return false;
    this.mark = Mark.Red;
    this.seed = depth;
    return true;
  }

  /** Looks for a successor on the stack at this depth or less. */
  private closeCycle(count: number, acceptingDepth: number): void {
    const { machine, stack } = this;
    for (let offset = 0; offset < count * stack.width && !this.lasso; offset += stack.width) {
      if ((machine.classify(machine.successors, offset) & ClaimClass.MayCycle) === 0) continue;
      const cycleStart = stack.indexOf(machine.successors, offset);
      if (cycleStart === ABSENT || cycleStart >= acceptingDepth) continue;
      const closing = new StateSequence(stack.width, stack.copyOf(cycleStart));
      this.lasso = { states: stack.sequence(stack.length).concat(closing), cycleStart };
    }
  }
}
