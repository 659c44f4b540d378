import type { Rule } from "../../system/flat/flat-system";
import type { FlatTerm } from "../../system/flat/terms";
import type { Task } from "../solver";
import type { Candidates } from "./candidates";
import type { Implications } from "./implication";
import { type OpenSystem, successor } from "./open-system";
import type { Walker } from "./walker";

/** What follows a counterexample to induction refutes many more guesses, far more cheaply than the solver. */
const WALKS = { count: 3, length: 150 };

export interface Guessing {
  readonly system: OpenSystem;
  readonly implications: Implications;
  readonly walker: Walker;
}

/**
 * Weakens the candidates, which must cover the initial states, until every command keeps them true (Flanagan and Leino,
 * "Houdini, an annotation assistant for ESC/Java", 2001). One that takes more than `patience` to decide is dropped.
 */
export function* inductiveFacts(
  { system, implications, walker }: Guessing,
  candidates: Candidates,
  patience: number,
): Task<{ readonly facts: FlatTerm[]; readonly isComplete: boolean }> {
  const dropped = new Set<FlatTerm>();
  /** For each command and each fact that it is known to keep true, what that rests on. */
  const proofs = new Map<Rule, Map<FlatTerm, readonly FlatTerm[]>>(system.commands.map((rule) => [rule, new Map()]));
  let facts = candidates.facts();

  /** False if the facts have changed. */
  function* keeps(rule: Rule, goals: readonly FlatTerm[]): Task<boolean> {
    if (goals.length === 0) return true;
    const answer = yield* implications.ask(facts, rule, goals, patience);
    if (answer.kind === "proved") {
      const used = [...answer.used];
      for (const goal of goals) proofs.get(rule)?.set(goal, used);
      return true;
    }
    if (answer.kind === "unknown" && goals.length > 1) {
      const half = goals.length >> 1;
      return (yield* keeps(rule, goals.slice(0, half))) && (yield* keeps(rule, goals.slice(half)));
    }
    if (answer.kind === "unknown") dropped.add(goals[0]);
    for (let walk = 0; answer.kind === "refuted" && walk < WALKS.count; walk++) {
      for (const { state } of walker.walk(successor(answer.state, rule), WALKS.length)) candidates.add(state);
    }
    facts = candidates.facts().filter((fact) => !dropped.has(fact));
    yield 300 * facts.length;
    return false;
  }

  for (let isStable = false; !isStable; ) {
    isStable = true;
    for (const [rule, proved] of proofs) {
      for (let isKept = false; !isKept; isStable &&= isKept) {
        const current = new Set(facts);
        const stands = new Map(
          [...new Set(proved.values())].map((used) => [used, used.every((one) => current.has(one))]),
        );
        const isOpen = (fact: FlatTerm): boolean =>
          !stands.get(proved.get(fact) ?? []) && implications.touches(rule, fact);
        isKept = yield* keeps(rule, facts.filter(isOpen));
      }
    }
  }
  return { facts, isComplete: dropped.size === 0 };
}
