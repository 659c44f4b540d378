import { type Bdd, FALSE, TRUE } from "../symbolic/bdd";
import type { Labels } from "../symbolic/labels";

const DUALS = {
  condition: "condition",
  or: "and",
  and: "or",
  next: "next",
  until: "release",
  release: "until",
  weakUntil: "strongRelease",
  strongRelease: "weakUntil",
  previously: "weakPreviously",
  weakPreviously: "previously",
  since: "trigger",
  trigger: "since",
} as const;

export type TermKind = keyof typeof DUALS;

/** A formula in negation normal form. Terms are interned, so equal terms are the same object. */
export interface Term {
  readonly id: number;
  readonly kind: TermKind;
  readonly operands: readonly Term[];
  /** The letters that satisfy a term of kind "condition", which stands for any propositional formula. */
  readonly condition: Bdd;
  readonly negation: Term;
  /** Whether the term means the same as `<> term`. If its negation is eventual, it means the same as `[] term`. */
  readonly eventual: boolean;
  /** The greatest variable that the term mentions. */
  readonly top: number;
}

/** Makes terms exactly as asked, each together with its negation. */
export class TermTable {
  private readonly terms = new Map<string, Term>();
  readonly true: Term;
  readonly false: Term;

  constructor(readonly labels: Labels) {
    this.true = this.condition(TRUE);
    this.false = this.true.negation;
  }

  condition(condition: Bdd): Term {
    return this.make("condition", [], condition);
  }

  make(kind: TermKind, operands: readonly Term[], condition: Bdd = FALSE): Term {
    this.labels.budget.spend(8 + operands.length);
    const known = this.terms.get(keyOf(kind, operands, condition));
    if (known !== undefined) return known;
    const opposite = kind === "condition" ? this.labels.not(condition) : FALSE;
    const term = this.register(kind, operands, condition);
    const negation = this.register(DUALS[kind], operands.map(not), opposite);
    term.negation = negation;
    negation.negation = term;
    return term;
  }

  private register(kind: TermKind, operands: readonly Term[], condition: Bdd): Term & { negation: Term } {
    const top = operands.reduce((greatest, operand) => Math.max(greatest, operand.top), this.labels.top(condition));
    const eventual = isEventual(kind, operands, condition);
    const term = { id: this.terms.size, kind, operands, condition, negation: this.true, eventual, top };
    this.terms.set(keyOf(kind, operands, condition), term);
    return term;
  }
}

export function not(term: Term): Term {
  return term.negation;
}

export function isEventually(term: Term): boolean {
  return term.kind === "until" && term.operands[0].condition === TRUE;
}

export function isAlways(term: Term): boolean {
  return isEventually(term.negation);
}

/** Whether the term has the same value at every position of a word, as `[]<> p` has. */
export function isTimeless(term: Term): boolean {
  return term.eventual && term.negation.eventual;
}

function keyOf(kind: TermKind, operands: readonly Term[], condition: Bdd): string {
  return `${kind} ${condition} ${operands.map((operand) => operand.id)}`;
}

/** After Etessami and Holzmann, "Optimizing Büchi automata", 2000. */
function isEventual(kind: TermKind, operands: readonly Term[], condition: Bdd): boolean {
  switch (kind) {
    case "condition":
      return condition === TRUE || condition === FALSE;
    case "and":
    case "or":
    case "next":
    case "weakUntil":
      return operands.every((operand) => operand.eventual);
    case "until":
      return operands[0].condition === TRUE || operands[1].eventual;
    case "release":
    case "strongRelease":
      return operands[1].eventual;
    default:
      return false;
  }
}
