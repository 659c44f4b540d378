import { expect, test } from "vitest";
import { Line, lineWordsFor, TurnMemo } from "../../src/machine/turn-memo";

const memoOver = (successors: Int32Array) => new TurnMemo(Int32Array.of(5), successors, 1, 1, [-1]);

test("a process that always misses pauses, and comes back with credit", () => {
  const memo = memoOver(new Int32Array(1));
  while (memo.credits[0] > 0) memo.charge(0);
  expect(memo.credits[0]).toBeLessThan(-1000);
  memo.credits[0] = 1;
  memo.charge(0);
  expect(memo.credits[0]).toBeGreaterThan(1000);
});

test("a full pool is emptied together with the lines that point into it", () => {
  const memo = memoOver(Int32Array.from({ length: 200 }, (_, index) => index));
  const line = lineWordsFor(1);
  memo.record(0, 0, 0, 0, 200, 1);
  do memo.record(line, 0, 0, 0, 200, 1);
  while (memo.lines[line + Line.MoreChanges] !== 0);
  expect(memo.lines[Line.Facts]).toBe(0);
  expect([...memo.pool.subarray(0, 3)]).toEqual([5 ^ 1, 5 ^ 2, 5 ^ 3]);
});
