import { type Machine, NO_MOVER } from "../machine/machine";
import type { Fairness, Path } from "../machine/search";
import { firstMoveOf, type Visitor } from "../search/dfs/lane";
import { AnalysisSchedule } from "../search/graph/analysis-schedule";
import { findSubgraphLasso } from "../search/graph/lasso";
import { Subgraph } from "../search/graph/subgraph";
import { Budget, Region } from "../store/memory";
import { ABSENT, StateList } from "../store/state-list";

/**
 * Hunts for fair cycles depth-first. The latest stretch of the search is recorded exactly in a window, whose
 * components are analysed now and then. A full window is emptied, so a cycle that spans two is missed: finding nothing
 * is never a proof.
 */
export class FairVisitor implements Visitor {
  readonly mark = 0;
  lasso: Path | undefined;
  isTruncated = false;
  /** The states on the stack, and by depth the move that each tried first. */
  private readonly stack: StateList;
  private readonly firstMoves: Region;
  private readonly window: Subgraph;
  private schedule = new AnalysisSchedule();
  /** The lowest stack state in the window, which reaches all the others: its depth and its node. */
  private anchorDepth = 0;
  private anchorNode = ABSENT;
  /** By pid, the number of the latest state in which it was tried first. */
  private readonly lastTried = new Float64Array(NO_MOVER + 1);
  private entered = 0;

  constructor(
    private readonly machine: Machine,
    fairness: Fairness,
    private readonly variant: number,
    budget: Budget,
    windowBytes: number,
  ) {
    this.stack = new StateList(machine.code.words, budget);
    this.firstMoves = new Region(budget);
    this.window = new Subgraph(machine, fairness, new Budget(windowBytes, budget.memory));
  }

  enter(depth: number, states: Int32Array, offset: number, count: number): boolean {
    this.stack.truncate(depth - 1);
    if (!this.firstMoves.extend(depth + 1) || this.stack.add(states, offset) === ABSENT) {
      this.isTruncated = true;
      return false;
    }
    this.firstMoves.words[depth] = this.longestWaiting(depth, count);
    this.record(depth, count);
    if (this.schedule.isDue(this.window.states.length)) this.analyse();
    return !this.lasso;
  }

  leave(depth: number): boolean {
    const { machine, stack } = this;
    if (depth === 1) this.closeWindow();
    else if (depth === this.anchorDepth)
      this.record(depth - 1, machine.expand(stack.words, stack.offsetOf(depth - 2), 0));
    return false;
  }

  firstMove(depth: number): number {
    return depth === 0 ? 0 : this.firstMoves.words[depth];
  }

  /** A fixed order would exhaust the moves of some processes before it let the last one move at all. */
  private longestWaiting(depth: number, count: number): number {
    const { lastTried } = this;
    const { movers } = this.machine;
    let best = firstMoveOf(this.variant, depth, count);
    for (let move = 0; move < count; move++) if (lastTried[movers[move]] < lastTried[movers[best]]) best = move;
    if (count > 0) lastTried[movers[best]] = ++this.entered;
    return best;
  }

  /** The machine holds the successors of the state at that depth. Closing a window disturbs them only for a lasso. */
  private record(depth: number, count: number): void {
    if (this.tryRecord(depth, count)) return;
    this.closeWindow();
    if (!this.lasso && !this.tryRecord(depth, count)) this.isTruncated = true;
  }

  private tryRecord(depth: number, count: number): boolean {
    const { stack, window } = this;
    const node = window.add(stack.words, stack.offsetOf(depth - 1));
    if (node === ABSENT || !window.record(node, count, true)) return false;
    if (this.anchorNode === ABSENT || depth < this.anchorDepth) {
      this.anchorDepth = depth;
      this.anchorNode = node;
    }
    return true;
  }

  private closeWindow(): void {
    this.analyse();
    this.window.clear();
    this.anchorDepth = 0;
    this.anchorNode = ABSENT;
    this.schedule = new AnalysisSchedule();
  }

  private analyse(): void {
    if (this.anchorNode === ABSENT) return;
    this.lasso ??= findSubgraphLasso(this.window, [this.anchorNode], () => this.stack.sequence(this.anchorDepth - 1));
  }
}
