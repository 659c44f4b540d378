import type { Command, Update, UpdateOf } from "../../system/command";
import type { Term, TermOf } from "../../system/term";
import type { StateVariable } from "../../system/variable";
import type { Diagram, Diagrams } from "./diagrams";

/** The slots that have been written, with their values as functions of the state in which the step began. */
export type Store = Map<number, Diagram>;

/**
 * The meaning of terms and updates in all states at once; system/interpreter gives it for one. Each method is given
 * the condition `care` under which it is reached. Its result means nothing elsewhere, nor where it fails.
 */
export abstract class Evaluation {
  /** Where the term or update in hand is a run-time error. */
  private fails: Diagram;
  /** The `enabled` terms being evaluated. While there is one, a command is only tested. */
  protected readonly asking: Term[] = [];

  constructor(
    readonly diagrams: Diagrams,
    private readonly initial: (slot: number) => Diagram,
  ) {
    this.fails = diagrams.false;
  }

  protected abstract executable(command: Command, store: Store, care: Diagram): Diagram;
  protected abstract failsAssertion(condition: Diagram): void;
  protected abstract marks(event: number, condition: Diagram): void;
  protected abstract writes(slot: number, condition: Diagram): void;

  valueAt(store: Store, slot: number): Diagram {
    return store.get(slot) ?? this.initial(slot);
  }

  /** The result of the work, and where it fails. */
  attempt<Result>(work: () => Result): [result: Result, fails: Diagram] {
    const outer = this.fails;
    this.fails = this.diagrams.false;
    const outcome: [Result, Diagram] = [work(), this.fails];
    this.fails = outer;
    return outcome;
  }

  value(term: Term, store: Store, care: Diagram): Diagram {
    const { diagrams: d } = this;
    if (term.kind === "constant") return d.constant(term.value);
    if (care === d.false) return d.false;
    d.spend();
    const part = (operand: Term, condition = d.true): Diagram => this.value(operand, store, d.and(care, condition));
    const select = (cases: [number, Diagram][], of: (value: number, condition: Diagram) => Diagram): Diagram =>
      cases.reduce((rest, [value, condition]) => d.ite(condition, of(value, condition), rest), d.false);
    switch (term.kind) {
      case "read":
        return select(this.elements(term.variable, part(term.index), care), (slot) => this.valueAt(store, slot));
      case "unary": {
        const operand = part(term.operand);
        if (term.operator === "!") return d.not(d.truth(operand));
        return d.binary("-", d.constant(term.operator === "-" ? 0 : -1), operand);
      }
      case "binary":
        return this.binary(term, part, care);
      case "conditional": {
        const condition = d.truth(part(term.condition));
        return d.ite(condition, part(term.whenTrue, condition), part(term.whenFalse, d.not(condition)));
      }
      case "checked": {
        const value = part(term.value);
        const passes = d.and(d.binary(">=", value, d.false), d.binary("<", value, d.constant(term.limit)));
        this.fails = d.or(this.fails, d.without(care, passes));
        return d.ite(passes, value, d.false);
      }
      case "fails":
        return this.attempt(() => part(term.operand))[1];
      case "switch":
        return select(this.cases(part(term.on), care), (value, condition) => part(term.cases(value), condition));
      case "sum":
        return term.terms().reduce((sum, summand) => d.binary("+", sum, part(summand)), d.false);
      case "any":
        return term.terms().reduce((found, next) => {
          const isFound = d.truth(found);
          return d.ite(isFound, found, part(next, d.not(isFound)));
        }, d.false);
      case "find":
        return this.find(term, store, care);
      case "enabled": {
        if (this.asking.includes(term)) return d.false;
        this.asking.push(term);
        const executable = this.executable(term.command, store, care);
        this.asking.pop();
        return executable;
      }
    }
  }

