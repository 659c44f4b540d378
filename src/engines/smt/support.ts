import type { Rule } from "../../system/flat/flat-system";
import { type FlatTerm, joinedBy, partsOf, slotsRead } from "../../system/flat/terms";
import type { Task } from "../solver";
import type { Implications } from "./implication";
import type { OpenSystem } from "./open-system";

/** Doing without one fact is worth a slice of the solver's work. */
const PATIENCE = 1;
/** No more facts than this are tried to do without. Any further one that the solver has used is kept. */
const MAX_TRIALS = 24;

/** Picks from an inductive invariant the few facts that a proof needs, which are quicker to check and to read. */
export class Support {
  private readonly needed = new Set<FlatTerm>();
  private trials = 0;

  constructor(
    private readonly system: OpenSystem,
    private readonly implications: Implications,
    private readonly facts: readonly FlatTerm[],
  ) {}

  /** False if the facts do not exclude the bad states. */
  *exclude(bad: FlatTerm): Task<boolean> {
    for (const guard of joinedBy("||", bad)) {
      if (!(yield* this.prove({ guard, writes: [] }, [this.system.terms.false]))) return false;
    }
    return true;
  }

  /** The wanted facts, those that `exclude` took, and all that it takes to keep them true. */
  *closure(wanted: readonly FlatTerm[] = []): Task<FlatTerm[]> {
    const { needed, implications } = this;
    for (const fact of wanted) needed.add(fact);
    for (let done = 0; done < needed.size; ) {
      const latest = [...needed].slice(done);
      done = needed.size;
      for (const rule of this.system.commands) {
        const goals = latest.filter((fact) => implications.touches(rule, fact));
        if (goals.length > 0 && !(yield* this.prove(rule, goals))) throw new Error("an invariant is not inductive");
      }
      for (const fact of this.boundsOfRemainders()) needed.add(fact);
    }
    return this.facts.filter((fact) => needed.has(fact));
  }

  /** Simplex can do without them, but the check over bit-vectors would then have to reason about dividers. */
  private boundsOfRemainders(): FlatTerm[] {
    const isRemainder = (part: FlatTerm): boolean => part.kind === "binary" && part.operator === "%";
    const slots = slotsRead(partsOf([...this.needed]).filter(isRemainder));
    const isBound = (part: FlatTerm): boolean =>
      part.kind === "binary" &&
      part.operator === "<=" &&
      [part.left.kind, part.right.kind].sort().join() === "constant,slot" &&
      slots.includes(part.first);
    return this.facts.filter((fact) => joinedBy("||", fact).some(isBound));
  }

  private *prove(rule: Rule, goals: readonly FlatTerm[]): Task<boolean> {
    const { needed, implications } = this;
    if ((yield* implications.ask([...needed], rule, goals, PATIENCE)).kind === "proved") return true;
    const answer = yield* implications.ask(this.facts, rule, goals);
    if (answer.kind !== "proved") return false;
    let added = [...answer.used].filter((fact) => !needed.has(fact));
    for (const fact of added.toSorted((a, b) => partsOf([b]).length - partsOf([a]).length)) {
      if (added.length === 1 || !added.includes(fact) || this.trials++ >= MAX_TRIALS) continue;
      const others = added.filter((other) => other !== fact);
      const without = yield* implications.ask([...needed, ...others], rule, goals, PATIENCE);
      if (without.kind === "proved") added = others.filter((other) => without.used.has(other));
    }
    for (const fact of added) needed.add(fact);
    return true;
  }
}
