import { expect, test } from "vitest";
import { attempt, checkpoint, Interrupted, UNLIMITED, within, withinWork } from "../../src/base/limits";

function spin(milliseconds: number) {
  for (const end = performance.now() + milliseconds; performance.now() < end; ) checkpoint(100);
  return "done";
}

test("work is unwound with the reason of the limit that it reaches", () => {
  const outcome = attempt(
    () => "cancelled",
    () => spin(5000),
  );
  expect(outcome).toBeInstanceOf(Interrupted);
  expect(outcome).toMatchObject({ reason: "cancelled" });
});

test("optional work is given up when it fills the stack", () => {
  const deep = (): number => 1 + deep();
  expect(withinWork(1e9, deep)).toBeUndefined();
  expect(() => withinWork(1e9, () => new Array(-1))).toThrow(RangeError);
});

test("the innermost limits apply, and only while their work lasts", () => {
  const seen: string[] = [];
  const outcome = attempt(
    () => "time-limit",
    () => seen.push(within(UNLIMITED, () => spin(30))) && spin(5000),
  );
  expect([seen, outcome]).toMatchObject([["done"], { reason: "time-limit" }]);
  expect(spin(30)).toBe("done");
});
