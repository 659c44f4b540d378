import type { Command, CommandOf, SourceStep } from "../../system/command";
import type { Term } from "../../system/term";
import type { VariableTable } from "../../system/variable";
import { type Diagram, type Diagrams, Undecided } from "./diagrams";
import { Evaluation, type Store } from "./evaluation";

/** Where `guard` is true, a step can come to these values. */
export interface Branch {
  readonly guard: Diagram;
  readonly store: Store;
  /** The latest statement. */
  readonly step?: SourceStep;
}

/** Something that a statement does, and where it does. */
export interface Occurrence {
  readonly condition: Diagram;
  readonly step?: SourceStep;
}

/** After which statement a step that goes on is taken up first. Any order is right, and a good one merges more. */
export type Schedule = (step: SourceStep) => number;

interface Pending extends Branch {
  readonly command: CommandOf<"resume">;
  readonly rank: number;
}

/**
 * Executes a command in all states at once. Branches that exclude one another are merged where they meet again, so a
 * loop over N processes with a test in each pass leaves one branch and not 2^N. Only real choices stay apart.
 */
export class Execution extends Evaluation {
  /** The successors. */
  readonly outcomes: Branch[] = [];
  /** Where an assertion fails or there is a run-time error, and where there is the latter. */
  failed = this.diagrams.false;
  faulty = this.diagrams.false;
  /** By event. */
  readonly events = new Map<number, Occurrence>();
  /** These serve only to say which statement is to blame. */
  readonly written: (Occurrence & { readonly slot: number })[] = [];
  readonly failures: Occurrence[] = [];
  private readonly pending: Pending[] = [];
  private step: SourceStep | undefined;

  constructor(
    diagrams: Diagrams,
    initial: (slot: number) => Diagram,
    private readonly variables: VariableTable,
    private readonly schedule: Schedule,
  ) {
    super(diagrams, initial);
  }

  /** Follows the command to its ends, and tells where it is executable. It returns only if no loop is endless. */
  complete(command: Command): Diagram {
    const { diagrams: d, pending } = this;
    const executable = this.run(command, { guard: d.true, store: new Map() });
    for (let next = pending.pop(); next; next = pending.pop()) {
      const goesOn = this.run(next.command.procedure.body(), next);
      this.run(next.command.otherwise, { ...next, guard: d.without(next.guard, goesOn) });
    }
    return executable;
  }

  /** The term's value, or -1 where it fails. */
  observe(term: Term): Diagram {
    const { diagrams: d } = this;
    const [value, fails] = this.attempt(() => this.value(term, new Map(), d.true));
    return d.ite(fails, d.constant(-1), value);
  }

  protected executable(command: Command, store: Store, guard: Diagram): Diagram {
    return this.run(command, { guard, store, step: this.step });
  }

  protected failsAssertion(condition: Diagram): void {
    if (this.asking.length > 0 || condition === this.diagrams.false) return;
    this.failed = this.diagrams.or(this.failed, condition);
    this.failures.push({ condition, step: this.step });
  }

  protected marks(event: number, condition: Diagram): void {
    if (this.asking.length > 0) return;
    const earlier = this.events.get(event)?.condition ?? this.diagrams.false;
    this.events.set(event, { condition: this.diagrams.or(earlier, condition), step: this.step });
  }

  protected writes(slot: number, condition: Diagram): void {
    this.written.push({ slot, condition, step: this.step });
  }

  /** The part of the branch's guard where the command is executable. */
  private run(command: Command, branch: Branch): Diagram {
    const { diagrams: d } = this;
    const { guard, store } = branch;
    if (guard === d.false) return guard;
    d.spend();
    const under = (next: Command, condition: Diagram): Diagram => this.run(next, { ...branch, guard: condition });
    const isAsked = this.asking.length > 0;
    switch (command.kind) {
      case "choice":
        return command.options().reduce((some, option) => d.or(some, under(option, guard)), d.false);
      case "first":
        return command.options().reduce((some, option) => d.or(some, under(option, d.without(guard, some))), d.false);
      case "if": {
        const [truth, fails] = this.guarded(branch, () => d.truth(this.value(command.condition, store, guard)));
        const rest = d.without(guard, fails);
        const whenTrue = under(command.whenTrue, d.and(rest, truth));
        return d.or(fails, d.or(whenTrue, under(command.whenFalse, d.without(rest, truth))));
      }
      case "switch": {
        const [value, fails] = this.guarded(branch, () => this.value(command.on, store, guard));
        const rest = d.without(guard, fails);
        return d
          .cases(value, rest)
          .reduce((some, [on, condition]) => d.or(some, under(command.cases(on), d.and(rest, condition))), fails);
      }
      case "do":
        return this.perform(command, branch);
      case "take":
        if (!isAsked) this.perform(command, branch);
        return guard;
      case "step":
        return this.run(command.next, { guard, store, step: command.source });
      case "turn":
        return this.run(command.next, branch);
      case "call":
        return this.run(command.procedure.body(), branch);
      case "resume":
        if (!isAsked) this.postpone(command, branch);
        return guard;
      case "merge":
        throw new Undecided();
      case "end":
        if (!isAsked) this.outcomes.push(branch);
        return guard;
    }
  }

  /** As `attempt`, and notes the run-time errors. */
  private guarded<Result>({ step }: Branch, work: () => Result): [Result, Diagram] {
    this.step = step;
    const [result, fails] = this.attempt(work);
    this.failsAssertion(fails);
    if (this.asking.length === 0) this.faulty = this.diagrams.or(this.faulty, fails);
    return [result, fails];
  }

  private perform({ updates, next }: CommandOf<"do" | "take">, branch: Branch): Diagram {
    const { diagrams: d } = this;
    const store = new Map(branch.store);
    d.spend(store.size >> 3);
    const [, fails] = this.guarded(branch, () => {
      for (const update of updates) this.update(update, store, branch.guard, d.true);
    });
    return d.or(fails, this.run(next, { guard: d.without(branch.guard, fails), store, step: branch.step }));
  }

  private postpone(command: CommandOf<"resume">, { guard, store, step }: Branch): void {
    const { diagrams: d, pending } = this;
    d.spend(pending.length >> 3);
    const index = pending.findIndex(
      (other) =>
        other.command.procedure === command.procedure &&
        other.command.otherwise === command.otherwise &&
        d.and(other.guard, guard) === d.false,
    );
    if (index < 0) {
      const rank = step ? this.schedule(step) : 0;
      pending.splice(pending.findLastIndex((other) => other.rank > rank) + 1, 0, { guard, store, step, command, rank });
      return;
    }
    const other = pending[index];
    const merged: Store = new Map();
    for (const slot of new Set([...store.keys(), ...other.store.keys()])) {
      if (this.variables.owners[slot].storage === "temporary") continue;
      merged.set(slot, d.ite(guard, this.valueAt(store, slot), this.valueAt(other.store, slot)));
    }
    pending[index] = { ...other, guard: d.or(other.guard, guard), store: merged };
  }
}
