import type { Machine } from "../machine/machine";
import type { Path } from "../machine/search";
import type { Job } from "../search/parallel/round";
import { type LossyMemory, LossyTable } from "../store/lossy-table";
import { type Allowance, type CycleOptions, createDepthFirst } from "./create-depth-first";
import type { DepthFirstSearch } from "./depth-first";
import { SharedVisits } from "./shared-visits";

/** Where one thread tells the main one how its search stands. */
export interface Post {
  readonly figures: Float64Array;
  /** The states of the path that it hands back, and then the movers. */
  readonly path: Int32Array;
}

export const Figure = {
  Phase: 0,
  States: 1,
  Entries: 2,
  Open: 3,
  Transitions: 4,
  Depth: 5,
  Bytes: 6,
  StatusSeen: 7,
  PathLength: 8,
  /** -1 if the path is no lasso. */
  CycleStart: 9,
  Movers: 10,
  Length: 16,
} as const;

export const Phase = { Unstarted: 0, Searching: 1, Finished: 2, OutOfMemory: 3, Violated: 4 } as const;

export interface HuntOrder {
  readonly kind: "cycles";
  readonly options: CycleOptions;
  readonly table: LossyMemory;
  /** For each thread. */
  readonly allowance: Allowance;
  readonly openBytes: number;
  readonly posts: readonly Post[];
}

/** A thread that has finished waits this long over a turn, or it would use up those of the others. */
const IDLE_MILLISECONDS = 0.2;

/** One thread's own depth-first cycle search, in its own order of moves. An item is a turn, and the task its steps. */
export class Hunter implements Job {
  private readonly table: LossyTable;
  private readonly visits: SharedVisits;
  private readonly search: DepthFirstSearch;
  private readonly post: Post;

  constructor(machine: Machine, order: HuntOrder, thread: number) {
    this.table = new LossyTable(order.table, machine.code.words, 0);
    this.visits = new SharedVisits(machine, this.table, order.openBytes);
    this.search = createDepthFirst(machine, order.options, this.visits, order.allowance, thread);
    this.post = order.posts[thread];
  }

  join(): void {
    this.table.concurrent = true;
  }

  leave(): void {
    this.table.concurrent = false;
  }

  perform(steps: number): boolean {
    const { figures, path } = this.post;
    if (figures[Figure.Phase] > Phase.Searching) Atomics.wait(path, 0, path[0], IDLE_MILLISECONDS);
    else figures[Figure.Phase] = this.takeTurn(steps);
    const { states, transitions, depth, bytes, statusSeen } = this.search.statistics();
    figures.set(
      [states, this.visits.entries, this.visits.openCount, transitions, depth, bytes, statusSeen],
      Figure.States,
    );
    return figures[Figure.Phase] < Phase.Violated;
  }

  private takeTurn(steps: number): number {
    const outcome = this.search.run(steps, Number.POSITIVE_INFINITY);
    if (!outcome) return Phase.Searching;
    if (outcome.kind === "violated") return this.handBack(outcome.path) ? Phase.Violated : Phase.OutOfMemory;
    return outcome.kind === "out-of-memory" ? Phase.OutOfMemory : Phase.Finished;
  }

  private handBack({ states, cycleStart = -1, movers = [] }: Path): boolean {
    const { figures, path } = this.post;
    const words = states[0]?.length ?? 0;
    if (states.length * words + movers.length > path.length) return false;
    for (const [index, state] of states.entries()) path.set(state, index * words);
    path.set(movers, states.length * words);
    figures.set([states.length, cycleStart, movers.length], Figure.PathLength);
    return true;
  }
}

export function pathIn({ figures, path }: Post, words: number): Path {
  const [length, cycleStart, movers] = figures.subarray(Figure.PathLength);
  return {
    states: Array.from({ length }, (_, index) => path.slice(index * words, (index + 1) * words)),
    cycleStart: cycleStart < 0 ? undefined : cycleStart,
    movers: movers === 0 ? undefined : [...path.subarray(length * words, length * words + movers)],
  };
}
