import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Interrupted } from "../../src/base/limits";
import { type Diagram, EMPTY, Forest } from "../../src/engines/symbolic/diagrams/forest";
import { EVERYWHERE } from "../../src/engines/symbolic/diagrams/images";
import { countOf, singleton } from "../../src/engines/symbolic/diagrams/tuples";
import { candidateOrders } from "../../src/engines/symbolic/order/candidates";
import { saturatedPath } from "../../src/engines/symbolic/paths";
import { movesOf, Product } from "../../src/engines/symbolic/product";
import { StateSpace } from "../../src/engines/symbolic/state-space";
import type { FlatCommand, FlatSystem, Rule } from "../../src/system/flat/flat-system";
import { type FlatTerm, slotsRead, Terms, valueIn } from "../../src/system/flat/terms";

const SLOTS = [0, 1, 2, 3];
const RANGE = { low: -1, high: 2 };
const VALUES = [-1, 0, 1, 2];
const ALL = SLOTS.reduce((tuples) => tuples.flatMap((tuple) => VALUES.map((value) => [...tuple, value])), [
  [],
] as number[][]);
const SEEDED = { seed: 16, numRuns: 150 };

const terms = new Terms();
const slot = (index: number) => terms.slot(index, RANGE);
const operators = fc.constantFrom(...(["+", "-", "*", "/", "%", "&", "^", "==", "!=", "<", ">=", "&&", "||"] as const));

function anyTerm(depth: number): fc.Arbitrary<FlatTerm> {
  const leaf = fc.oneof(
    fc.constantFrom(...SLOTS).map(slot),
    fc.constantFrom(...VALUES).map((value) => terms.constant(value)),
  );
  if (depth === 0) return leaf;
  const part = anyTerm(depth - 1);
  return fc.oneof(
    leaf,
    { weight: 3, arbitrary: fc.tuple(operators, part, part).map((parts) => terms.binary(...parts)) },
    fc.tuple(part, part, part).map((parts) => terms.conditional(...parts)),
  );
}

const inRange = (term: FlatTerm) => terms.binary("-", terms.binary("&", term, terms.constant(3)), terms.true);
const anyRule: fc.Arbitrary<Rule> = fc.record({
  guard: anyTerm(2).map((term) => terms.truth(term)),
  writes: fc.uniqueArray(fc.record({ slot: fc.constantFrom(...SLOTS), value: anyTerm(1).map(inRange) }), {
    selector: (write) => write.slot,
    maxLength: 2,
  }),
});
const anyRules = fc.array(anyRule, { minLength: 1, maxLength: 6 });
const anySet = (maxLength = ALL.length) => fc.subarray(ALL, { maxLength });
const anyOrder = fc.shuffledSubarray(SLOTS, { minLength: SLOTS.length });

function spaceIn(order: number[], maxBytes = 2 ** 24) {
  const system = { terms, variables: SLOTS, initial: [new Int32Array(SLOTS.length)] } as unknown as FlatSystem;
  const space = new StateSpace(system, order, maxBytes);
  const diagramOf = (tuples: number[][]): Diagram =>
    tuples.reduce((set, tuple) => space.forest.union(set, space.setOf(Int32Array.from(tuple))), EMPTY);
  const expectSet = (set: Diagram, tuples: number[][]) => {
    expect(ALL.filter((tuple) => space.has(set, Int32Array.from(tuple)))).toEqual(tuples);
    expect(space.count(set)).toBe(BigInt(tuples.length));
    expect(set, "equal sets are the same node").toBe(diagramOf(tuples));
  };
  return { space, forest: space.forest, diagramOf, expectSet };
}

/** For each tuple, its successors or its predecessors. */
function neighbours(rules: Rule[], direction: string): Map<number[], number[][]> {
  const lists = new Map(ALL.map((tuple) => [tuple, [] as number[][]]));
  for (const from of ALL) {
    for (const { writes } of rules.filter(({ guard }) => valueIn(from, guard))) {
      const values = writes.reduce((tuple, { slot, value }) => tuple.with(slot, valueIn(from, value)), from);
      const to = ALL[values.reduce((index, value) => 4 * index + value + 1, 0)];
      if (direction === "forward") lists.get(from)?.push(to);
      else lists.get(to)?.push(from);
    }
  }
  return lists;
}

function plainClosure(rules: Rule[], direction: string, start: number[][], bound: number[][]): number[][] {
  const [next, allowed, found] = [neighbours(rules, direction), new Set(bound), new Set(start)];
  for (const tuple of found) for (const other of next.get(tuple) ?? []) if (allowed.has(other)) found.add(other);
  return ALL.filter((tuple) => found.has(tuple));
}

