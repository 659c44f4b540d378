import fc from "fast-check";
import { expect, test } from "vitest";
import type { LtlFormula } from "../../src/ir/formula";
import { invariantOf, isStutterInvariant } from "../../src/ltl2ba/classify";
import { holdsOnLasso } from "../../src/ltl2ba/evaluate";
import {
  always,
  and,
  eventually,
  historically,
  implies,
  next,
  not,
  once,
  or,
  p,
  previously,
  q,
  until,
} from "./formulas";
import { ALL_BINARY, ALL_UNARY, automatonOf, formulas, lassos, strength } from "./support";

const anyFormula = formulas(ALL_UNARY, ALL_BINARY, 3);

test.each<[string, string, LtlFormula]>([
  ["p U q", "terminal", until(p, q)],
  ["false", "terminal", { kind: "false" }],
  ["true", "terminal", { kind: "true" }],
  ["[] p", "weak", always(p)],
  ["<>[] p", "weak", eventually(always(p))],
  ["[]<> p", "strong", always(eventually(p))],
])("%s is %s", (_, expected, formula) => {
  expect(strength(automatonOf(formula))).toBe(expected);
});

test("only next and previously can count steps", () => {
  const judged = [until(p, once(q)), always(next(p)), eventually(previously(p))].map(isStutterInvariant);
  expect(judged).toEqual([true, false, false]);
});

test("a stutter-invariant formula ignores repeated letters", () => {
  const same = fc.property(anyFormula.filter(isStutterInvariant), lassos, (formula, { letters, cycleStart }) => {
    const doubled = letters.flatMap((letter) => [letter, letter]);
    expect(holdsOnLasso(formula, doubled, 2 * cycleStart)).toBe(holdsOnLasso(formula, letters, cycleStart));
  });
  fc.assert(same, { seed: 5, numRuns: 300 });
});

test.each<[string, LtlFormula, LtlFormula | undefined]>([
  ["[] (p -> q)", always(implies(p, q)), implies(p, q)],
  ["!<> p", not(eventually(p)), not(p)],
  ["[] p && [][] q", and(always(p), always(always(q))), and(p, q)],
  ["[] historically p", always(historically(p)), p],
  ["p", p, undefined],
  ["p && [] q", and(p, always(q)), undefined],
  ["[] p || [] q", or(always(p), always(q)), undefined],
  ["[] (p -> [] q)", always(implies(p, always(q))), undefined],
])("the invariant of %s", (_, formula, expected) => {
  expect(invariantOf(formula)).toEqual(expected);
});

test("a formula means that its invariant always holds", () => {
  const invariants = anyFormula.filter((formula) => invariantOf(formula) !== undefined);
  const same = fc.property(invariants, lassos, (formula, { letters, cycleStart }) => {
    const rewritten = always(invariantOf(formula) as LtlFormula);
    expect(holdsOnLasso(rewritten, letters, cycleStart)).toBe(holdsOnLasso(formula, letters, cycleStart));
  });
  fc.assert(same, { seed: 5, numRuns: 500 });
});
