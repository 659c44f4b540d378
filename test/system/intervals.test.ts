import fc from "fast-check";
import { expect, test } from "vitest";
import { applyBinary } from "../../src/ir/arithmetic";
import { binaryValues, mayBe } from "../../src/ir/intervals";

const number = fc.oneof(fc.integer({ min: -20, max: 20 }), fc.integer());
/** The ends of an interval, with a value between them. */
const inside = fc.tuple(number, number, number).map((three) => three.sort((a, b) => a - b));

test.each(["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&&", "||", "<"] as const)(
  "the interval of %s holds every result",
  (operator) => {
    const property = fc.property(inside, inside, (left, right) => {
      const values = binaryValues(operator, { min: left[0], max: left[2] }, { min: right[0], max: right[2] });
      const results = left.flatMap((a) => right.flatMap((b) => applyBinary(operator, a, b) ?? []));
      return results.every((result) => mayBe(values, result));
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
  },
);

test("division and remainder stay narrow for a dividend that may be negative", () => {
  const [dividend, eight] = [
    { min: -5, max: 35 },
    { min: 8, max: 8 },
  ];
  expect(binaryValues("/", dividend, eight)).toEqual({ min: 0, max: 4 });
  expect(binaryValues("%", dividend, eight)).toEqual({ min: -5, max: 7 });
});
