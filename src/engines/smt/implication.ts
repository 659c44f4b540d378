/** Whether facts about a state imply that others hold after a command, and which of them it takes. */

import { entry } from "../../base/memo";
import type { FlatState, Rule } from "../../system/flat/flat-system";
import { type FlatTerm, joinedBy, slotsRead } from "../../system/flat/terms";
import type { Formula, Task } from "../solver";
import type { Formulas } from "./formulas";
import { Frame } from "./frame";
import type { Algebra } from "./linear";
import type { OpenSystem } from "./open-system";

export type Answer =
  | { readonly kind: "proved"; readonly used: ReadonlySet<FlatTerm> }
  /** The facts and the guard are true in the state, and some goal is false after the command. */
  | { readonly kind: "refuted"; readonly state: FlatState }
  | { readonly kind: "unknown" };

/** A condition, with the facts from which it follows under the guard. */
interface Premise {
  readonly term: FlatTerm;
  readonly from: readonly FlatTerm[];
}

/** What rewriting a fact costs, in the solver's units. */
const WORK_OF_A_FACT = 30;

export class Implications {
  private readonly frame: Frame;
  private readonly isInDomain: Formula;
  private readonly slots = new Map<FlatTerm, readonly number[]>();
  private readonly rules = new Map<Rule, { now(term: FlatTerm): FlatTerm; next(term: FlatTerm): FlatTerm }>();

  constructor(
    private readonly make: Formulas,
    private readonly system: OpenSystem,
    private readonly algebra: Algebra,
  ) {
    this.frame = Frame.unknown(make, system);
    this.isInDomain = this.frame.isInDomain();
  }

  touches({ writes }: Rule, fact: FlatTerm): boolean {
    const slots = this.slotsOf(fact);
    return writes.some(({ slot }) => slots.includes(slot));
  }

  /** @param patience The work after which the answer is "unknown". */
  *ask(facts: readonly FlatTerm[], rule: Rule, goals: readonly FlatTerm[], patience = Infinity): Task<Answer> {
    const { make, frame, algebra } = this;
    const { guard } = rule;
    const { now, next } = entry(this.rules, rule, () => ({
      now: algebra.before({ guard, writes: [] }),
      next: algebra.before(rule),
    }));
    const stated = [{ term: now(guard), from: [] }, ...facts.map((fact) => ({ term: now(fact), from: [fact] }))];
    const wanted = goals.flatMap((goal) => joinedBy("&&", next(goal))).map((term) => ({ term, from: [] }));
    const { premises, open, used } = this.reduced(stated, wanted);
    yield WORK_OF_A_FACT * (facts.length + goals.length);
    if (open.length === 0) return { kind: "proved", used };

    const solver = make.solver();
    try {
      solver.assert(make.all([this.isInDomain, make.not(make.all(open.map(({ term }) => frame.truth(term))))]));
      for (const [slot, value] of algebra.pins(guard))
        solver.assert(make.equal(frame.slots(slot), frame.number(value)));
      const assumed = new Map(premises.map((premise) => [make.flag(), premise]));
      solver.assert(make.all([...assumed].map(([flag, { term }]) => make.implies(flag, frame.truth(term)))));
      const isRefuted = yield* solver.isSatisfiable([...assumed.keys()], patience);
      if (isRefuted === undefined) return { kind: "unknown" };
      if (isRefuted) return { kind: "refuted", state: frame.read(solver) };
      const core = [...solver.core()].flatMap((flag) => assumed.get(flag) ?? []);
      for (const { from } of [...core, ...open]) for (const fact of from) used.add(fact);
      return { kind: "proved", used };
    } finally {
      solver.dispose();
    }
  }

  /** Gaussian elimination: an equation that gives a slot's value is put in everywhere else. */
  private reduced(
    stated: readonly Premise[],
    wanted: readonly Premise[],
  ): { premises: Premise[]; open: Premise[]; used: Set<FlatTerm> } {
    const { algebra } = this;
    const { terms } = algebra;
    const used = new Set<FlatTerm>();
    const definitions: Premise[] = [];
    let [premises, open] = [stated, wanted] as Premise[][];
    for (;;) {
      const known = new Map<FlatTerm, Premise>();
      for (const { term, from } of premises) {
        for (const part of joinedBy("&&", term)) {
          if (part !== terms.true && (known.get(part)?.from.length ?? Infinity) > from.length) {
            known.set(part, { term: part, from });
          }
        }
      }
      premises = [...known.values()];
      open = open.filter(({ term, from }) => {
        const reasons = term === terms.true ? [] : (known.get(term) ?? known.get(terms.false))?.from;
        if (reasons) for (const fact of [...from, ...reasons]) used.add(fact);
        return !reasons;
      });
      const solved = open.length > 0 && this.simplestEquation(premises);
      if (!solved) return { premises: [...premises, ...definitions], open, used };
      const { premise, slot, value } = solved;
      definitions.push(premise);
      const [values, done] = [new Map([[slot, value]]), new Map<FlatTerm, FlatTerm>()];
      const rewritten = (one: Premise): Premise =>
        this.slotsOf(one.term).includes(slot)
          ? { term: algebra.substituted(one.term, values, done), from: [...new Set([...one.from, ...premise.from])] }
          : one;
      [premises, open] = [premises.filter((one) => one !== premise).map(rewritten), open.map(rewritten)];
    }
  }

  /** A slot of less than 32 bits is only replaced by a term that fits it, lest its range be lost. */
  private simplestEquation(
    premises: readonly Premise[],
  ): { premise: Premise; slot: number; value: FlatTerm } | undefined {
    const { algebra, system } = this;
    const equations = premises.filter(({ term }) => term.kind === "binary" && term.operator === "==");
    for (const premise of equations.sort((a, b) => this.slotsOf(a.term).length - this.slotsOf(b.term).length)) {
      const { left, right } = premise.term as FlatTerm & { kind: "binary" };
      const sum = algebra.difference(left, right);
      for (const [part, factor] of [...sum].reverse()) {
        if (part.kind !== "slot" || Math.abs(factor) !== 1 || !system.readers.has(part.slot)) continue;
        const rest = [...sum].filter(([other]) => other !== part);
        const value = algebra.sum(new Map(rest.map(([other, own]) => [other, Math.imul(own, -factor)])));
        const fits = system.listed.has(part.slot) ? value.kind === "constant" : true;
        if (fits && value.low >= part.low && value.high <= part.high && !this.slotsOf(value).includes(part.slot)) {
          return { premise, slot: part.slot, value };
        }
      }
    }
    return undefined;
  }

  private slotsOf(term: FlatTerm): readonly number[] {
    return entry(this.slots, term, () => slotsRead([term]));
  }
}
