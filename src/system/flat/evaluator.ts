import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { domainValues } from "../../ir/intervals";
import type { Command, UpdateOf } from "../command";
import type { Term, TermOf } from "../term";
import type { StateVariable, VariableTable } from "../variable";
import { type FlatState, type Observation, Unsupported } from "./flat-system";
import type { Guesses } from "./guesses";
import { Path } from "./path";
import { type FlatTerm, isTruth, type Terms } from "./terms";

const MAX_CASES = 2 ** 16;

export function slotTerm(terms: Terms, variable: StateVariable, slot: number): FlatTerm {
  const { min, max } = domainValues(variable);
  return terms.slot(slot, { low: Math.min(0, min), high: Math.max(0, max) });
}

/** Evaluates terms and assignments symbolically, along a path. It mirrors `Interpreter`. */
export abstract class Evaluator {
  protected readonly path: Path;
  /** The `enabled` terms being evaluated. While there is one, a command is only tested. */
  protected readonly asking: Term[] = [];
  /** Whether the scratch variables are 0. */
  protected startsStep = true;
  /** Where what has been evaluated since `attempt` began is a run-time error. */
  private failure: FlatTerm;

  /** @param state The state before, if it is known. Every term is then a constant. */
  constructor(
    protected readonly terms: Terms,
    protected readonly guesses: Guesses,
    protected readonly variables: VariableTable,
    protected readonly state: FlatState | undefined,
  ) {
    this.path = new Path(terms);
    this.failure = terms.false;
  }

  /** Follows every branch, and gives the condition under which the command is executable on this path. */
  protected abstract run(command: Command): FlatTerm;
  /** The guesses are wrong where this is true on the path, or on any. */
  protected abstract outgrow(condition: FlatTerm, onAnyPath?: boolean): void;
  /** The slot is assigned the value, at least in some states. */
  protected abstract note(variable: StateVariable, slot: number, value: FlatTerm): void;

  observe(term: Term): Observation {
    const [value, fails] = this.attempt(() => this.value(term));
    return { value: this.path.given(value), fails };
  }

  /** The result, and where the evaluation fails. */
  protected attempt<Result>(evaluate: () => Result): [Result, FlatTerm] {
    const outer = this.failure;
    this.failure = this.terms.false;
    const result = evaluate();
    const fails = this.path.given(this.failure);
    this.failure = outer;
    return [result, fails];
  }

  protected isControl(term: FlatTerm): term is FlatTerm & { kind: "slot" } {
    return term.kind === "slot" && this.variables.owners[term.slot].role === "control";
  }

  /** The values below `limit` that the term is guessed to have. */
  protected casesOf(term: FlatTerm, limit?: number): number[] {
    const { terms } = this;
    const [low, high] =
      limit === undefined ? [term.low, term.high] : [Math.max(0, term.low), Math.min(limit - 1, term.high)];
    if (this.isControl(term) && this.variables.owners[term.slot].owner) this.guesses.add(term.slot, 0, false);
    const listed = this.guesses.list(term);
    if (!listed && high - low >= MAX_CASES)
      throw new Unsupported("a channel or an element that is chosen among very many");
    const cases = listed
      ? [...listed].filter((value) => low <= value && value <= high).sort((a, b) => a - b)
      : Array.from({ length: Math.max(0, high - low + 1) }, (_, index) => low + index);
    checkpoint(cases.length);
    if (this.isControl(term)) this.outgrow(terms.all(cases.map((value) => terms.not(terms.equals(term, value)))), true);
    else if (cases.length <= high - low) {
      const inside = terms.and(
        terms.binary("<=", terms.constant(low), term),
        terms.binary("<=", term, terms.constant(high)),
      );
      this.outgrow(terms.all([inside, ...cases.map((value) => terms.not(terms.equals(term, value)))]));
    }
    return cases;
  }

  protected read(variable: StateVariable, element: number): FlatTerm {
    const { terms, path, state } = this;
    const slot = variable.firstSlot + element;
    const written = path.store.get(slot);
    if (written) return written;
    if (variable.storage === "temporary" || (variable.storage === "scratch" && this.startsStep)) return terms.false;
    return state ? terms.constant(state[slot] ?? 0) : path.given(slotTerm(terms, variable, slot));
  }

  protected store(variable: StateVariable, element: number, value: FlatTerm): void {
    this.note(variable, variable.firstSlot + element, value);
    this.path.write(variable.firstSlot + element, value);
  }

