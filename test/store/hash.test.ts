import fc from "fast-check";
import { expect, test } from "vitest";
import xxhash from "xxhash-wasm";
import { rowsOf } from "../../src/store/rows";

const { h32Raw } = await xxhash();

test("the hash of a row is xxHash32", () => {
  fc.assert(
    fc.property(fc.int32Array({ minLength: 2, maxLength: 60, size: "max" }), fc.integer(), (words, seed) => {
      const expected = h32Raw(new Uint8Array(words.slice(1).buffer), seed >>> 0);
      expect(rowsOf(words.length - 1).hash(words, 1, seed) >>> 0).toBe(expected);
    }),
    { seed: 1 },
  );
});

test.each([1, 2, 7, 32, 33, 40, 47])("rows of %i words are copied whole, and differ in any word", (words) => {
  const { copy, difference } = rowsOf(words);
  const source = Int32Array.from({ length: words + 2 }, (_, index) => index + 1);
  const target = new Int32Array(words + 4);
  copy(source, 1, target, 2);
  expect([...target]).toEqual([0, 0, ...source.subarray(1, -1), 0, 0]);
  const differs = [...target.keys()].filter((word) => difference(source, 1, target.with(word, -1), 2) !== 0);
  expect(differs).toEqual([...Array(words).keys()].map((word) => word + 2));
});

test("keys that share the first half of a fingerprint differ in the second", () => {
  const seen = new Map<number, number>();
  const key = new Int32Array(2);
  const halves = new Int32Array(2);
  let collisions = 0;
  for (let index = 0; index < 400_000; index++) {
    key[0] = Math.imul(index, index + 12345);
    key[1] = index;
    rowsOf(2).fingerprint(key, 1, 0, halves);
    const [first, second] = halves;
    if (seen.has(first)) {
      collisions++;
      expect(seen.get(first)).not.toBe(second);
    }
    seen.set(first, second);
  }
  expect(collisions).toBeGreaterThan(3);
});
