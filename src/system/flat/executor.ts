import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { BLOCKED, type Command, type CommandOf, type Procedure, type Update } from "../command";
import type { StateVariable, VariableTable } from "../variable";
import { Evaluator } from "./evaluator";
import {
  type FlatFault,
  type FlatState,
  type FlatStep,
  NO_PROCESS,
  type Occurrence,
  type Rule,
  type Write,
} from "./flat-system";
import type { Guesses } from "./guesses";
import type { FlatTerm, Terms } from "./terms";

/** A path through a step to its end, or to the point at which it is cut. */
export interface Branch extends Rule {
  readonly process: number;
  readonly steps: readonly FlatStep[];
  /** The number of the point in `Cuts`, or 0 at the end of the step. */
  readonly cut: number;
}

/** What executing commands has found. */
export class Findings {
  readonly branches: Branch[] = [];
  readonly faults: FlatFault[] = [];
  readonly marks: (Occurrence & { readonly event: number })[] = [];
  readonly outgrown: FlatTerm[] = [];
  /** The processes that were seen to start for the first time. */
  newProcesses = 0;

  private get lists(): unknown[][] {
    return [this.branches, this.faults, this.marks, this.outgrown];
  }

  /** A function that takes back what is found from now on. */
  checkpoint(): () => void {
    const lengths = this.lists.map(({ length }) => length);
    return () => {
      for (const [index, list] of this.lists.entries()) list.length = lengths[index];
    };
  }
}

/** The points at which steps are cut, numbered from 1. */
export class Cuts {
  readonly points: { readonly command: CommandOf<"resume">; readonly pid: number }[] = [];
  /** The procedures at which unrolling has proved too long. */
  readonly failed = new Set<Procedure>();
  private readonly numbers = new Map<Procedure, Map<Command, number>>();

  numberOf(command: CommandOf<"resume">, pid: number): number {
    const numbers = entry(this.numbers, command.procedure, () => new Map<Command, number>());
    return entry(numbers, command.otherwise, () => this.points.push({ command, pid }));
  }
}

/** An atomic sequence stays whole if it has at most so many branches, and none of more statements than this. */
const MAX_BRANCHES = 256;
const MAX_STATEMENTS = 300;

class TooLong extends Error {}
const TOO_LONG = new TooLong();

/** Symbolic execution of commands (King, "Symbolic execution and program testing", 1976). It mirrors `Interpreter`. */
export class Executor extends Evaluator {
  readonly found = new Findings();
  private process = NO_PROCESS;
  /** Who has control at the point at which the execution began. */
  private resumed = NO_PROCESS;
  private statements = 0;
  /** While an atomic sequence is unrolled, the number of branches that it must not pass. */
  private lastBranch: number | undefined;
  private isCutting = false;
  /** The path has started a process that is not known to exist. */
  private isOutgrown = false;

  constructor(
    terms: Terms,
    guesses: Guesses,
    variables: VariableTable,
    private readonly cuts: Cuts,
    state?: FlatState,
  ) {
    super(terms, guesses, variables, state);
  }

  /** Executes a whole step where the condition holds, and gives the condition under which that is executable. */
  start(command: Command, condition = this.terms.true): FlatTerm {
    const { top } = this.path;
    this.path.assume(condition);
    const isExecutable = this.run(command);
    this.path.undo(top);
    return isExecutable;
  }

  /** Goes on from a cut, where the condition holds. */
  resumeAt(cut: number, condition = this.terms.true): void {
    const { command, pid } = this.cuts.points[cut - 1];
    [this.startsStep, this.isCutting, this.resumed] = [false, true, pid];
    this.assuming(condition, () => this.firstOf([command.procedure.body(), command.otherwise]));
    [this.startsStep, this.isCutting, this.resumed] = [true, false, NO_PROCESS];
  }

  protected outgrow(condition: FlatTerm, onAnyPath = false): void {
    if (onAnyPath) {
      this.found.outgrown.push(condition);
      return;
    }
    this.assuming(this.path.given(condition), () => {
      this.found.outgrown.push(this.path.guard());
      return this.terms.true;
    });
  }