  protected cut(value: FlatTerm, { type: { bits, signed } }: StateVariable): FlatTerm {
    const { terms } = this;
    if (bits === 32) return value;
    if (!signed) return terms.binary("&", value, terms.constant(2 ** bits - 1));
    if (value.low >= -(2 ** (bits - 1)) && value.high < 2 ** (bits - 1)) return value;
    const spare = terms.constant(32 - bits);
    return terms.binary(">>", terms.binary("<<", value, spare), spare);
  }

  protected assign(variable: StateVariable, index: FlatTerm, value: FlatTerm): void {
    if (index.kind === "constant") {
      this.store(variable, index.value, value);
      return;
    }
    for (const element of this.casesOf(index, variable.count)) {
      const slot = variable.firstSlot + element;
      this.note(variable, slot, value);
      const isMeant = this.terms.equals(index, element);
      this.path.write(slot, this.terms.conditional(isMeant, value, this.read(variable, element)));
    }
  }

  /** The elements beyond a queue's length are 0, so they can move along with the rest. */
  protected shift({ kind, variable }: UpdateOf<"insert" | "remove">, index: FlatTerm): void {
    const { terms } = this;
    const old = Array.from({ length: variable.count }, (_, element) => this.read(variable, element));
    checkpoint(variable.count);
    for (let element = 0; element < variable.count; element++) {
      const moves = terms.binary(kind === "insert" ? "<" : "<=", index, terms.constant(element));
      const moved = old[kind === "insert" ? element - 1 : element + 1] ?? terms.false;
      if (moves !== terms.false) this.store(variable, element, terms.conditional(moves, moved, old[element]));
    }
  }

  protected value(term: Term): FlatTerm {
    const { terms } = this;
    switch (term.kind) {
      case "constant":
        return terms.constant(term.value);
      case "read": {
        const { variable } = term;
        return this.select(this.value(term.index), (element) => this.read(variable, element), variable.count);
      }
      case "unary": {
        const operand = this.value(term.operand);
        if (term.operator === "!") return terms.not(operand);
        return term.operator === "-"
          ? terms.binary("-", terms.false, operand)
          : terms.binary("^", operand, terms.constant(-1));
      }
      case "binary":
        return this.binary(term);
      case "conditional": {
        const condition = terms.truth(this.value(term.condition));
        const whenTrue = this.where(condition, () => this.value(term.whenTrue));
        return terms.conditional(
          condition,
          whenTrue,
          this.where(terms.not(condition), () => this.value(term.whenFalse)),
        );
      }
      case "checked": {
        const value = this.value(term.value);
        const isOutside = terms.or(
          terms.binary("<", value, terms.false),
          terms.binary(">=", value, terms.constant(term.limit)),
        );
        this.fail(term.limit === 0 ? terms.true : isOutside);
        return isOutside === terms.true ? terms.false : value;
      }
      case "fails":
        return this.observe(term.operand).fails;
      case "switch": {
        const on = this.path.given(this.value(term.on));
        const branch = (value: number): FlatTerm => this.value(term.cases(value));
        return this.isControl(on) ? this.byControl(on, branch) : this.select(on, branch);
      }
      case "any":
        return this.any(term.terms());
      case "sum":
        return term.terms().reduce((sum, part) => terms.binary("+", sum, this.summand(this.value(part))), terms.false);
      case "find":
        return this.find(term);
      case "enabled":
        return this.enabled(term);
    }
  }

  private fail(condition: FlatTerm): void {
    this.failure = this.terms.or(this.failure, condition);
  }

  /** Evaluates a part that counts only under the condition. Its value means nothing elsewhere. */
  private where(condition: FlatTerm, evaluate: () => FlatTerm): FlatTerm {
    const { terms, path } = this;
    const known = path.given(condition);
    if (known.kind === "constant") return known === terms.false ? known : evaluate();
    const { top } = path;
    path.assume(known);
    const [value, fails] = this.attempt(evaluate);
    path.undo(top);
    this.fail(terms.and(condition, fails));
    return value;
  }

