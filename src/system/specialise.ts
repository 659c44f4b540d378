import { checkpoint } from "../base/limits";
import {
  ANY,
  admits,
  BOOLEAN,
  binaryValues,
  domainValues,
  exactly,
  isZero,
  mayBe,
  oneOf,
  spanning,
  unaryValues,
  type Values,
} from "../ir/intervals";
import {
  BLOCKED,
  type Command,
  choice,
  evaluate,
  first,
  type Procedure,
  perform,
  procedure,
  step,
  take,
  type Update,
  when,
} from "./command";
import type { Cases } from "./lazy";
import { after, binary, checked, conditional, constant, joined, type Term, type TermOf, unary, ZERO } from "./term";
import { type Bounds, elementsWithin, type StateVariable } from "./variable";

interface Facts {
  readonly values: Values;
  readonly mayFail: boolean;
}

/** A front end switches on small numbers, or on a control variable. */
const MAX_CASES = 2 ** 20;
/** More values than this are summed up by their range. */
const MAX_LISTED = 256;

function union(all: readonly Values[]): Values {
  const lists = all.map(({ min, max, only }) => (min === max ? [min] : only));
  const listed = lists.includes(undefined) ? undefined : new Set(lists.flatMap((list) => list ?? []));
  if (listed && listed.size <= MAX_LISTED) return oneOf([...listed]);
  return all.reduce((one, other) => spanning(one.min, one.max, other.min, other.max));
}

/**
 * Partial evaluation under bounds. What it returns agrees with the original in every state within them, and is finite:
 * its lists are fixed, it has no `sum` or `any`, and `branches` lists each switch. The bodies of procedures remain lazy.
 */
export class Specialiser {
  private readonly terms = new Map<Term, Term>();
  private readonly commands = new Map<Command, Command>();
  private readonly procedures = new Map<Procedure, Procedure>();
  private readonly switches = new Map<Update, readonly Update[]>();
  private readonly facts = new Map<Term, Facts>();

  constructor(readonly bounds: Bounds) {}

  /** The values that a specialised term has when it does not fail. */
  valuesOf(term: Term): Values {
    return this.factsOf(term).values;
  }

  mayFail(term: Term): boolean {
    return this.factsOf(term).mayFail;
  }

  /** Each distinct branch of a specialised switch, with the values that lead to it. */
  branches<Branch>({ on, cases }: { readonly on: Term; readonly cases: Cases<Branch> }): Map<Branch, number[]> {
    const { min, max, only } = this.valuesOf(on);
    if (!only && max - min >= MAX_CASES) throw new Error("a switch has too many cases to list");
    const branches = new Map<Branch, number[]>();
    for (const value of only ?? Array.from({ length: max - min + 1 }, (_, index) => min + index)) {
      const branch = cases(value);
      const values = branches.get(branch);
      if (values) values.push(value);
      else branches.set(branch, [value]);
    }
    return branches;
  }

  term(term: Term): Term {
    if (term.kind === "constant") return term;
    let result = this.terms.get(term);
    if (!result) {
      result = this.rebuildTerm(term);
      const { values, mayFail } = this.factsOf(result);
      if (values.min === values.max && !mayFail) result = constant(values.min);
      this.terms.set(term, result);
    }
    return result;
  }

  command(command: Command): Command {
    let result = this.commands.get(command);
    if (!result) {
      checkpoint();
      result = this.rebuildCommand(command);
      this.commands.set(command, result);
    }
    return result;
  }