  protected run(command: Command): FlatTerm {
    const { terms, path } = this;
    const isAsking = this.asking.length > 0;
    switch (command.kind) {
      case "choice":
        return terms.any(command.options().map((option) => this.run(option)));
      case "first":
        return this.firstOf(command.options());
      case "if": {
        const { value, fails } = this.observe(command.condition);
        return this.unless(fails, () => {
          const condition = terms.truth(value);
          const whenTrue = this.assuming(condition, () => this.run(command.whenTrue));
          const whenFalse = this.assuming(terms.not(condition), () => this.run(command.whenFalse));
          if (whenTrue === condition && whenFalse === terms.not(condition)) return terms.true;
          return terms.or(whenTrue, whenFalse);
        });
      }
      case "switch": {
        const { value, fails } = this.observe(command.on);
        const isBlocked = (on: number): boolean => command.cases(on) === BLOCKED;
        return this.unless(fails, () => this.branch(value, (on) => this.run(command.cases(on)), isBlocked));
      }
      case "do":
        return this.perform(command.updates, 0, () => this.run(command.next));
      case "take": {
        const { top } = path;
        path.take();
        if (!isAsking) this.perform(command.updates, 0, () => this.run(command.next));
        path.undo(top);
        return terms.true;
      }
      case "step": {
        const { top } = path;
        path.name({ ...command.source, joins: command.joins });
        const isExecutable = this.run(command.next);
        path.undo(top);
        return isExecutable;
      }
      case "turn": {
        const outer = this.process;
        if (outer === NO_PROCESS && this.startsStep) this.process = command.process;
        const isExecutable = this.run(command.next);
        this.process = outer;
        return isExecutable;
      }
      case "call":
        return this.run(command.procedure.body());
      case "resume":
        if (!isAsking) this.resume(command);
        return terms.true;
      case "merge":
        return isAsking ? terms.true : terms.or(terms.true, this.run(command.otherwise));
      case "end":
        if (!isAsking) this.end(0);
        return terms.true;
    }
  }

  /**
   * Only an execution from a known state shows which process a statement starts, and with which values. Otherwise it
   * would seem to start one at every pid, each with the arguments of all.
   */
  protected note({ owner, role, storage }: StateVariable, slot: number, value: FlatTerm): void {
    const { path, guesses } = this;
    if (storage === "temporary") return;
    const isNew = owner && owner.process !== this.resumed && !path.involves(owner.process);
    if (isNew && role === "control") {
      const { pid, transition } = path.steps.at(-1) ?? {};
      const before = [...path.store.keys()].filter((other) => this.variables.owners[other].role === "control").length;
      const birth = `${pid} ${transition} ${before} ${slot} ${value.id}`;
      if (this.state && guesses.births.size < guesses.births.add(birth).size) this.found.newProcesses++;
      this.isOutgrown = !guesses.births.has(birth);
    }
    if (this.state || !isNew) guesses.assign(slot, value, role === "data");
  }

  /** The condition, and that what is run under it is executable. */
  private assuming(condition: FlatTerm, run: () => FlatTerm): FlatTerm {
    const { terms, path } = this;
    if (condition === terms.false) return condition;
    checkpoint(10);
    const { top } = path;
    path.assume(condition);
    const isExecutable = run();
    path.undo(top);
    return terms.and(condition, isExecutable);
  }

  private firstOf(options: readonly Command[]): FlatTerm {
    const { terms, path } = this;
    const { top } = path;
    const conditions: FlatTerm[] = [];
    for (const option of options) {
      const isExecutable = this.run(option);
      conditions.push(isExecutable);
      if (conditions.length === options.length) break;
      const isBlocked = path.given(terms.not(isExecutable));
      if (isBlocked === terms.false) break;
      path.assume(isBlocked);
    }
    path.undo(top);
    return terms.any(conditions);
  }

  /** The cases for which `isBlocked` is true are passed over, to save time. */
  private branch(on: FlatTerm, run: (value: number) => FlatTerm, isBlocked?: (value: number) => boolean): FlatTerm {
    const { terms, path, guesses } = this;
    if (on.kind === "constant") return run(on.value);
    let head: FlatTerm = on;
    while (head.kind === "binary") head = head.left;
    const test = head.kind === "conditional" && path.given(head.condition);
    if (test && test.kind !== "constant") {
      const where = (condition: FlatTerm, value: FlatTerm): FlatTerm =>
        this.assuming(condition, () => {
          const decided = terms.rewrite(on, (part) => (part === head ? value : undefined));
          return this.branch(path.given(decided), run, isBlocked);
        });
      const { whenTrue, whenFalse } = head as FlatTerm & { kind: "conditional" };
      return terms.or(where(test, whenTrue), where(terms.not(test), whenFalse));
    }
    const conditions = new Map<number, FlatTerm>();
    const follow = (value: number): void => {
      if (conditions.has(value) || isBlocked?.(value)) return;
      const isMeant = path.given(terms.equals(on, value));
      const isExecutable = this.assuming(isMeant, () => run(value));
      conditions.set(value, isExecutable);
    };
    // A process's steps show its further locations, so that one pass finds them all.
    if (this.isControl(on)) for (const value of guesses.setOf(on.slot)) follow(value);
    for (const value of this.casesOf(on)) follow(value);
    return terms.any([...conditions.values()]);
  }

  /** Notes a run-time error where the condition holds, and goes on where it does not. */
  private unless(fails: FlatTerm, run: () => FlatTerm): FlatTerm {
    const { terms } = this;
    if (fails === terms.false) return run();
    this.fault(fails, true);
    const isExecutable = this.assuming(terms.not(fails), run);
    return isExecutable === terms.not(fails) ? terms.true : terms.or(fails, isExecutable);
  }

