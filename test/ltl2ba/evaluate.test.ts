import fc from "fast-check";
import { expect, test } from "vitest";
import type { LtlFormula } from "../../src/ir/formula";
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
  p,
  previously,
  q,
  release,
  since,
  until,
  weakUntil,
} from "./formulas";
import { ALL_BINARY, ALL_UNARY, formulas, lassos } from "./support";

/** In "p q (- pq)", each word lists the atoms that hold, and the brackets repeat for ever. */
function holds(formula: LtlFormula, lasso: string): boolean {
  const words = lasso.split(" ");
  const letters = words.map((word) => [word.includes("p"), word.includes("q")]);
  return holdsOnLasso(
    formula,
    letters,
    words.findIndex((word) => word.startsWith("(")),
  );
}

test.each<[string, LtlFormula, string, string]>([
  ["next", next(next(p)), "(p -)", "(- p)"],
  ["until", until(p, q), "p p (q)", "(p)"],
  ["until across the end of the cycle", always(until(p, q)), "(p q p)", "q (p)"],
  ["weak until", weakUntil(p, q), "(p)", "p - (q)"],
  ["release", release(p, q), "q pq (-)", "q p (q)"],
  ["infinitely often", always(eventually(p)), "- (p -)", "p (-)"],
  ["previously, which is false at the start", eventually(previously(not(p))), "- (p)", "(p)"],
  ["once", always(implies(p, once(q))), "q (p)", "p (q)"],
  ["historically", eventually(and(q, historically(p))), "p (pq)", "p - (pq)"],
  ["since", eventually(always(since(p, q))), "- q (p)", "q - (p)"],
  ["a past that differs between laps", eventually(previously(previously(previously(p)))), "(p)", "(q)"],
  ["the future within the past", eventually(and(q, once(always(p)))), "- pq (p)", "pq - (p)"],
])("%s", (_, formula, satisfying, violating) => {
  expect([holds(formula, satisfying), holds(formula, violating)]).toEqual([true, false]);
});

test("unrolling the cycle changes nothing", () => {
  const same = fc.property(formulas(ALL_UNARY, ALL_BINARY, 5), lassos, (formula, { letters, cycleStart }) => {
    const cycle = letters.slice(cycleStart);
    const unrolled = [...letters, ...cycle, ...cycle, ...cycle];
    expect(holdsOnLasso(formula, unrolled, letters.length + cycle.length)).toBe(
      holdsOnLasso(formula, letters, cycleStart),
    );
  });
  fc.assert(same, { seed: 5, numRuns: 500 });
});

test("a lasso of 200,000 letters", () => {
  const letters = Array.from({ length: 200_000 }, (_, position) => [true, position === 100]);
  const formula = always(implies(p, eventually(q)));
  expect([holdsOnLasso(formula, letters, 100), holdsOnLasso(formula, letters, 101)]).toEqual([true, false]);
});