  private rebuildTerm(term: Term): Term {
    switch (term.kind) {
      case "constant":
        return term;
      case "read": {
        const index = this.term(term.index);
        const isUnused = this.valuesOf(index).min >= elementsWithin(this.bounds, term.variable);
        if (isUnused) return this.mayFail(index) ? after(index, ZERO) : ZERO;
        return index === term.index ? term : { kind: "read", variable: term.variable, index };
      }
      case "unary":
        return unary(term.operator, this.term(term.operand));
      case "binary": {
        const left = this.term(term.left);
        const isDecided = left.kind === "constant" && term.operator === (left.value === 0 ? "&&" : "||");
        return binary(term.operator, left, isDecided ? ZERO : this.term(term.right));
      }
      case "conditional": {
        const condition = this.term(term.condition);
        if (condition.kind === "constant") return this.term(condition.value === 0 ? term.whenFalse : term.whenTrue);
        return conditional(condition, this.term(term.whenTrue), this.term(term.whenFalse));
      }
      case "checked": {
        const value = this.term(term.value);
        const { min, max } = this.valuesOf(value);
        return min >= 0 && max < term.limit ? value : checked(value, term.limit, term.fault);
      }
      case "fails": {
        const operand = this.term(term.operand);
        return this.mayFail(operand) ? { kind: "fails", operand } : ZERO;
      }
      case "switch": {
        const node = {
          kind: "switch",
          on: this.term(term.on),
          cases: (value: number) => this.term(term.cases(value)),
        } as const;
        return this.onlyBranch(node) ?? node;
      }
      case "sum":
        return joined(
          "+",
          term.terms().map((part) => this.term(part)),
        );
      case "any":
        return term
          .terms()
          .map((part) => this.term(part))
          .filter((part) => part !== ZERO)
          .reduceRight((later, part) => (later === ZERO ? part : conditional(part, part, later)), ZERO);
      case "find":
        return { ...term, count: this.term(term.count), test: this.term(term.test) };
      case "enabled": {
        const command = this.command(term.command);
        return command === BLOCKED ? ZERO : { kind: "enabled", command };
      }
    }
  }

  private factsOf(term: Term): Facts {
    if (term.kind === "constant") return { values: exactly(term.value), mayFail: false };
    let facts = this.facts.get(term);
    if (!facts) {
      facts = this.analyse(term);
      this.facts.set(term, facts);
    }
    return facts;
  }

  private analyse(term: Exclude<Term, TermOf<"constant">>): Facts {
    switch (term.kind) {
      case "read":
        return { values: this.held(term.variable), mayFail: this.mayFail(term.index) };
      case "unary": {
        const { values, mayFail } = this.factsOf(term.operand);
        return { values: unaryValues(term.operator, values), mayFail };
      }
      case "binary": {
        const [left, right] = [this.factsOf(term.left), this.factsOf(term.right)];
        const divides = (term.operator === "/" || term.operator === "%") && mayBe(right.values, 0);
        const isMasked = term.operator === "&" && isZero(right.values);
        const values = isMasked ? right.values : binaryValues(term.operator, left.values, right.values);
        return { values, mayFail: left.mayFail || right.mayFail || divides };
      }
      case "conditional":
        return this.oneAmong(term.condition, [term.whenTrue, term.whenFalse]);
      case "switch":
        return this.oneAmong(term.on, [...this.branches(term).keys()]);
      case "checked": {
        const { min, max } = this.valuesOf(term.value);
        const [low, high] = [Math.max(0, min), Math.min(term.limit - 1, max)];
        return { values: low <= high ? spanning(low, high) : exactly(0), mayFail: true };
      }
      case "find":
        return { values: spanning(0, this.valuesOf(term.count).max), mayFail: this.mayFail(term.test) };
      case "fails":
      case "enabled":
        return { values: BOOLEAN, mayFail: false };
      case "sum":
      case "any":
        return { values: ANY, mayFail: true };
    }
  }

  private oneAmong(selector: Term, branches: readonly Term[]): Facts {
    const values = union(branches.map((branch) => this.valuesOf(branch)));
    return { values, mayFail: [selector, ...branches].some((part) => this.mayFail(part)) };
  }

  private held(variable: StateVariable): Values {
    const domain = this.bounds.get(variable);
    return domain ? domainValues({ domain, type: variable.type }) : exactly(0);
  }

  private onlyBranch<Branch>(node: { readonly on: Term; readonly cases: Cases<Branch> }): Branch | undefined {
    if (node.on.kind === "constant") return node.cases(node.on.value);
    const branches = this.branches(node);
    return branches.size === 1 && !this.mayFail(node.on) ? branches.keys().next().value : undefined;
  }