describe("against plain sets", () => {
  test("union, intersection and difference, also after a collection", () => {
    const property = fc.property(anyOrder, anySet(), anySet(), (order, a, b) => {
      const { forest, diagramOf, expectSet } = spaceIn(order);
      const old = diagramOf(a);
      const mark = forest.end;
      const roots = [diagramOf(b)];
      for (let round = 0; round < 2; round++) {
        expectSet(
          forest.union(old, roots[0]),
          ALL.filter((tuple) => a.includes(tuple) || b.includes(tuple)),
        );
        expectSet(
          forest.intersection(old, roots[0]),
          a.filter((tuple) => b.includes(tuple)),
        );
        expectSet(
          forest.difference(old, roots[0]),
          a.filter((tuple) => !b.includes(tuple)),
        );
        forest.collect(mark, roots);
      }
      forest.collect(mark, []);
      expect(forest.end).toBe(mark);
    });
    fc.assert(property, { ...SEEDED, numRuns: 50 });
  });

  test("the states in which a condition holds", () => {
    const property = fc.property(anyOrder, anySet(), anyTerm(3), (order, set, condition) => {
      const { space, diagramOf, expectSet } = spaceIn(order);
      expectSet(
        space.where(condition, diagramOf(set)),
        set.filter((tuple) => valueIn(tuple, condition)),
      );
    });
    fc.assert(property, SEEDED);
  });

  test.each(["forward", "backward"] as const)("a step and a closure %s, within a bound", (direction) => {
    const property = fc.property(anyOrder, anyRules, anySet(8), anySet(100), (order, rules, start, outside) => {
      const { space, diagramOf, expectSet } = spaceIn(order);
      const bound = ALL.filter((tuple) => start.includes(tuple) || !outside.includes(tuple));
      const next = neighbours(rules, direction);
      const stepped = bound.filter((tuple) => start.some((from) => next.get(from)?.includes(tuple)));
      const operands = [direction, space.relation(rules), diagramOf(start), diagramOf(bound)] as const;
      expectSet(space.step(...operands), stepped);
      expectSet(space.closure(...operands), plainClosure(rules, direction, start, bound));
    });
    fc.assert(property, { ...SEEDED, numRuns: 80 });
  });

  test("a path by saturation follows the rules and the automaton", () => {
    let long = 0;
    const barred = fc.array(anySet(80), { minLength: 3, maxLength: 3 });
    const property = fc.property(anyOrder, anyRules, anySet(3), barred, (order, rules, start, barred) => {
      const { space, forest, diagramOf } = spaceIn(order);
      const edges = barred.map((tuples, index) => ({
        ...{ from: index >> 1, to: (index + 1) >> 1 },
        set: diagramOf(ALL.filter((tuple) => !tuples.includes(tuple))),
      }));
      const [product, moves] = [new Product(space, 2, edges), movesOf(space, rules as FlatCommand[])];
      const from = product.join([diagramOf(start)]);
      const within = product.closure("forward", moves, from, EVERYWHERE);
      const near = forest.union(from, product.step("forward", moves, from, EVERYWHERE));
      const goals = product.map(forest.difference(within, near), (part, location) => (location ? part : EMPTY));
      fc.pre(goals !== EMPTY);
      const path = saturatedPath(product, { moves, from, within, goalsIn: (set) => forest.intersection(set, goals) });
      long += Number(path.length > 3);
      expect([product.has(from, path[0]), product.has(goals, path[path.length - 1])]).toEqual([true, true]);
      for (const [index, visit] of path.slice(1).entries()) {
        expect(visit.command).toBeDefined();
        expect(product.has(product.step("forward", moves, product.setOf(path[index]), within), visit)).toBe(true);
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: 40 });
    expect(long).toBeGreaterThan(3);
  });

  test("a saturation that is suspended at every chance has only reachable tuples, and in the end all", () => {
    let suspensions = 0;
    const property = fc.property(anyOrder, anyRules, anySet(3), (order, rules, start) => {
      const { space, diagramOf, expectSet } = spaceIn(order);
      const saturation = space.saturation("forward", space.relation(rules), diagramOf(start), EVERYWHERE);
      for (; !saturation.isComplete; suspensions++) {
        saturation.advance(1);
        const part = ALL.filter((tuple) => space.has(saturation.reached, Int32Array.from(tuple)));
        expect(plainClosure(rules, "forward", start, part)).toEqual(part);
      }
      expectSet(saturation.reached, plainClosure(rules, "forward", start, ALL));
    });
    fc.assert(property, { ...SEEDED, numRuns: 60 });
    expect(suspensions).toBeGreaterThan(200);
  });
});

describe("a forest", () => {
  const fill = (forest: Forest, count: number) => {
    for (let value = 0; value < count; value++) forest.union(singleton(forest, [value]), singleton(forest, [-value]));
  };

  test("counts exactly beyond 2^53", () => {
    const forest = new Forest(2 ** 20);
    let set = singleton(forest, []);
    for (let level = 0; level < 100; level++) {
      const tail = set;
      set = [0, 1, 2].reduce((all, value) => forest.union(all, singleton(forest, [value], tail)), EMPTY);
    }
    expect(countOf(forest, set)).toBe(3n ** 100n);
  });

  test("stops at its limit of memory", () => {
    const forest = new Forest(2 ** 20);
    expect(() => fill(forest, 10 ** 6)).toThrow(Interrupted);
    expect(forest.bytes).toBeLessThanOrEqual(2 ** 20);
  });

  test("breaks off work that takes too long, and can be used afterwards", () => {
    const forest = new Forest(2 ** 24);
    expect(forest.within(100, () => [fill(forest, 10 ** 6)])).toBeUndefined();
    expect(countOf(forest, forest.union(singleton(forest, [1]), singleton(forest, [2])))).toBe(2n);
  });
});

test("the first order follows a ring that was declared in any order, and each order has every slot once", () => {
  const size = 500;
  const ring = Array.from({ length: size }, (_, index) => (index * 197) % size);
  const commands = ring.map((from, index) => {
    const writes = [{ slot: ring[(index + 1) % size], value: slot(from) }];
    return { guard: terms.true, writes, reads: slotsRead([slot(from)]), process: 0, steps: [] };
  });
  const slots = ring.toSorted((a, b) => a - b);
  const orders = candidateOrders({ slots, commands, variables: slots.map(() => ({})) } as unknown as FlatSystem);
  for (const order of orders) expect(order.toSorted((a, b) => a - b)).toEqual(slots);
  const levels = ring.map((one) => orders[0].indexOf(one));
  const spans = levels.map((level, index) => Math.abs(level - levels[(index + 1) % size]));
  expect(spans.reduce((sum, span) => sum + span)).toBeLessThanOrEqual(2.1 * size);
});
