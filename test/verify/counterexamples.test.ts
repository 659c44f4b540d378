import { expect, test } from "vitest";
import { listErrors } from "../../src/cli/spin/error-list";
import { verify } from "../../src/index";
import { loadModel } from "../../src/promela/load";
import { casesOf } from "../../src/report/ci/cases";
import { verifyModel } from "../../src/verify/verify";

const NOISE = "byte n; active [2] proctype Noise() { end: do :: n = (n + 1) % 3 od }\n";

async function runsOf(text, options) {
  const report = await verify({ text }, { counterexamples: 5, ...options });
  expect(report.errors).toEqual([]);
  return { ...report, texts: report.results.map(({ trace }) => trace.steps.map((step) => step.text)) };
}

test("each cause and each assertion gets a run, and no interleaving or twin does", async () => {
  const text = `${NOISE} byte x;
active [2] proctype P() { if :: x = 1 :: x = 2 :: x = 3 fi; atomic { if :: assert(x == 3) :: assert(x != 3) fi } }`;
  const report = await runsOf(text, { checks: ["assertions"] });
  expect(report.texts.map(String).sort()).toEqual([
    "x = 1,assert(x == 3)",
    "x = 2,assert(x == 3)",
    "x = 3,assert(x != 3)",
  ]);
  expect(casesOf(report).map(({ name }) => name)).toEqual(["assertions", "assertions (2)", "assertions (3)"]);
  expect(report.results[0].notes.join()).toContain("Found 3 of the 5");
  expect((await runsOf(text, { checks: ["assertions"], counterexamples: 2 })).results).toHaveLength(2);
});

const WAYS = "byte x; active proctype P() { if :: x = 1; A :: x = 2; B fi }";
test.each([
  ["deadlocks", WAYS.replace("A", "x == 7").replace("B", "x == 8"), { checks: ["deadlock"] }],
  ["an invariant", NOISE + WAYS.replace("A", "x = 5").replace("B", "x = 6"), { ltl: ["[] (x < 5)"] }],
  ["a finite refutation", WAYS.replace("A", "x = 5").replace("B", "x = 6"), { ltl: ["(x < 5) W (x == 9)"] }],
  ...["none", "weak"].map((fairness) => [
    `cycles under fairness ${fairness}`,
    WAYS.replace("A", "do :: x = 3; x = 4 od").replace("B", "do :: x = 5; x = 6 od"),
    { ltl: ["<> (x == 9)"], fairness },
  ]),
])("both ways to %s are shown", async (_, text, options) => {
  const { texts } = await runsOf(text, options);
  expect(texts.map(([first]) => first).sort()).toEqual(["x = 1", "x = 2"]);
});

test("a check that holds has one result, and a count of 0 is refused", async () => {
  const text = "init { skip }";
  expect((await verify({ text }, { counterexamples: 3 })).results).toHaveLength(2);
  expect((await verify({ text }, { counterexamples: 0 })).errors[0].message).toContain("from 1 to 1000");
});

test.each([
  [Infinity, 8],
  [3, 3],
])("pan's limit of %d errors gives %d, as pan does", async (errorLimit, count) => {
  const text =
    "byte x; active proctype P() { if :: x = 1 :: x = 2 :: x = 3 :: x = 4 fi; assert(x == 4); assert(x != 2); x == 9 }";
  const { model } = loadModel({ path: "m.pml", text });
  const errors = await listErrors(await verifyModel(model), { model, errorLimit }, {});
  expect([
    errors.count,
    new Set(errors.shown.map(({ check, run }) => JSON.stringify([check, ...run.choices]))).size,
  ]).toEqual([count, count]);
});
