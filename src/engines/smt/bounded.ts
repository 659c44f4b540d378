import { checkpoint } from "../../base/limits";
import { type FlatCommand, NO_PROCESS } from "../../system/flat/flat-system";
import type { FlatTerm } from "../../system/flat/terms";
import type { Formula, Solver, Task } from "../solver";
import type { Formulas } from "./formulas";
import { Frame, renamed } from "./frame";
import { type OpenSystem, replayed, type Visit } from "./open-system";

/** Each takes the solver some tens of kilobytes, which the other methods need too. */
const MAX_FIRINGS = 10_000;

/**
 * Bounded model checking (Biere, Cimatti, Clarke and Zhu, 1999). In a round each command in turn may fire or not, as in
 * the serial steps of Ogata, Tsuchiya and Kikuno (2004). A round costs no more than a single step that chooses among the
 * commands, but can take every process through its whole body. So n rounds have every run of n statements, and many more.
 */
export class BoundedSearch {
  rounds = 0;
  private readonly solver: Solver;
  private readonly order: readonly FlatCommand[];
  private readonly firings: { readonly frame: Frame; readonly command: FlatCommand; readonly flag: Formula }[] = [];
  private readonly first: Frame;
  private last: Frame;

  constructor(
    private readonly make: Formulas,
    private readonly system: OpenSystem,
  ) {
    this.solver = make.solver();
    // A command that ends a step without a statement comes last, so that it never needs a round of its own.
    const rank = ({ process, steps }: FlatCommand): number =>
      Number(process === NO_PROCESS) + Number(steps.length === 0);
    this.order = system.commands.toSorted((a, b) => rank(a) - rank(b));
    this.first = Frame.unknown(make, system);
    this.last = this.first;
    this.solver.assert(make.any(system.initial.map((state) => this.first.is(state))));
  }

  get hasRoom(): boolean {
    return this.firings.length + this.order.length <= MAX_FIRINGS && this.rounds < MAX_FIRINGS;
  }

  addRound(): void {
    const { make } = this;
    const constraints: Formula[] = [];
    let frame = new Frame(make, this.system, this.last.values);
    for (const command of this.order) {
      checkpoint(frame.values.size >> 4);
      const flag = make.flag();
      constraints.push(make.implies(flag, frame.truth(command.guard)));
      this.firings.push({ frame, command, flag });
      frame = frame.afterOne([command], [flag]);
    }
    this.last = renamed(frame, constraints);
    this.solver.assert(make.all(constraints));
    this.rounds++;
  }

  /** Within the rounds so far. */
  *pathTo(goal: FlatTerm, patience: number): Task<Visit[] | "none" | "unknown"> {
    const { make, solver, first, last } = this;
    const flag = make.flag();
    solver.assert(make.implies(flag, last.truth(goal)));
    const isReached = yield* solver.isSatisfiable([flag], patience);
    if (!isReached) return isReached === false ? "none" : "unknown";
    const hasFired = solver.values(this.firings.map((firing) => firing.flag));
    const visits = this.firings.flatMap(({ frame, command }, at) =>
      hasFired[at] ? { state: frame.readInputs(solver), command } : [],
    );
    const path = replayed(this.system, first.read(solver), [...visits, { state: last.readInputs(solver) }]);
    if (!path) throw new Error("the solver's path cannot be executed");
    return path;
  }

  dispose(): void {
    this.solver.dispose();
  }
}