  private select(selector: FlatTerm, branch: (value: number) => FlatTerm, limit?: number): FlatTerm {
    const { terms } = this;
    const on = this.path.given(selector);
    if (this.failure === terms.true) return terms.false;
    if (on.kind === "constant") {
      return limit === undefined || (on.value >= 0 && on.value < limit) ? branch(on.value) : terms.false;
    }
    return this.casesOf(on, limit).reduceRight((rest, value) => {
      const isMeant = terms.equals(on, value);
      return terms.conditional(
        isMeant,
        this.where(isMeant, () => branch(value)),
        rest,
      );
    }, terms.false);
  }

  /** A location is no index, and most locations give the same. So the tests are inequalities, which nothing splits. */
  private byControl(on: FlatTerm, branch: (value: number) => FlatTerm): FlatTerm {
    const { terms } = this;
    const byResult = new Map<FlatTerm, FlatTerm[]>();
    for (const value of this.casesOf(on)) {
      const isMeant = terms.equals(on, value);
      const result = this.where(isMeant, () => branch(value));
      entry(byResult, result, () => []).push(isMeant);
    }
    const [usual, ...others] = [...byResult].sort((a, b) => b[1].length - a[1].length);
    return others.reduce((rest, [result, cases]) => {
      const isOther = terms.all(cases.map((isMeant) => terms.not(isMeant)));
      if (!isTruth(rest) || !isTruth(result)) return terms.conditional(isOther, rest, result);
      if (rest === terms.true) return terms.or(isOther, result);
      return terms.or(terms.and(isOther, rest), terms.and(terms.any(cases), result));
    }, usual?.[0] ?? terms.false);
  }

  /** A choice among constants as arithmetic. A switch on a sum then has a case for each total, not for each way to it. */
  private summand(term: FlatTerm): FlatTerm {
    const { terms } = this;
    if (term.kind !== "conditional") return term;
    const scaled = (condition: FlatTerm, part: FlatTerm): FlatTerm => terms.binary("*", condition, this.summand(part));
    return terms.binary("+", scaled(term.condition, term.whenTrue), scaled(terms.not(term.condition), term.whenFalse));
  }

  private any(parts: readonly Term[]): FlatTerm {
    const { terms } = this;
    const values: FlatTerm[] = [];
    let isOpen = terms.true;
    for (const part of parts) {
      const [value, fails] = this.attempt(() => this.value(part));
      this.fail(terms.and(isOpen, fails));
      values.push(value);
      isOpen = terms.and(isOpen, terms.not(value));
      if (isOpen === terms.false) break;
    }
    const before = (later: FlatTerm, value: FlatTerm): FlatTerm => {
      if (value.kind !== "conditional") return terms.conditional(value, isTruth(value) ? terms.true : value, later);
      return terms.conditional(value.condition, before(later, value.whenTrue), before(later, value.whenFalse));
    };
    return values.reduceRight(before, terms.false);
  }

  private binary({ operator, left, right }: TermOf<"binary">): FlatTerm {
    const { terms } = this;
    const first = this.value(left);
    if (operator === "&&" || operator === "||") {
      const goesOn = operator === "&&" ? terms.truth(first) : terms.not(first);
      return terms.binary(
        operator,
        first,
        this.where(goesOn, () => this.value(right)),
      );
    }
    const second = this.value(right);
    if (operator === "/" || operator === "%") this.fail(terms.not(second));
    return terms.binary(operator, first, second);
  }

  private find({ index, count, test }: TermOf<"find">): FlatTerm {
    const { terms, path } = this;
    const limit = this.value(count);
    if (limit.high >= MAX_CASES) throw new Unsupported("a search through a very long channel");
    const hits: FlatTerm[] = [];
    let isOpen = terms.true;
    for (let at = 0; at < limit.high && isOpen !== terms.false; at++) {
      const { top } = path;
      path.write(index.firstSlot, terms.constant(at));
      const isInside = terms.binary("<", terms.constant(at), limit);
      const [passes, fails] = this.attempt(() => this.value(test));
      path.undo(top);
      this.fail(terms.all([isOpen, isInside, fails]));
      hits.push(terms.and(isInside, passes));
      isOpen = terms.and(isOpen, terms.not(hits[at]));
    }
    return hits.reduceRight((rest, hit, at) => terms.conditional(hit, terms.constant(at), rest), limit);
  }

  private enabled(term: TermOf<"enabled">): FlatTerm {
    if (this.asking.includes(term)) return this.terms.false;
    this.asking.push(term);
    const isExecutable = this.run(term.command);
    this.asking.pop();
    return isExecutable;
  }
}
