import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { LtlFormula } from "../../src/ir/formula";
import { holdsOnLasso } from "../../src/ltl2ba/evaluate";
import { translate } from "../../src/ltl2ba/translate";
import {
  always,
  and,
  atom,
  eventually,
  implies,
  next,
  not,
  once,
  or,
  p,
  previously,
  q,
  r,
  since,
  times,
  until,
  weakUntil,
} from "./formulas";
import {
  ALL_BINARY,
  ALL_UNARY,
  accepts,
  allows,
  automatonOf,
  FUTURE_BINARY,
  FUTURE_UNARY,
  formulas,
  lassos,
  strength,
} from "./support";

const infinitelyOften = (operand: LtlFormula): LtlFormula => always(eventually(operand));
const response = always(implies(p, eventually(q)));
const sizeOf = (formula: LtlFormula): number => automatonOf(formula).states.length;

describe("an automaton accepts the lassos on which its formula holds", () => {
  test.each([
    ["future operators", formulas(FUTURE_UNARY, FUTURE_BINARY, 4)],
    ["past and future operators", formulas(ALL_UNARY, ALL_BINARY, 4)],
    ["fairness shapes", formulas(["always", "eventually", "next", "not"], ["and", "or"], 5)],
  ])("%s", { timeout: 60_000 }, (_, arbitrary) => {
    const agrees = fc.property(arbitrary, fc.array(lassos, { minLength: 15, maxLength: 15 }), (formula, words) => {
      const automaton = automatonOf(formula);
      expect(words.map((word) => accepts(automaton, word))).toEqual(
        words.map(({ letters, cycleStart }) => holdsOnLasso(formula, letters, cycleStart)),
      );
    });
    fc.assert(agrees, { seed: 5, numRuns: 500 });
  });

  test("with more atoms than a machine word has bits", () => {
    const automaton = automatonOf(until(and(...times(70, atom)), atom(70)));
    const letter = (except: number): boolean[] =>
      Array.from({ length: 71 }, (_, index) => index !== except && index < 70);
    const goal = Array.from({ length: 71 }, (_, index) => index === 70);
    expect(accepts(automaton, { letters: [letter(-1), goal], cycleStart: 1 })).toBe(true);
    expect(accepts(automaton, { letters: [letter(65), goal], cycleStart: 1 })).toBe(false);
  });
});

describe("size", () => {
  test.each<[string, LtlFormula, number]>([
    ["[] p", always(p), 1],
    ["p U q", until(p, q), 2],
    ["[] (p -> <> q)", response, 2],
    ["![] (p -> <> q)", not(response), 2],
    ["<>[] p || <>[] q", or(eventually(always(p)), eventually(always(q))), 3],
    ["[]<> p -> []<> q", implies(infinitelyOften(p), infinitelyOften(q)), 4],
    ["[] (p && X <> (q && X <> r))", always(and(p, next(eventually(and(q, next(eventually(r))))))), 3],
    ["<>[] X !X (<> p -> q)", eventually(always(next(not(next(implies(eventually(p), q)))))), 3],
    ["![] (p -> once q)", not(always(implies(p, once(q)))), 2],
  ])("%s", (_, formula, states) => {
    expect(sizeOf(formula)).toBe(states);
  });

  test.each([4, 10, 30])("%i fairness assumptions take a state each", (count) => {
    const fairness = and(...times(count, (index) => infinitelyOften(atom(index + 2))));
    expect(sizeOf(not(implies(fairness, response)))).toBe(count + 2);
  });

  test("five strong fairness assumptions take one component for each way to meet them", () => {
    const fairness = times(5, (index) =>
      implies(infinitelyOften(atom(2 * index + 2)), infinitelyOften(atom(2 * index + 3))),
    );
    expect(sizeOf(not(implies(and(...fairness), response)))).toBeLessThanOrEqual(114);
  });

  test("the guards for a long list of exclusions grow with the list", () => {
    const exclusions = times(40, (index) => always(not(and(atom(2 * index), atom(2 * index + 1)))));
    const { states } = automatonOf(not(and(...exclusions)));
    expect(states.flatMap(({ edges }) => edges.flatMap(({ guard }) => guard))).toHaveLength(42);
  });

  test("a contradiction has one state and no edge", () => {
    const { states } = automatonOf(and(infinitelyOften(and(p, q)), eventually(always(not(p)))));
    expect(states).toEqual([{ accepting: false, edges: [] }]);
  });
});

describe("cost of the search", () => {
  test("the negation of a syntactic safety formula is terminal", { timeout: 60_000 }, () => {
    const history = formulas(["not", "previously", "once", "historically"], ["and", "or", "since"], 2);
    const safety = formulas(["always", "next"], ["and", "or", "weakUntil", "release"], 3, history);
    const isTerminal = fc.property(safety, (formula) => {
      expect(strength(automatonOf(not(formula)))).toBe("terminal");
    });
    fc.assert(isTerminal, { seed: 5, numRuns: 200 });
  });

  test("so is that of a safety formula written with eventualities", () => {
    expect(strength(automatonOf(not(implies(eventually(p), until(not(q), p)))))).toBe("terminal");
  });

  test.each([
    ["<> p && <> q", and(eventually(p), eventually(q))],
    ["[] (p -> <> q)", response],
    ["[] (p -> q W r)", always(implies(p, weakUntil(q, r)))],
    ["![] (p -> previously (q since r))", not(always(implies(p, previously(since(q, r)))))],
  ])("%s is deterministic", (_, formula) => {
    for (const { edges } of automatonOf(formula).states) {
      for (let bits = 0; bits < 8; bits++) {
        const letter = [1, 2, 4].map((bit) => (bits & bit) !== 0);
        expect(edges.filter(({ guard }) => allows(guard, letter)).length).toBeLessThanOrEqual(1);
      }
    }
  });
});

describe("limits", () => {
  const nested = (depth: number): LtlFormula => times(depth, atom).reduce((operand) => next(operand));

  test("deep nesting is translated up to the limit and refused past it", () => {
    expect(sizeOf(nested(500))).toBe(501);
    expect(translate(nested(50_000))).toEqual({
      kind: "too-large",
      reason: expect.stringContaining("500 operators deep"),
    });
  });

  test("too many atoms are refused", () => {
    const formula = and(...times(50, (row) => or(...times(50, (column) => atom(50 * row + column)))));
    expect(translate(formula)).toEqual({
      kind: "too-large",
      reason: expect.stringContaining("2000 different conditions"),
    });
  });

  test("an automaton of a billion states is refused", { timeout: 60_000 }, () => {
    const formula = and(...times(30, (index) => eventually(atom(index))));
    expect(translate(formula)).toEqual({ kind: "too-large", reason: expect.stringContaining("million steps") });
  });
});
