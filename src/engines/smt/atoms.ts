import { type FlatTerm, isTruth, partsOf, type Terms } from "../../system/flat/terms";
import type { Algebra } from "./linear";

/** An atom is split by the conditions within it, into at most about this many. */
const MAX_CASES = 8;

export type Comparison = Extract<FlatTerm, { kind: "binary" }>;

/** One of the atom and its negation, the same for both. */
export function positive(terms: Terms, atom: FlatTerm): FlatTerm {
  return atom.kind === "binary" && (atom.operator === "!=" || atom.operator === "<=") ? terms.not(atom) : atom;
}

function isAtom(term: FlatTerm): term is Comparison {
  if (term.kind !== "binary" || !["==", "!=", "<", "<="].includes(term.operator)) return false;
  return !isTruth(term.left) || !isTruth(term.right);
}

function casesOf(algebra: Algebra, atom: FlatTerm, allowance: number): FlatTerm[] {
  const { terms } = algebra;
  const choice = partsOf([atom]).find((part) => part.kind === "conditional");
  if (!choice || allowance <= 1) return [atom];
  return [terms.true, terms.false].flatMap((truth) => {
    const decided = terms.rewrite(atom, (part) => (part === choice.condition ? truth : undefined));
    return casesOf(algebra, algebra.normal(decided), allowance / 2);
  });
}

/** The comparisons of numbers within the terms, which must be in normal form. */
export function atomsOf(algebra: Algebra, within: readonly FlatTerm[]): Comparison[] {
  const cases = partsOf(within).flatMap((part) => (isAtom(part) ? casesOf(algebra, part, MAX_CASES) : []));
  return [...new Set(cases.map((atom) => positive(algebra.terms, atom)).filter(isAtom))];
}

/** The terms that the comparisons hold directly against the slot. */
export function boundsOf(slot: number, within: readonly FlatTerm[]): FlatTerm[] {
  const isSlot = (term: FlatTerm): boolean => term.kind === "slot" && term.slot === slot;
  return partsOf(within).flatMap((part) => {
    if (!isAtom(part)) return [];
    return isSlot(part.left) ? part.right : isSlot(part.right) ? part.left : [];
  });
}