  private rebuildCommand(command: Command): Command {
    switch (command.kind) {
      case "choice":
      case "first":
        return (command.kind === "first" ? first : choice)(command.options().map((option) => this.command(option)));
      case "if": {
        const condition = this.term(command.condition);
        if (condition.kind === "constant")
          return this.command(condition.value === 0 ? command.whenFalse : command.whenTrue);
        const [whenTrue, whenFalse] = [this.command(command.whenTrue), this.command(command.whenFalse)];
        return whenTrue === whenFalse && !this.mayFail(condition) ? whenTrue : when(condition, whenTrue, whenFalse);
      }
      case "switch": {
        const cases = (value: number): Command => this.command(command.cases(value));
        const node = { kind: "switch", on: this.term(command.on), cases } as const;
        return this.onlyBranch(node) ?? node;
      }
      case "do":
      case "take": {
        const updates = this.updates(command.updates);
        const last = updates.at(-1);
        const next = last && this.breaksBounds(last) ? BLOCKED : this.command(command.next);
        return command.kind === "take" ? take(updates, next) : perform(updates, next);
      }
      case "step":
        return step(command.source, this.command(command.next), command.joins);
      case "turn": {
        const next = this.command(command.next);
        return next === BLOCKED ? next : { ...command, next };
      }
      case "call":
        return { kind: "call", procedure: this.procedure(command.procedure) };
      case "resume":
      case "merge":
        return {
          kind: command.kind,
          procedure: this.procedure(command.procedure),
          otherwise: this.command(command.otherwise),
        };
      case "end":
        return command;
    }
  }

  private procedure(original: Procedure): Procedure {
    let result = this.procedures.get(original);
    if (!result) {
      result = procedure(() => this.command(original.body()), original);
      this.procedures.set(original, result);
    }
    return result;
  }

  /** Nothing is made of what follows an assignment that is sure to leave the bounds. */
  private updates(originals: readonly Update[]): Update[] {
    const updates: Update[] = [];
    for (const original of originals) {
      for (const update of this.update(original)) {
        updates.push(update);
        if (this.breaksBounds(update)) return updates;
      }
    }
    return updates;
  }

  private breaksBounds(update: Update): boolean {
    if (update.kind !== "assign" || update.value.kind !== "constant") return false;
    const domain = this.bounds.get(update.variable) ?? { low: 0, high: 0 };
    return !admits(domain, update.variable.type, update.value.value);
  }

  private update(update: Update): readonly Update[] {
    switch (update.kind) {
      case "assign":
        return [
          { kind: "assign", variable: update.variable, index: this.term(update.index), value: this.term(update.value) },
        ];
      case "fill":
        return [{ ...update, value: this.term(update.value) }];
      case "clear":
        return [{ kind: "clear", variables: update.variables.filter((variable) => this.bounds.has(variable)) }];
      case "insert":
      case "remove":
        return [{ ...update, index: this.term(update.index) }];
      case "switch": {
        const known = this.switches.get(update);
        if (known) return known;
        const lists = new Map<readonly Update[], readonly Update[]>();
        const cases = (value: number): readonly Update[] => {
          const list = update.cases(value);
          const result = lists.get(list) ?? this.updates(list);
          lists.set(list, result);
          return result;
        };
        const node = { kind: "switch", on: this.term(update.on), cases } as const;
        const result = node.on.kind === "constant" ? cases(node.on.value) : [node];
        this.switches.set(update, result);
        return result;
      }
      case "evaluate": {
        const value = this.term(update.value);
        return this.mayFail(value) ? [evaluate(value)] : [];
      }
      case "assert": {
        const condition = this.term(update.condition);
        return condition.kind === "constant" && condition.value !== 0 ? [] : [{ ...update, condition }];
      }
      case "mark":
        return [{ kind: "mark", event: this.term(update.event) }];
      case "show":
        return [];
    }
  }
}
