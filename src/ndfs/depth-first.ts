import { type Machine, Status } from "../machine/machine";
import { initialStates } from "../machine/queries";
import type { Path, SearchEnd, SearchStatistics, StoreKind } from "../machine/search";
import { firstMove } from "../search/safety/move-order";
import { bitstateShares, createVisitedSet } from "../store/create-visited-set";
import { Budget } from "../store/memory";
import { ABSENT } from "../store/state-list";
import { Visit, type VisitedSet } from "../store/visited-set";
import { BLUE, SharedVisits } from "./shared-visits";
import { DepthFirstStack } from "./stack";

export type Outcome = SearchEnd | { readonly kind: "violated"; readonly path: Path };

/** The kind of store that a search makes for itself, or its view of one that threads share. */
export type Store = StoreKind | SharedVisits;

/** What the depth-first cycle searches share: the stack, the store, and the end of a claim as a violation. */
export abstract class DepthFirstSearch {
  protected readonly stack: DepthFirstStack;
  protected outcome: Outcome | undefined;
  protected transitions = 0;
  private readonly visited: VisitedSet | SharedVisits;
  private readonly shared: SharedVisits | undefined;
  private readonly stackBudget: Budget;
  /** Whether the store is charged to `stackBudget` too. */
  private readonly sharesBudget: boolean;
  /** The initial states that are left, once the search has begun. */
  private roots: Int32Array[] | undefined;
  private deepest = 0;
  private statusSeen = 0;
  /** Some state was passed over because the stack had no room for it. */
  private truncated = false;

  constructor(
    protected readonly machine: Machine,
    store: Store,
    maxBytes: number,
    private readonly variant: number,
  ) {
    const budget = new Budget(maxBytes);
    this.sharesBudget = store === "exact" || store === "compact";
    this.stackBudget = store === "bitstate" ? new Budget(bitstateShares(maxBytes).stackBytes) : budget;
    this.shared = store instanceof SharedVisits ? store : undefined;
    this.visited = store instanceof SharedVisits ? store : createVisitedSet(store, machine.code, budget, variant);
    this.stack = new DepthFirstStack(machine, this.stackBudget);
  }

  /** Follows up to this many edges, or fewer if it has stored `maxStates`. Undefined means "call again". */
  run(steps: number, maxStates: number): Outcome | undefined {
    this.roots ??= this.start();
    this.stack.forgetSuccessors();
    for (let step = 0; step < steps && !this.outcome && this.visited.count < maxStates; step++) {
      if (this.shared?.publishNext()) continue;
      if (this.stack.depth > 0) this.step();
      else this.nextRoot(this.roots);
    }
    return this.outcome;
  }

  statistics(): SearchStatistics {
    const { transitions, deepest: depth, statusSeen } = this;
    const bytes = this.stackBudget.used + (this.sharesBudget ? 0 : (this.visited.bytes ?? 0));
    return { states: this.visited.count, transitions, depth, bytes, statusSeen };
  }

  /** The state on top of the stack, if there is one. */
  latest(): Int32Array[] {
    const { depth, states } = this.stack;
    return depth === 0 ? [] : [states.copyOf(depth - 1)];
  }

  /** Follows the top state's next edge, or leaves the state if it has none. */
  protected abstract step(): void;

  /** A state has just been pushed and expanded. */
  protected abstract entered(): void;

  /** Gives the state a mark and, if that is new, pushes it. Returns whether it had the mark already. */
  protected visit(states: Int32Array, offset: number, mark: number): boolean {
    const visit = this.visited.add(states, offset, mark, this.stack.depth);
    // Threads may undo each other's bits, and so forget a state that is on the stack.
    if (visit === Visit.New && this.shared && this.stack.states.indexOf(states, offset) !== ABSENT) {
      this.shared.leave(this.stack.depth);
      return true;
    }
    if (visit === Visit.Full) this.outcome = { kind: "out-of-memory" };
    if (visit === Visit.New) this.enter(states, offset);
    return visit === Visit.Seen;
  }

  protected pop(): void {
    this.stack.pop();
    this.shared?.leave(this.stack.depth);
  }

  /** How far past the top state's first successor this variant of the search begins. */
  protected rotation(): number {
    const count = this.stack.end - this.stack.first;
    return count > 1 ? firstMove(this.variant, this.stack.depth, count) : 0;
  }

  private enter(states: Int32Array, offset: number): void {
    if (!this.stack.push(states, offset)) {
      this.truncated = true;
      this.shared?.leave(this.stack.depth);
      return;
    }
    this.deepest = Math.max(this.deepest, this.stack.depth - 1);
    this.statusSeen |= this.machine.status[0];
    if (this.statusSeen & Status.ClaimEnded) this.outcome = { kind: "violated", path: { states: this.stack.path() } };
    else this.entered();
  }

  /** Not in the constructor, because the machine may throw `Outgrown`. */
  private start(): Int32Array[] {
    const roots = initialStates(this.machine).reverse();
    this.statusSeen = this.machine.status[0];
    if (this.statusSeen & Status.ClaimEnded) this.outcome = { kind: "violated", path: { states: [] } };
    return roots;
  }

  private nextRoot(roots: Int32Array[]): void {
    const root = roots.pop();
    if (root) {
      this.visit(root, 0, BLUE);
      return;
    }
    const coverage = this.visited instanceof SharedVisits ? undefined : this.visited.coverage(this.transitions);
    if (this.truncated) this.outcome = { kind: "out-of-memory" };
    else this.outcome = coverage ? { kind: "lossy", coverage } : { kind: "complete" };
  }
}
