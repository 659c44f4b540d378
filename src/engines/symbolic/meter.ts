import type { FlatSystem } from "../../system/flat/flat-system";
import type { Supervisor } from "../engine";
import { type CheckResult, NO_FIGURES, type Verdict } from "../result";
import { StateSpace } from "./state-space";

/** Keeps the figures of the work on some checks, and the supervisor informed of them. */
export class Meter {
  private readonly started = performance.now();
  private spaces: readonly StateSpace[] = [];
  private states = 0n;
  private isExact = false;
  private peakBytes = 0;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly checks: readonly string[],
  ) {
    this.report(0);
  }

  /** The share of the memory that the spaces take together. */
  get load(): number {
    return this.bytes / this.supervisor.maxBytes;
  }

  spaceFor(system: FlatSystem, order: readonly number[]): StateSpace {
    const space = new StateSpace(system, order, this.supervisor.maxBytes, (moreBytes) => this.report(moreBytes));
    this.spaces = [...this.spaces, space];
    return space;
  }

  keepOnly(spaces: readonly StateSpace[]): void {
    this.spaces = spaces;
  }

  /** At least so many states are reachable, or exactly so many. */
  count(states: bigint, isExact = false): void {
    if (isExact || states > this.states) this.states = states;
    this.isExact ||= isExact;
    this.report(0);
  }

  result(check: string, verdict: Verdict, notes: readonly string[] = []): CheckResult {
    const seconds = (performance.now() - this.started) / 1000;
    const result = { ...NO_FIGURES, check, verdict, states: this.roundedStates, bytes: this.peakBytes, seconds, notes };
    return this.isExact ? { ...result, exactStates: String(this.states) } : result;
  }

  private get roundedStates(): number {
    return Math.min(Number(this.states), Number.MAX_VALUE);
  }

  private get bytes(): number {
    return this.spaces.reduce((sum, space) => sum + space.bytes, 0);
  }

  private report(moreBytes: number): void {
    const bytes = this.bytes + moreBytes;
    this.peakBytes = Math.max(this.peakBytes, bytes);
    this.supervisor.progress(this.checks, { states: this.roundedStates, transitions: 0, depth: 0, bytes });
  }
}
