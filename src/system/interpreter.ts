import { checkpoint } from "../base/limits";
import { applyBinary, applyUnary } from "../ir/arithmetic";
import { truncate } from "../ir/expression";
import type { Command, CommandOf, Update, UpdateOf } from "./command";
import { DIVISION_BY_ZERO, type Fault, type Term, type TermOf } from "./term";
import { Valuation } from "./valuation";
import type { StateVariable, VariableTable } from "./variable";

/**
 * The meaning of terms, updates and commands, written plainly: the oracle for generated code and for other engines.
 * A subclass says what becomes of each way in which a command can end.
 */
export abstract class Interpreter {
  readonly state: Valuation;
  /** Once a subclass sets this, no other branch is followed and no change is taken back. */
  protected isCommitted = false;
  /** The first run-time error of the term or update being evaluated. A part that fails gives 0. */
  private error: Fault | undefined;
  private errorValue = 0;
  /** The `enabled` terms being evaluated. While there is one, a command is only tested. */
  private readonly asking: Term[] = [];

  constructor(variables: VariableTable) {
    this.state = new Valuation(variables);
  }

  protected abstract end(): void;
  protected abstract resume(command: CommandOf<"resume" | "merge">): void;
  /** A failed assertion, after which the step goes on, or a run-time error, which ends it. */
  protected abstract fault(fault: Fault, value: number): void;

  protected enter(command: CommandOf<"step" | "turn">): boolean {
    return this.run(command.next);
  }

  protected firstOption(_options: readonly Command[]): number {
    return 0;
  }

  protected take(command: CommandOf<"take">): void {
    this.perform(command);
  }

  protected note(_update: UpdateOf<"mark" | "show">): void {}

  protected store(variable: StateVariable, element: number, value: number): void {
    this.state.set(variable.firstSlot + element, truncate(value, variable.type));
  }

  /** The term's value, or undefined if it fails. */
  observe(term: Term): number | undefined {
    const { error, errorValue } = this;
    this.error = undefined;
    const value = this.value(term);
    const hasFailed = this.error !== undefined;
    this.error = error;
    this.errorValue = errorValue;
    return hasFailed ? undefined : value;
  }

  /** Follows every branch, leaves the state as it was, and tells whether the command is executable. */
  run(command: Command): boolean {
    switch (command.kind) {
      case "choice":
        return this.runAll(command.options());
      case "first":
        for (const option of command.options()) if (this.run(option)) return true;
        return false;
      case "if": {
        const truth = this.value(command.condition);
        return this.error ? this.abort() : this.run(truth === 0 ? command.whenFalse : command.whenTrue);
      }
      case "switch": {
        const value = this.value(command.on);
        return this.error ? this.abort() : this.run(command.cases(value));
      }
      case "do":
        return this.perform(command);
      case "step":
      case "turn":
        return this.asking.length > 0 ? this.run(command.next) : this.enter(command);
      case "call":
        return this.run(command.procedure.body());
      case "take":
        if (this.asking.length === 0) this.take(command);
        return true;
      case "resume":
      case "merge":
        if (this.asking.length === 0) this.resume(command);
        return true;
      case "end":
        if (this.asking.length === 0) this.end();
        return true;
    }
  }

  private runAll(options: readonly Command[]): boolean {
    const { length } = options;
    // Options that are blocked reach no other checkpoint.
    checkpoint(length >> 4);
    let isExecutable = false;
    for (let left = length, at = this.firstOption(options); left > 0 && !this.isCommitted; left--) {
      if (this.run(options[at])) isExecutable = true;
      if (++at === length) at = 0;
    }
    return isExecutable;
  }

  protected perform({ updates, next }: CommandOf<"do" | "take">): boolean {
    checkpoint();
    const { top } = this.state;
    const isExecutable = this.apply(updates) ? this.run(next) : this.abort();
    if (!this.isCommitted) this.state.undo(top);
    return isExecutable;
  }

  /** Forgets where it was when an exception passed through it. */
  protected reset(): void {
    this.error = undefined;
    this.isCommitted = false;
    if (this.asking.length > 0) this.asking.length = 0;
  }

