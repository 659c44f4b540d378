import fc from "fast-check";
import { findComponents } from "../../src/base/components";
import { claimOf } from "../../src/engines/claims";
import { cycleClasses } from "../../src/ir/claim-classes";
import type { LtlFormula } from "../../src/ir/formula";
import type { BuchiAutomaton, Cube } from "../../src/ltl2ba/automaton";
import { translate } from "../../src/ltl2ba/translate";

export type UnaryKind = Extract<LtlFormula, { operand: unknown }>["kind"];
export type BinaryKind = Extract<LtlFormula, { left: unknown }>["kind"];

export interface Lasso {
  readonly letters: readonly (readonly boolean[])[];
  readonly cycleStart: number;
}

export const FUTURE_UNARY: readonly UnaryKind[] = ["not", "next", "always", "eventually"];
export const FUTURE_BINARY: readonly BinaryKind[] = ["and", "or", "implies", "iff", "until", "weakUntil", "release"];
export const ALL_UNARY: readonly UnaryKind[] = [...FUTURE_UNARY, "previously", "historically", "once"];
export const ALL_BINARY: readonly BinaryKind[] = [...FUTURE_BINARY, "since"];

const ATOM_COUNT = 3;

export const leaves: fc.Arbitrary<LtlFormula> = fc.oneof(
  { weight: 12, arbitrary: fc.nat(ATOM_COUNT - 1).map((index) => ({ kind: "atom" as const, index })) },
  { weight: 1, arbitrary: fc.constantFrom({ kind: "true" as const }, { kind: "false" as const }) },
);

export function formulas(
  unary: readonly UnaryKind[],
  binary: readonly BinaryKind[],
  depth: number,
  leaf: fc.Arbitrary<LtlFormula> = leaves,
): fc.Arbitrary<LtlFormula> {
  if (depth === 0) return leaf;
  const operand = formulas(unary, binary, depth - 1, leaf);
  return fc.oneof(
    { weight: 1, arbitrary: leaf },
    { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom(...unary), operand }) },
    { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom(...binary), left: operand, right: operand }) },
  );
}

const letter = fc.array(fc.boolean(), { minLength: ATOM_COUNT, maxLength: ATOM_COUNT });

export const lassos: fc.Arbitrary<Lasso> = fc
  .tuple(fc.array(letter, { maxLength: 4 }), fc.array(letter, { minLength: 1, maxLength: 4 }))
  .map(([stem, cycle]) => ({ letters: [...stem, ...cycle], cycleStart: stem.length }));

export function automatonOf(formula: LtlFormula): BuchiAutomaton {
  const translation = translate(formula);
  if (translation.kind === "too-large") throw new Error(translation.reason);
  return translation.automaton;
}

export function allows(guard: readonly Cube[], letter: readonly boolean[]): boolean {
  return guard.some(
    ({ positive, negative }) => positive.every((atom) => letter[atom]) && !negative.some((atom) => letter[atom]),
  );
}

/** Looks for an accepting cycle in the product of the automaton and the lasso. */
export function accepts({ initial, states }: BuchiAutomaton, { letters, cycleStart }: Lasso): boolean {
  const nodes = [initial];
  const successors: number[][] = [];
  for (const node of nodes) {
    const position = Math.floor(node / states.length);
    const following = position + 1 < letters.length ? position + 1 : cycleStart;
    const targets = states[node % states.length].edges
      .filter(({ guard }) => allows(guard, letters[position]))
      .map(({ target }) => following * states.length + target);
    nodes.push(...targets.filter((target) => !nodes.includes(target)));
    successors.push(targets.map((target) => nodes.indexOf(target)));
  }
  return findComponents(successors).members.some(
    (members) =>
      (members.length > 1 || successors[members[0]].includes(members[0])) &&
      members.some((member) => states[nodes[member] % states.length].accepting),
  );
}

/** Which search the automaton gets once it is a claim. Only its graph matters, so it needs no atoms. */
export function strength(automaton: BuchiAutomaton) {
  const { mayCycle, weak } = cycleClasses(claimOf(automaton, [], { file: { path: "", text: "" }, start: 0, end: 0 }));
  if (!mayCycle.includes(true)) return "terminal";
  return weak ? "weak" : "strong";
}
