import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatAutomaton, parse, translateLtl, type VerifyOptions, verify } from "../../src/index";

const ENDLESS = { text: "int a, b; active proctype P() { do :: a++ :: b++ :: assert(a != b || a >= b) od }" };
const FAILING = { file: "failing.pml", text: "init { assert(false) }" };

test("the documented example is the one that is run", () => {
  expect(readFileSync("docs/library.md", "utf8")).toContain(readFileSync("test/library/example.test.ts", "utf8"));
});

test("a bad model costs the others nothing", async () => {
  const { results, errors } = await verify([{ file: "absent.pml" }, { text: "init { x++ }" }, FAILING]);
  expect(errors).toMatchObject([{ file: "absent.pml" }, { file: "model.pml", line: 1, column: 8 }]);
  expect(results.map(({ verdict }) => verdict)).toEqual(["violated", "holds"]);
});

test("progress is reported until the search is cancelled", async () => {
  const controller = new AbortController();
  const seen: number[] = [];
  const { results } = await verify([ENDLESS, FAILING], {
    workers: 1,
    signal: controller.signal,
    onProgress({ states }) {
      seen.push(states);
      controller.abort();
    },
  });
  expect(seen).toHaveLength(1);
  expect(results).toMatchObject(Array(4).fill({ verdict: "inconclusive", reason: "cancelled" }));
});

test.each([
  [{ maxTime: 0.05 }, "time-limit", expect.any(Array)],
  [{ maxMemory: 2 ** 20 }, "memory-limit", expect.arrayContaining([expect.stringContaining("--store bitstate")])],
])("%o ends a search as inconclusive", async (limit, reason, notes) => {
  const { results } = await verify(ENDLESS, { workers: 1, checks: ["assertions"], ...limit });
  expect(results).toMatchObject([{ verdict: "inconclusive", reason, notes }]);
});

test("failFast skips the models after a violation", async () => {
  const { results } = await verify([FAILING, ENDLESS], { failFast: true, checks: ["assertions"] });
  expect(results).toMatchObject([{ verdict: "violated" }, { verdict: "inconclusive", reason: "skipped" }]);
});

test.each([
  { fairness: "Weak" },
  { store: "lossy" },
  { workers: 0 },
  { maxTime: Number.NaN },
  { shard: { index: 0, count: 2 } },
  { map: ["a = b"] },
  { checks: ["ltl:absent"] },
])("%o is refused", async (options) => {
  const { results, errors } = await verify(FAILING, options as VerifyOptions);
  expect([results.length, errors.length]).toEqual([0, 1]);
});

test("progress can be checked without a label", async () => {
  const { results } = await verify({ text: "bit b; init { do :: b = !b od }" }, { checks: ["progress"] });
  expect(results).toMatchObject([{ verdict: "violated" }]);
});

test("parse lists the checks, or the mistakes", () => {
  const text = "bit b; active proctype P() { b = N } ltl on { <> b }";
  expect(parse({ text }, { defines: ["N=1"] })).toMatchObject({
    proctypes: ["P"],
    checks: ["assertions", "deadlock", "ltl:on"],
  });
  expect(parse({ text })).toMatchObject({ kind: "refused", errors: [{ column: 34 }] });
});

test("a formula's never claim accepts the runs that satisfy it", async () => {
  const translated = translateLtl("<> (n == 2)");
  if (translated.kind === "refused") throw new Error(translated.errors[0].message);
  const verdictFor = async (value: number): Promise<string> => {
    const text = `byte n; init { n = ${value} }\n${formatAutomaton(translated, "never")}`;
    return (await verify({ text }, { checks: ["never"] })).results[0].verdict;
  };
  expect([await verdictFor(2), await verdictFor(3)]).toEqual(["violated", "holds"]);
});
