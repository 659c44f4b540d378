import { type Implies, syntacticImplication } from "./implication";
import { isAlways, isEventually, isTimeless, not, type Term, type TermTable } from "./term";

/**
 * Makes simplified terms. Each rule is written once and gives its dual by negation. Every rule holds at
 * every position of a word, not only the first, so it is safe beneath and above past operators.
 * Most are from Etessami and Holzmann 2000, Somenzi and Bloem 2000, and Babiak, Křetínský, Řehák and
 * Strejček, "LTL to Büchi automata translation: fast and more deterministic", 2012.
 */
export class Rewriter {
  private readonly implies: Implies;

  constructor(readonly terms: TermTable) {
    this.implies = syntacticImplication(terms.labels);
  }

  and(operands: readonly Term[]): Term {
    return not(this.or(operands.map(not)));
  }

  or(operands: readonly Term[]): Term {
    const kept: Term[] = [];
    const pending = operands.toReversed();
    for (let term = pending.pop(); term !== undefined; term = pending.pop()) {
      if (term.kind === "or") pending.push(...term.operands);
      else if (term !== this.terms.false) {
        const merged = this.mergeWithOneOf(kept, term);
        if (merged === undefined) kept.push(term);
        else pending.push(merged);
      }
    }
    if (kept.length <= 1) return kept[0] ?? this.terms.false;
    kept.sort((a, b) => a.id - b.id);
    return this.terms.make("or", kept);
  }

  next(operand: Term): Term {
    return isTimeless(operand) ? operand : this.terms.make("next", [operand]);
  }

  always(operand: Term): Term {
    return not(this.eventually(not(operand)));
  }

  eventually(goal: Term): Term {
    if (goal.eventual) return goal;
    const [first, second] = goal.operands;
    if (goal.kind === "until") return this.eventually(second);
    if (goal.kind === "strongRelease") return this.eventually(this.and(goal.operands));
    if (goal.kind === "next") return this.next(this.eventually(first));
    if (goal.kind === "and" && goal.operands.some(isTimeless)) {
      const rest = this.and(goal.operands.filter((operand) => !isTimeless(operand)));
      return this.and([this.eventually(rest), ...goal.operands.filter(isTimeless)]);
    }
    if (goal.kind === "or") return this.plainEventually(this.or(goal.operands.map((operand) => this.asGoal(operand))));
    return this.plainEventually(isAlways(goal) ? this.always(this.inTheLimit(second)) : goal);
  }

  until(left: Term, right: Term): Term {
    if (right.eventual || this.implies(left, right)) return right;
    if (this.implies(not(right), left)) return this.eventually(right);
    if (right.kind === "until" || right.kind === "weakUntil") {
      if (this.implies(left, right.operands[0])) return right;
      if (right.kind === "until" && this.implies(right.operands[0], left)) return this.until(left, right.operands[1]);
    }
    if (left.kind === "next" && right.kind === "next") {
      return this.next(this.until(left.operands[0], right.operands[0]));
    }
    return this.terms.make("until", [left, right]);
  }

  weakUntil(left: Term, right: Term): Term {
    if (right === this.terms.false) return this.always(left);
    if (left.negation.eventual) return this.or([left, right]);
    if (this.implies(left, right)) return right;
    if (this.implies(not(right), left)) return this.terms.true;
    return this.terms.make("weakUntil", [left, right]);
  }

  previously(operand: Term): Term {
    return operand === this.terms.false ? operand : this.terms.make("previously", [operand]);
  }

  since(left: Term, right: Term): Term {
    if (isTimeless(right) || this.implies(left, right)) return right;
    if (right.kind === "since" && this.implies(left, right.operands[0])) return right;
    return this.terms.make("since", [left, right]);
  }

  /** A term that holds at some position exactly when the given one does. */
  private asGoal(term: Term): Term {
    const eventually = this.eventually(term);
    return isEventually(eventually) ? eventually.operands[1] : term;
  }

  /** Applies no further rule, which is what ends the rules that do not shrink a term. */
  private plainEventually(goal: Term): Term {
    return goal.eventual ? goal : this.terms.make("until", [this.terms.true, goal]);
  }

  /** A term that holds from some position on exactly when the given one does. */
  private inTheLimit(term: Term): Term {
    if (term.kind === "next") return this.inTheLimit(term.operands[0]);
    if (term.kind === "and") return this.and(term.operands.map((operand) => this.inTheLimit(operand)));
    if (term.kind !== "or") return term;
    // An operand that is eventual, or whose negation is, changes its value at most once.
    const lastValue = (operand: Term): Term => {
      if (operand.eventual) return this.always(operand);
      return operand.negation.eventual ? this.eventually(operand) : operand;
    };
    return this.or(term.operands.map(lastValue));
  }

  /** Removes from `disjuncts` one that makes a single term with `term`, and returns that term. */
  private mergeWithOneOf(disjuncts: Term[], term: Term): Term | undefined {
    for (let index = 0; index < disjuncts.length; index++) {
      const merged = this.merge(disjuncts[index], term) ?? this.merge(term, disjuncts[index]);
      if (merged === undefined) continue;
      disjuncts.splice(index, 1);
      return merged;
    }
    return undefined;
  }

  /** One term for `f || g`, where a rule gives it. */
  private merge(f: Term, g: Term): Term | undefined {
    const { terms } = this;
    if (f.kind === "condition" && g.kind === "condition") {
      return terms.condition(terms.labels.or(f.condition, g.condition));
    }
    if (this.implies(f, g)) return g;
    if (this.implies(not(f), g)) return terms.true;
    const [fLeft, fRight] = f.operands;
    const [gLeft, gRight] = g.operands;
    if (f.kind === "next" && g.kind === "next") return this.next(this.or([fLeft, gLeft]));
    if (isAlways(f) && g.kind === "until" && fRight === gLeft) return this.weakUntil(gLeft, gRight);
    if (isAlways(f) && isAlways(g) && fRight.eventual && gRight.eventual) {
      return this.always(this.or([fRight, gRight]));
    }
    if (isEventually(g) && isTimeless(f) && isTimeless(g)) {
      return this.eventually(this.or([isEventually(f) ? fRight : f, gRight]));
    }
    if (g.kind === "until" && fLeft === gLeft) {
      if (f.kind === "until") return this.until(fLeft, this.or([fRight, gRight]));
      if (f.kind === "weakUntil") return this.weakUntil(fLeft, this.or([fRight, gRight]));
    }
    if (f.kind === "release" && g.kind === "release" && fRight === gRight) {
      return not(this.until(not(this.or([fLeft, gLeft])), not(fRight)));
    }
    return undefined;
  }
}