  /** Changes the store where `where` is true. */
  protected update(update: Update, store: Store, care: Diagram, where: Diagram): void {
    const { diagrams: d } = this;
    const value = (term: Term): Diagram => this.value(term, store, care);
    const write = (slot: number, written: Diagram, condition = d.true): void => {
      store.set(slot, d.ite(d.and(where, condition), written, this.valueAt(store, slot)));
      this.writes(slot, care);
    };
    switch (update.kind) {
      case "assign": {
        const elements = this.elements(update.variable, value(update.index), care);
        const written = d.cut(value(update.value), update.variable.type);
        for (const [slot, condition] of elements) write(slot, written, elements.length > 1 ? condition : d.true);
        return;
      }
      case "fill": {
        const { firstSlot, count, type } = update.variable;
        const written = d.cut(value(update.value), type);
        for (let at = update.first; at < count; at++) write(firstSlot + at, written);
        return;
      }
      case "clear":
        for (const { firstSlot, count } of update.variables) {
          for (let at = 0; at < count; at++) write(firstSlot + at, d.false);
        }
        return;
      case "insert":
      case "remove":
        for (const change of this.shifted(update, store, care)) write(...change);
        return;
      case "switch":
        for (const [selected, condition] of this.cases(value(update.on), care)) {
          for (const inner of update.cases(selected))
            this.update(inner, store, d.and(care, condition), d.and(where, condition));
        }
        return;
      case "evaluate":
        value(update.value);
        return;
      case "assert":
        this.failsAssertion(d.without(care, d.truth(value(update.condition))));
        return;
      case "mark":
        for (const [event, condition] of this.cases(value(update.event), care))
          this.marks(event, d.without(d.and(care, condition), this.fails));
        return;
      case "show":
        return;
    }
  }

  private cases(value: Diagram, care: Diagram): [number, Diagram][] {
    return this.diagrams.cases(value, this.diagrams.without(care, this.fails));
  }

  /** The slots that the index can select, each with its condition. */
  private elements({ firstSlot, count }: StateVariable, index: Diagram, care: Diagram): [number, Diagram][] {
    const within = this.cases(index, care).filter(([element]) => element >= 0 && element < count);
    return within.map(([element, condition]) => [firstSlot + element, condition]);
  }

  private binary(
    { operator, left, right }: TermOf<"binary">,
    part: (operand: Term, condition?: Diagram) => Diagram,
    care: Diagram,
  ): Diagram {
    const { diagrams: d } = this;
    const first = part(left);
    if (operator === "&&") return d.and(d.truth(first), d.truth(part(right, d.truth(first))));
    if (operator === "||") return d.or(d.truth(first), d.truth(part(right, d.not(d.truth(first)))));
    const second = part(right);
    if (operator === "/" || operator === "%") this.fails = d.or(this.fails, d.without(care, d.truth(second)));
    return d.binary(operator, first, second);
  }

  private find({ index, count, test }: TermOf<"find">, store: Store, care: Diagram): Diagram {
    const { diagrams: d } = this;
    let found = this.value(count, store, care);
    const limit = found;
    for (let at = 0, open = care; ; at++) {
      open = d.and(open, d.binary("<", d.constant(at), limit));
      if (open === d.false) return found;
      const trial = new Map(store).set(index.firstSlot, d.constant(at));
      const passes = d.and(open, d.truth(this.value(test, trial, open)));
      found = d.ite(passes, d.constant(at), found);
      open = d.without(open, passes);
    }
  }

  /** The writes by which a queue's elements move. */
  private shifted(
    { kind, variable, index }: UpdateOf<"insert" | "remove">,
    store: Store,
    care: Diagram,
  ): [slot: number, value: Diagram, condition: Diagram][] {
    const { diagrams: d } = this;
    const { firstSlot, count, lengthIn } = variable;
    const from = this.value(index, store, care);
    const length = lengthIn ? this.valueAt(store, lengthIn.firstSlot) : d.constant(count);
    const longest = this.cases(length, care).at(-1)?.[0] ?? 0;
    const element = (at: number): Diagram => (at >= 0 && at < count ? this.valueAt(store, firstSlot + at) : d.false);
    return Array.from({ length: Math.min(count, longest + 1) }, (_, at) => {
      const is = (operator: "<" | "<=" | ">" | ">=", limit: Diagram, offset = 0): Diagram =>
        d.binary(operator, d.constant(at + offset), limit);
      return kind === "insert"
        ? [firstSlot + at, element(at - 1), d.and(is(">", from), is("<=", length))]
        : [firstSlot + at, d.ite(is("<", length, 1), element(at + 1), d.false), d.and(is(">=", from), is("<", length))];
    });
  }
}
