import fc from "fast-check";
import { expect, test } from "vitest";
import xxhash from "xxhash-wasm";
import { hasherFor, hashWords, rehashWords } from "../../src/store/hash";

const { h32Raw } = await xxhash();

test("hashWords is xxHash32", () => {
  fc.assert(
    fc.property(fc.int32Array({ minLength: 2, maxLength: 40 }), fc.integer(), (words, seed) => {
      const expected = h32Raw(new Uint8Array(words.slice(1).buffer), seed >>> 0);
      expect(hashWords(words, 1, words.length - 1, seed) >>> 0).toBe(expected);
    }),
    { seed: 1 },
  );
});

test.each([1, 2, 3, 4, 5, 9])("the hasher for %i words agrees with hashWords", (words) => {
  const keys = Int32Array.from({ length: 1 + words }, (_, index) => Math.imul(index, 0x7654321));
  expect(hasherFor(words)(keys, 1)).toBe(hashWords(keys, 1, words, 0));
});

test("keys that share the first half of a fingerprint differ in the second", () => {
  const seen = new Map<number, number>();
  const key = new Int32Array(2);
  let collisions = 0;
  for (let index = 0; index < 400_000; index++) {
    key[0] = Math.imul(index, index + 12345);
    key[1] = index;
    const first = hashWords(key, 0, 2, 0);
    const second = rehashWords(key, 0, 2, 0);
    if (seen.has(first)) {
      collisions++;
      expect(seen.get(first)).not.toBe(second);
    }
    seen.set(first, second);
  }
  expect(collisions).toBeGreaterThan(3);
});