  private fault(condition: FlatTerm, isError: boolean): void {
    if (this.asking.length > 0) return;
    this.assuming(condition, () => {
      this.found.faults.push({ guard: this.path.guard(), process: this.process, steps: this.path.steps, isError });
      return condition;
    });
  }

  private perform(updates: readonly Update[], first: number, then: () => FlatTerm): FlatTerm {
    const { top } = this.path;
    const isExecutable = this.apply(updates, first, then);
    this.path.undo(top);
    return isExecutable;
  }

  private apply(updates: readonly Update[], first: number, then: () => FlatTerm): FlatTerm {
    const { terms } = this;
    for (let at = first; at < updates.length; at++) {
      const update = updates[at];
      const rest = (): FlatTerm => this.perform(updates, at + 1, then);
      if (update.kind === "switch") {
        const { value, fails } = this.observe(update.on);
        return this.unless(fails, () => this.branch(value, (on) => this.perform(update.cases(on), 0, rest)));
      }
      const [commit, fails] = this.attempt(() => this.prepare(update));
      const isGoingOn = (): boolean => {
        commit();
        if (!this.isOutgrown) return true;
        this.isOutgrown = false;
        this.outgrow(terms.true);
        return false;
      };
      if (fails !== terms.false) return this.unless(fails, () => (isGoingOn() ? rest() : terms.true));
      if (!isGoingOn()) return terms.true;
    }
    return then();
  }

  /** Evaluates the update's terms, and gives what is to be done where none fails. */
  private prepare(update: Exclude<Update, { kind: "switch" }>): () => void {
    const { terms, path } = this;
    switch (update.kind) {
      case "assign": {
        const [index, value] = [this.value(update.index), this.value(update.value)];
        return () => this.assign(update.variable, path.given(index), this.cut(value, update.variable));
      }
      case "fill": {
        const value = this.cut(this.value(update.value), update.variable);
        return () => {
          for (let at = update.first; at < update.variable.count; at++) this.store(update.variable, at, value);
        };
      }
      case "clear":
        return () => {
          for (const { firstSlot, count } of update.variables) {
            for (let at = 0; at < count; at++) path.write(firstSlot + at, terms.false);
          }
        };
      case "insert":
      case "remove": {
        const index = this.value(update.index);
        return () => this.shift(update, path.given(index));
      }
      case "evaluate":
        this.value(update.value);
        return () => {};
      case "assert": {
        const condition = this.value(update.condition);
        return () => this.fault(path.given(terms.not(condition)), false);
      }
      case "mark": {
        const event = this.value(update.event);
        return () => this.mark(path.given(event));
      }
      case "show":
        return () => {};
    }
  }

  private mark(event: FlatTerm): void {
    if (this.asking.length > 0 || this.state) return;
    this.branch(event, (value) => {
      this.found.marks.push({ event: value, guard: this.path.guard(), process: this.process });
      return event;
    });
  }

  /** An atomic sequence is unrolled if it can be, and else cut wherever its ways join, as they do in a loop. */
  private resume(command: CommandOf<"resume">): void {
    const { path, found, cuts } = this;
    const { procedure, otherwise } = command;
    const goOn = (): void => {
      this.statements++;
      this.firstOf([procedure.body(), otherwise]);
      this.statements--;
    };
    if (this.lastBranch !== undefined) {
      if (this.statements > MAX_STATEMENTS || found.branches.length > this.lastBranch) throw TOO_LONG;
      goOn();
    } else if (this.isCutting || cuts.failed.has(procedure)) {
      const outer = this.isCutting;
      this.isCutting = true;
      if (!procedure.isShared && this.statements < MAX_STATEMENTS) goOn();
      else this.end(cuts.numberOf(command, path.steps.at(-1)?.pid ?? this.resumed));
      this.isCutting = outer;
    } else {
      const [top, forget, { process }] = [path.top, found.checkpoint(), this];
      this.lastBranch = found.branches.length + MAX_BRANCHES;
      try {
        goOn();
        this.lastBranch = undefined;
      } catch (error) {
        if (error !== TOO_LONG) throw error;
        [this.lastBranch, this.statements, this.process] = [undefined, 0, process];
        path.undo(top);
        forget();
        cuts.failed.add(procedure);
        this.resume(command);
      }
    }
  }

  private end(cut: number): void {
    const { path, terms } = this;
    const guard = path.guard();
    if (guard === terms.false) return;
    const writes: Write[] = [];
    for (const [slot, value] of path.store) {
      const { storage } = this.variables.owners[slot];
      if (storage === "state" || (storage === "scratch" && cut !== 0)) writes.push({ slot, value: path.given(value) });
    }
    this.found.branches.push({ guard, writes, process: this.process, steps: path.steps, cut });
  }
}
