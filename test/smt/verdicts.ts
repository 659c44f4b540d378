import { describe, expect, test } from "vitest";
import { smtEngine } from "../../src/engines/smt/engine";
import { loadModel } from "../../src/promela/load";
import { buildTrace } from "../../src/trace/build";
import { parseTrail, trailPieces } from "../../src/trace/trail/format";
import { makeTrail, replayTrail } from "../../src/trace/trail/trail";
import { planCheck } from "../../src/verify/checks";
import { generateModel } from "../../tools/crosscheck/generate/model";
import { render } from "../../tools/crosscheck/tree";
import { check, modelOf } from "../verify/support";
import { inProcess, solve } from "./support";

const ASSERTIONS = { checks: ["assertions"] };

test("random models get the search's verdicts, or none", async () => {
  const agreed = new Set<string>();
  for (let seed = 1; seed <= 8; seed++) {
    const text = render(generateModel(seed, "reductions"));
    if (loadModel({ path: "model.pml", text }).kind !== "loaded") continue;
    const checks = ["assertions", "deadlock"];
    const { verdicts } = await check(text, { checks });
    for (const { check: name, verdict } of (await solve(text, { checks, rivals: [inProcess(150)] })).results) {
      if (verdict.kind === "inconclusive") continue;
      expect(verdict.kind, `seed ${seed}, ${name}`).toBe(verdicts[name]);
      agreed.add(`${name} ${verdict.kind}`);
    }
  }
  expect(agreed.size).toBe(4);
});

describe("a select", () => {
  test.each([
    [
      "is seen by another process",
      "byte x; active proctype p() { select (x : 0 .. 99) } init { byte a = 7; a = x; a == 50; assert(x == a) }",
      "violated",
    ],
    [
      "is seen by another instance",
      "byte x; active [2] proctype p() { x == 0 -> select (x : 1 .. 40); assert(x <= 40) }",
      "violated",
    ],
    ["wraps its counter", "init { byte x; select (x : 200 .. 300); assert(x >= 200) }", "violated"],
    [
      "has a bound that another process lowers",
      "byte n = 90; active proctype p() { byte x; select (x : 0 .. n); assert(x <= n) } init { n = 3 }",
      "violated",
    ],
    ["has a bound that fails", "byte z; init { byte x; select (x : 0 .. 100 / z) }", "violated"],
    [
      "is made twice in one step",
      "int a[2]; init { byte i; atomic { for (i : 0 .. 1) { select (a[i] : 0 .. 999999) } }; assert(a[0] != 777 || a[1] != 4242) }",
      "violated",
    ],
    [
      "fails with all values but its first",
      "byte z; init { int x; atomic { select (x : 1 .. 99); if :: x == 1 :: else -> x = 1 / z fi } }",
      "violated",
    ],
    ["has its last value", "init { int x; select (x : -5 .. 2147483647); assert(x != 2147483647) }", "violated"],
    ["has no value beyond", "init { int x; select (x : -5 .. 1000000); assert(x >= -5 && x <= 1000000) }", "holds"],
  ])("that %s", async (_, text, verdict) => {
    expect((await solve(text, ASSERTIONS)).verdicts).toEqual({ assertions: verdict });
  });

  test("of a billion steps is shown, saved and executed again as one", async () => {
    const text = "int x; init { select (x : -9 .. 2000000000) } ltl p { [] (x != 999999999) }";
    const model = modelOf(text);
    const { verdict } = (await solve(text, { checks: ["ltl:p"] })).first;
    if (verdict.kind !== "violated") throw new Error(verdict.kind);
    expect(buildTrace(model, verdict.run).steps.map((step) => step.text)).toContain("x++ (1,000,000,008 times)");
    const setup = { defines: [], includeDirectories: [], ltl: [], ctl: [], fairness: "none" } as const;
    const saved = [...trailPieces(await makeTrail(model, "ltl:p", verdict, setup))].join("");
    const replay = async (trail: string) => {
      const parsed = parseTrail(trail);
      return parsed.kind === "parsed" ? replayTrail(model, parsed.trail) : parsed;
    };
    expect(JSON.parse(saved).version).toBe(2);
    expect(await replay(saved)).toEqual({ kind: "confirmed", run: verdict.run });
    for (const wrong of ["2000000001", "-9"]) {
      expect(await replay(saved.replace(",999999999]", `,${wrong}]`))).toHaveProperty(
        "reason",
        expect.stringContaining("step 3 cannot"),
      );
    }
  });
});

test("guesses the equation that induction needs", async () => {
  const { first } = await solve(
    "int x, y = 1000000000; init { do :: atomic { x < 1000000000 -> x++; y-- } :: atomic { x >= 1000000000 -> break } od; assert(y == 0) }",
    ASSERTIONS,
  );
  expect(first.proof?.invariant.join()).toMatch(/1000000000 == x \+ y|x \+ y == 1000000000/);
});

test("what holds only of mathematical integers is not proved, and the depth is given", async () => {
  const { first } = await solve("int x; init { do :: x++; assert(x > 0) od }", {
    ...ASSERTIONS,
    rivals: [inProcess(600)],
  });
  expect(first.verdict.kind).toBe("inconclusive");
  expect(first.notes.join()).toContain(`no violation in runs of up to ${first.depth} steps`);
  expect(first.depth).toBeGreaterThan(3);
});

test("a process that starts late is not overlooked", async () => {
  const text =
    "proctype p() { assert(false) } init { int x; select (x : 0 .. 99999999); if :: x == 1234567 -> run p() :: else fi }";
  expect((await solve(text, ASSERTIONS)).verdicts).toEqual({ assertions: "violated" });
});

test.each([
  [
    "without the package",
    { rivals: [inProcess(0, "the package z3-solver is not installed")] },
    "not tried: the package",
  ],
  ["without a thread", { rivals: [smtEngine] }, "not tried: there is no thread"],
  ["for a property of cycles", { checks: ["ltl:p"] }, "cannot take a property of cycles"],
])("says why it gives no verdict %s", async (_, options, note) => {
  const { first } = await solve("bit x; init { x = 1 } ltl p { <> x }", options);
  expect(first.verdict).toEqual({ kind: "inconclusive", reason: "unsupported" });
  expect(first.notes.join()).toContain(note);
});

test.each([
  ["a counter", "int x; init { do :: x++; assert(x != 0) od }", "good"],
  ["a wide select", "init { int x; select (x : 0 .. 9999); assert(x != 5) }", "good"],
  ["an int that stays small", "int x; init { do :: x < 3 -> x++ :: x = 0 od }", "slight"],
  ["a counter that decides nothing", "int x; bit y; init { do :: x++; y = !y; assert(y < 2) od }", "none"],
])("the prospect for %s", (_, text, prospect) => {
  const model = modelOf(text);
  expect(
    smtEngine.prospect?.({ model, checks: [planCheck(model, "assertions")], fairness: "none", reduce: true }),
  ).toBe(prospect);
});

test("finds an invariant with a premise about data", async () => {
  const text = `int seq, x, y;
    active proctype writer() { end: do :: d_step { seq < 2000000000 -> seq++ }; x++; y++; seq++ od }
    active proctype reader() { int s, a; do :: d_step { s = seq; a = x }; assert(s % 2 == 1 || s != seq || a == y) od }`;
  expect((await solve(text, ASSERTIONS)).verdicts).toEqual({ assertions: "holds" });
});
