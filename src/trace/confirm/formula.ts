import { checkpoint } from "../../base/limits";
import type { LtlFormula } from "../../ir/formula";
import type { BuchiEdge } from "../../ltl2ba/automaton";
import { holdsOnLasso } from "../../ltl2ba/evaluate";
import { translate } from "../../ltl2ba/translate";
import type { Letter } from "./execute";
import type { Word } from "./word";

/** A finite word must refute the formula whatever follows it. */
export function refutes(word: Word, formula: LtlFormula): boolean {
  if (holdsOnLasso(formula, word.letters, word.cycleStart)) return false;
  return word.kind !== "finite" || !canBeCompleted(word.letters, formula);
}

/**
 * No single lasso stands for all continuations. This asks the automaton of the formula itself, whereas the search
 * used that of its negation. Where it is too large to build, the one continuation already tried has to do.
 */
function canBeCompleted(letters: readonly Letter[], formula: LtlFormula): boolean {
  const translation = translate(formula);
  if (translation.kind !== "translated") return false;
  const { initial, states } = translation.automaton;
  let current = [initial];
  /** A letter that leads from the current states to the same ones, as most in a long run do. */
  let idle: Letter | undefined;
  for (const letter of letters) {
    if (letter === idle) continue;
    checkpoint(1 + current.length);
    const edges = current.flatMap((state) => states[state].edges.filter((edge) => allows(edge, letter)));
    const next = new Set(edges.map(({ target }) => target));
    idle = next.size === current.length && current.every((state) => next.has(state)) ? letter : undefined;
    current = [...next];
  }
  return current.length > 0;
}

function allows({ guard }: BuchiEdge, letter: Letter): boolean {
  return guard.some(
    ({ positive, negative }) => positive.every((atom) => letter[atom]) && !negative.some((atom) => letter[atom]),
  );
}
