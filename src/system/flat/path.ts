import type { FlatStep } from "./flat-system";
import { equationOf, type FlatTerm, type Terms } from "./terms";

/** One way through a step so far: what it has assumed of the state before, written, and executed. */
export class Path {
  /** The slots that have been written, in terms of the state before. */
  readonly store = new Map<number, FlatTerm>();
  /** The statements named, and undefined wherever one was taken. */
  private readonly named: (FlatStep | undefined)[] = [];
  private readonly conditions: FlatTerm[] = [];
  /** The constants that the conditions make of terms. */
  private readonly facts = new Map<FlatTerm, FlatTerm>();
  private readonly log: (() => void)[] = [];

  constructor(private readonly terms: Terms) {}

  get top(): number {
    return this.log.length;
  }

  /** Takes back all since `top` had this value. */
  undo(top: number): void {
    while (this.log.length > top) this.log.pop()?.();
  }

  write(slot: number, value: FlatTerm): void {
    this.set(this.store, slot, value);
  }

  /** A statement that is named and not taken is only there to be blamed, and the next one takes its place. */
  get steps(): FlatStep[] {
    const { named } = this;
    return named.filter((step, at): step is FlatStep => step !== undefined && named[at + 1]?.joins !== step.joins);
  }

  name(step: FlatStep): void {
    this.append(this.named, step);
  }

  take(): void {
    this.append(this.named, undefined);
  }

  /** Whether a statement of the process is named. */
  involves(process: number): boolean {
    return this.named.findLast((step) => step?.pid === process) !== undefined;
  }

  /** The term, simplified by what is assumed. */
  given(term: FlatTerm): FlatTerm {
    if (term.kind === "constant" || term.kind === "slot") return this.facts.get(term) ?? term;
    const result = this.terms.rewrite(term, (part) => this.facts.get(part));
    return this.facts.get(result) ?? result;
  }

  /** The condition must be 0 or 1. */
  assume(condition: FlatTerm): void {
    const { terms } = this;
    if (condition === terms.true) return;
    if (condition.kind === "binary" && condition.operator === "&&") {
      this.assume(condition.left);
      this.assume(condition.right);
      return;
    }
    const equation = equationOf(condition);
    if (equation?.value === 0 && equation.term.kind === "binary" && equation.term.operator === "||") {
      this.assume(terms.not(equation.term.left));
      this.assume(terms.not(equation.term.right));
      return;
    }
    if (this.facts.get(condition) === terms.true) return;
    this.append(this.conditions, condition);
    this.know(condition, terms.true);
    this.know(terms.not(condition), terms.false);
    if (equation) this.know(equation.term, terms.constant(equation.value));
  }

  /** All that is assumed. Each condition is simplified by the facts about its parts, which smaller ones state. */
  guard(): FlatTerm {
    const { terms, facts } = this;
    const done = new Map<FlatTerm, FlatTerm>();
    const below = (term: FlatTerm): FlatTerm => {
      if (term.kind !== "binary") return term;
      const part = (operand: FlatTerm): FlatTerm => terms.rewrite(operand, (inner) => facts.get(inner), done);
      return terms.binary(term.operator, part(term.left), part(term.right));
    };
    return terms.all(
      this.conditions.map((condition) => {
        const equation = equationOf(condition);
        return equation ? terms.equals(below(equation.term), equation.value) : below(condition);
      }),
    );
  }

  private know(term: FlatTerm, value: FlatTerm): void {
    if (term.kind !== "constant" && !this.facts.has(term)) this.set(this.facts, term, value);
  }

  private append<Item>(list: Item[], item: Item): void {
    list.push(item);
    this.log.push(() => list.pop());
  }

  private set<Key>(map: Map<Key, FlatTerm>, key: Key, value: FlatTerm): void {
    const old = map.get(key);
    map.set(key, value);
    this.log.push(() => (old ? map.set(key, old) : map.delete(key)));
  }
}