  private abort(): true {
    const { error } = this;
    this.error = undefined;
    if (error && this.asking.length === 0) this.fault(error, this.errorValue);
    return true;
  }

  private raise(fault: Fault, value: number): number {
    if (!this.error) {
      this.error = fault;
      this.errorValue = value;
    }
    return 0;
  }

  /** False after a run-time error. */
  private apply(updates: readonly Update[]): boolean {
    for (const update of updates) {
      this.update(update);
      if (this.error) return false;
    }
    return true;
  }

  private update(update: Update): void {
    switch (update.kind) {
      case "assign": {
        const element = this.value(update.index);
        const value = this.value(update.value);
        if (!this.error) this.store(update.variable, element, value);
        return;
      }
      case "fill": {
        const value = this.value(update.value);
        if (this.error) return;
        for (let at = update.first; at < update.variable.count; at++) this.store(update.variable, at, value);
        return;
      }
      case "clear":
        for (const { firstSlot, count } of update.variables) {
          for (let at = 0; at < count; at++) this.state.set(firstSlot + at, 0);
        }
        return;
      case "insert":
      case "remove":
        this.shift(update);
        return;
      case "switch": {
        const value = this.value(update.on);
        if (!this.error) this.apply(update.cases(value));
        return;
      }
      case "evaluate":
        this.value(update.value);
        return;
      case "assert":
        if (this.value(update.condition) === 0 && !this.error && this.asking.length === 0) this.fault(update.fault, 0);
        return;
      case "mark":
      case "show":
        if (this.asking.length === 0) this.note(update);
        return;
    }
  }

  private shift({ kind, variable, index }: UpdateOf<"insert" | "remove">): void {
    const { state } = this;
    const from = variable.firstSlot + this.value(index);
    const end = variable.firstSlot + (variable.lengthIn ? state.get(variable.lengthIn.firstSlot) : variable.count);
    if (kind === "insert") for (let slot = end; slot > from; slot--) state.set(slot, state.get(slot - 1));
    else for (let slot = from; slot < end; slot++) state.set(slot, slot + 1 < end ? state.get(slot + 1) : 0);
  }

  private value(term: Term): number {
    switch (term.kind) {
      case "constant":
        return term.value;
      case "read":
        return this.state.get(term.variable.firstSlot + this.value(term.index));
      case "binary":
        return this.binary(term);
      case "unary":
        return applyUnary(term.operator, this.value(term.operand));
      case "conditional":
        return this.value(this.value(term.condition) === 0 ? term.whenFalse : term.whenTrue);
      case "checked": {
        const value = this.value(term.value);
        return value >= 0 && value < term.limit ? value : this.raise(term.fault, value);
      }
      case "fails":
        return Number(this.observe(term.operand) === undefined);
      case "switch": {
        const value = this.value(term.on);
        return this.error ? 0 : this.value(term.cases(value));
      }
      case "sum": {
        let sum = 0;
        for (const part of term.terms()) sum = (sum + this.value(part)) | 0;
        return sum;
      }
      case "any":
        for (const part of term.terms()) {
          const value = this.value(part);
          if (value !== 0) return value;
        }
        return 0;
      case "find":
        return this.find(term);
      case "enabled":
        return this.isEnabled(term);
    }
  }

  private binary({ operator, left, right }: TermOf<"binary">): number {
    const first = this.value(left);
    if (operator === "&&") return first !== 0 && this.value(right) !== 0 ? 1 : 0;
    if (operator === "||") return first !== 0 || this.value(right) !== 0 ? 1 : 0;
    return applyBinary(operator, first, this.value(right)) ?? this.raise(DIVISION_BY_ZERO, 0);
  }

  private find({ index, count, test }: TermOf<"find">): number {
    const { state } = this;
    const [top, limit] = [state.top, this.value(count)];
    let found = 0;
    for (; found < limit; found++) {
      state.set(index.firstSlot, found);
      if (this.value(test) !== 0) break;
    }
    state.undo(top);
    return found;
  }

  private isEnabled(term: TermOf<"enabled">): number {
    if (this.error || this.asking.includes(term)) return 0;
    this.asking.push(term);
    const isExecutable = this.run(term.command);
    this.asking.pop();
    return Number(isExecutable);
  }
}
