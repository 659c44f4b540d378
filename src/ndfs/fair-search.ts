import { type Machine, NO_MOVER } from "../machine/machine";
import type { Fairness, SearchStatistics } from "../machine/search";
import { AnalysisSchedule } from "../search/scc/analysis-schedule";
import { findSubgraphLasso } from "../search/scc/lasso";
import { Subgraph } from "../search/scc/subgraph";
import { Budget } from "../store/memory";
import { ABSENT } from "../store/state-list";
import { DepthFirstSearch, type Store } from "./depth-first";
import { BLUE } from "./shared-visits";

/**
 * Hunts for fair cycles depth-first, over any store. The latest stretch of the search is recorded exactly in a
 * window, whose components are analysed now and then. A full window is emptied, so a cycle that spans two is
 * missed: finding nothing is never a proof.
 */
export class FairSearch extends DepthFirstSearch {
  private readonly window: Subgraph;
  private readonly windowBudget: Budget;
  private schedule = new AnalysisSchedule();
  /** The lowest stack state in the window, which reaches all the others: its stack index and its node. */
  private anchorIndex = 0;
  private anchorNode = ABSENT;
  private readonly lastMoved = new Float64Array(NO_MOVER + 1);
  private latestMover = NO_MOVER;

  constructor(
    machine: Machine,
    fairness: Fairness,
    store: Store,
    maxBytes: number,
    windowBytes: number,
    variant: number,
  ) {
    super(machine, store, maxBytes, variant);
    this.windowBudget = new Budget(windowBytes);
    this.window = new Subgraph(machine, fairness, this.windowBudget);
  }

  override statistics(): SearchStatistics {
    const statistics = super.statistics();
    return { ...statistics, bytes: statistics.bytes + this.windowBudget.used };
  }

  protected step(): void {
    const successor = this.stack.next();
    if (successor === ABSENT) {
      this.leave();
      return;
    }
    this.transitions++;
    this.latestMover = this.machine.movers[successor];
    this.visit(this.machine.successors, successor * this.machine.code.words, BLUE);
  }

  protected entered(): void {
    this.lastMoved[this.latestMover] = this.transitions;
    this.stack.beginWith(this.longestWaiting());
    this.recordTop();
    if (!this.outcome && this.schedule.isDue(this.window.states.length)) this.analyse();
  }

  /** A fixed order would exhaust the moves of some processes before it let the last one move at all. */
  private longestWaiting(): number {
    const { first, end } = this.stack;
    const { movers } = this.machine;
    let best = first + this.rotation();
    for (let index = first; index < end; index++) {
      if (this.lastMoved[movers[index]] < this.lastMoved[movers[best]]) best = index;
    }
    return best - first;
  }

  private leave(): void {
    const { stack } = this;
    this.pop();
    if (stack.depth === 0) this.closeWindow();
    else if (stack.depth === this.anchorIndex) {
      stack.expandTop(0);
      this.recordTop();
    }
  }

  /** The top state must be the machine's latest expansion. */
  private recordTop(): void {
    if (this.tryRecordTop()) return;
    this.closeWindow();
    if (!this.outcome && !this.tryRecordTop()) this.outcome = { kind: "out-of-memory" };
  }

  private tryRecordTop(): boolean {
    const { stack, window } = this;
    const index = stack.depth - 1;
    const node = window.add(stack.states.words, stack.states.offsetOf(index));
    if (node === ABSENT || !window.record(node, stack.first, stack.end, true)) return false;
    if (this.anchorNode === ABSENT || index < this.anchorIndex) {
      this.anchorIndex = index;
      this.anchorNode = node;
    }
    return true;
  }

  private closeWindow(): void {
    if (this.anchorNode !== ABSENT) this.analyse();
    this.window.clear();
    this.anchorNode = ABSENT;
    this.schedule = new AnalysisSchedule();
  }

  private analyse(): void {
    const path = findSubgraphLasso(this.window, [this.anchorNode], () => this.stack.path(this.anchorIndex));
    if (path) this.outcome = { kind: "violated", path };
  }
}
