import type { Machine } from "../machine/machine";
import type { Fairness, Path } from "../machine/search";
import { Budget } from "../store/memory";
import { SHORTENING_BYTES, SHORTENING_EFFORT } from "../store/tuning";
import { Subgraph } from "./graph/subgraph";
import { shortenLasso } from "./shorten/shorten-lasso";
import { shortenPath } from "./shorten/shorten-path";

export interface PathOptions {
  readonly fairness?: Fairness;
  /** Nobody will look at the run that is found, so it need not be short. */
  readonly verdictOnly?: boolean;
  /** Is told of each path that is the best so far for its goal, and may use the machine. */
  readonly onPath?: (path: Path) => void;
}

/** The `Status` bits that the strategies of one search look for, and the best paths that they have found. */
export class Goals {
  readonly findings = new Map<number, Path>();
  /** The goals without a path. */
  missing: number;
  /** The goals without a path that is known to be shortest. */
  improvable: number;

  constructor(
    readonly machine: Machine,
    private readonly wanted: number,
    private readonly options: PathOptions = {},
  ) {
    this.missing = this.improvable = wanted;
  }

  /** Never true of a search without goals, which runs until the space is exhausted. */
  get areFound(): boolean {
    return this.wanted !== 0 && this.missing === 0;
  }

  get areSettled(): boolean {
    return this.wanted !== 0 && this.improvable === 0;
  }

  /** Takes a path that is not worth improving. */
  settle(goal: number, path: Path): void {
    this.report(goal, path);
    this.improvable &= ~goal;
  }

  /**
   * Takes a path to some goals that may wander, found after that many states of a machine, and shortens it in what the
   * budget has left. Each path is recorded as soon as it exists, so an interruption loses only the later ones.
   */
  shorten(machine: Machine, goals: number, path: Path, states: number, budget: Budget): void {
    const { fairness = "none", verdictOnly } = this.options;
    const bytes = Math.min(Math.max(budget.free, SHORTENING_BYTES.least), SHORTENING_BYTES.most);
    const effort = SHORTENING_EFFORT.base + states * SHORTENING_EFFORT.share;
    for (const goal of bitsOf(goals)) {
      this.report(goal, path);
      if (verdictOnly) continue;
      const scratch = new Subgraph(machine, fairness, new Budget(bytes, budget.memory));
      if (path.cycleStart !== undefined)
        for (const lasso of shortenLasso(scratch, path, effort)) this.report(goal, lasso);
      else for (const states of shortenPath(scratch, path.states, goal, effort)) this.report(goal, { states });
    }
  }

  private report(goal: number, path: Path): void {
    const known = this.findings.get(goal);
    if (known && known.states.length < path.states.length) return;
    this.findings.set(goal, path);
    this.missing &= ~goal;
    this.options.onPath?.(path);
  }
}

export function* bitsOf(status: number): Generator<number> {
  for (let rest = status; rest !== 0; rest &= rest - 1) yield rest & -rest;
}
