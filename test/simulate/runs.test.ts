import { expect, test } from "vitest";
import { simulate } from "../../src/index";

/** One run in 512 tosses nine heads, and few come within the interpreter's first states. */
const COINS = `byte heads, tosses;
active proctype P() { do :: tosses < 9 -> if :: heads++ :: skip fi; tosses++ :: else -> break od; END }`;
const coins = (end: string) => ({ text: COINS.replace("END", end) });

test.each([
  ["assert(heads < 9)", [], "failure", "assertions"],
  ["heads < 9", [], "deadlock", "deadlock"],
  ["skip", ["[] (heads < 9)"], "invariant", "ltl:formula-1"],
])("runs stop at the first that fails %s %s", async (statement, ltl, end, check) => {
  const options = { runs: 100_000, seed: 1, ltl };
  const { results } = await simulate(coins(statement), options);
  expect(results).toMatchObject([{ end, check, seed: 1 }]);
  const { runs, trace } = results[0];
  expect(trace.steps.filter(({ text }) => text === "heads++")).toHaveLength(9);
  const earlier = await simulate(coins(statement), { ...options, runs: runs - 1 });
  expect(earlier.results).toMatchObject([{ end: "passed", runs: runs - 1, cutOff: 0 }]);
  expect((await simulate(coins(statement), { ...options, seed: 2 })).results[0].runs).not.toBe(runs);
});

test("each run is counted once, though the machine changes on the way", async () => {
  const text = "int x; active proctype P() { do :: x++ od }\nltl low { [] (x >= 0) }\nltl live { <> (x < 0) }";
  const { results } = await simulate({ text }, { runs: 7, steps: 3000 });
  const checks = ["assertions", "deadlock", "ltl:low"];
  expect(results).toMatchObject([{ end: "passed", runs: 7, steps: 21_000, cutOff: 7, checks }]);
});

test("a failure before the first step is found", async () => {
  const { results } = await simulate({ text: "byte z; byte x = 1 / z; init { skip }" });
  expect(results).toMatchObject([{ end: "failure", runs: 1 }]);
});

test("a limit stops the runs", async () => {
  const { results } = await simulate(coins("skip"), { runs: 1e12, maxTime: 0.1 });
  expect(results).toMatchObject([{ end: "stopped", reason: "time-limit" }]);
});

test.each([
  [{ ltl: ["<> (heads > 0)"] }, "is not an invariant"],
  [{ runs: 0 }, "runs must be a whole number, from 1 on"],
])("%j is refused", async (options, message) => {
  const { results, errors } = await simulate(coins("skip"), options);
  expect([results, errors[0].message]).toEqual([[], expect.stringContaining(message)]);
});
