import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadRefinement, type RefinementInput } from "../../src/promela/refinement/load";
import { buildReport, traceOf } from "../../src/report/report";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";

type Setup = Pick<RefinementInput, "maps" | "hide"> & VerifyOptions & { readonly defines?: string[] };

function load(implementation: string, specification: string, { maps, hide, defines }: Setup) {
  return loadRefinement({
    implementation: { path: "impl.pml", text: implementation, defines },
    specification: { path: "spec.pml", text: specification, defines },
    maps,
    hide,
  });
}

/** The explanation of a violation, which must be confirmed, or else the verdict. */
async function refine(implementation: string, specification: string, setup: Setup = {}): Promise<string> {
  const loaded = load(implementation, specification, setup);
  if (loaded.kind === "refused") return loaded.errors.map(({ message }) => message).join("\n");
  const verification = await verifyModel(loaded.model, { ...setup, ...loaded, checks: loaded.requested });
  const [{ check, verdict }] = verification.results;
  if (verdict.kind === "violated") {
    const confirmation = confirmViolation(
      loaded.model,
      check,
      setup.fairness ?? "none",
      verdict.run,
      loaded.refinement,
    );
    expect(confirmation).toEqual({ kind: "confirmed" });
  }
  const [result] = buildReport(loaded.model, verification).results;
  return traceOf(result)?.explanation.summary ?? result.verdict;
}

function model(name: string): string {
  return readFileSync(new URL(`../../models/refinement/${name}.pml`, import.meta.url), "utf8");
}

const AM_PM = ["h = (am -> h : h + 12)"];

test.each<[string, string, Setup, string]>([
  ["minute-clock", "hour-clock", { fairness: "weak" }, "holds"],
  [
    "minute-clock",
    "hour-clock",
    { defines: ["BROKEN"] },
    "from h = 23 to h = 24. There the specification allows only a change to h = 0.",
  ],
  ["minute-clock", "hour-clock", { defines: ["STUCK"] }, "holds"],
  ["minute-clock", "hour-clock", { defines: ["STUCK"], fairness: "weak" }, "repeats its cycle for ever with h = 0"],
  ["am-pm-clock", "hour-clock", { maps: AM_PM, fairness: "strong" }, "holds"],
  ["am-pm-clock", "hour-clock", { maps: AM_PM, defines: ["BROKEN"] }, "from h = 11 to h = 0"],
  ["am-pm-clock", "hour-clock", {}, "from h = 11 to h = 0"],
  ["shared-counter", "counter", { fairness: "weak" }, "holds"],
  ["shared-counter", "counter", { defines: ["BROKEN"] }, "from count = 2 to count = 1"],
  ["shared-counter", "counter", { defines: ["BROKEN", "N=2"], fairness: "weak" }, "stops with count = 1"],
])("%s against %s with %j", async (implementation, specification, setup, expected) => {
  for (const tuning of [{}, { narrowFrom: 5, largeFrom: 5 }]) {
    const reduce = "narrowFrom" in tuning;
    expect(await refine(model(implementation), model(specification), { ...setup, tuning, reduce })).toContain(expected);
  }
});

test("the initial values must agree", async () => {
  expect(await refine("byte x = 1; init { skip }", "byte x; init { x = 1 }")).toBe(
    "The implementation starts with x = 1, but the specification with x = 0.",
  );
});

test("a model that cannot start refines nothing", async () => {
  expect(await refine("byte x; init { byte y = 1 / x }", "byte x; init { skip }")).toContain("cannot be computed");
});

test("a mapped value is not cut to fit the specification's type", async () => {
  expect(await refine("short y; init { y = 257 }", "byte x; init { x = 1 }", { maps: ["x = y"] })).toContain("x = 257");
});

test("the specification may choose in secret before the implementation does", async () => {
  const early = "byte x, plan; init { if :: plan = 2 :: plan = 3 fi; x = 1; x = plan }";
  const late = (last: number): string => `byte x; init { x = 1; if :: x = 2 :: x = ${last} fi }`;
  expect(await refine(late(3), early, { hide: ["plan"], fairness: "weak" })).toBe("holds");
  expect(await refine(late(4), early, { hide: ["plan"] })).toMatch(/a change to x = [23]; or to x = [23]\.$/);
});

test("the specification may stutter for ever only in a fair run", async () => {
  const idle = "byte x; init { skip }";
  expect(await refine(idle, "byte x; init { do :: skip :: x = 1 od }", { fairness: "weak" })).toBe("holds");
  const twoProcesses = "byte x; active proctype A() { do :: skip od } active proctype B() { x = 1 }";
  expect(await refine(idle, twoProcesses, { fairness: "weak" })).toContain("moves on, to x = 1");
});

test("a specification that starts more processes than were foreseen is compiled again", async () => {
  const recursive = "byte x; proctype P(byte n) { if :: n < 40 -> x++; run P(n + 1) :: else fi } init { run P(0) }";
  const loop = (limit: number): string => `byte x; init { do :: x < ${limit} -> x++ od }`;
  expect(await refine(loop(40), recursive)).toBe("holds");
  expect(await refine(loop(41), recursive)).toContain("allows no change at all");
});

test("a search that runs out of time proves nothing", async () => {
  const hidden = "byte x; init { int n; do :: n > -1 -> n++ od }";
  expect(await refine("byte x; init { skip }", hidden, { deadline: Date.now() + 100, reduce: false })).toBe(
    "inconclusive",
  );
});

describe("mtypes are compared by name", () => {
  const light = "mtype = { red, green }; mtype c = red; init { c = green }";

  test.each([
    ["mtype = { green, amber, red }; mtype c = red; init { c = green }", [], "holds"],
    ["mtype = { red, amber }; mtype c = red; init { c = amber }", [], "from c = red to c = amber"],
    ["bool go; init { go = true }", ["c = (go -> green : red)"], "holds"],
    ["mtype = { green, off }; mtype m = off; init { m = green }", ["c = (m == off -> red : m)"], "holds"],
    ["bool go; init { go = true }", ["c = (go -> red : green)"], "starts with c = green"],
  ])("%s", async (implementation, maps, expected) => {
    expect(await refine(implementation, light, { maps })).toContain(expected);
  });

  const reversed = "mtype = { green, red };";
  const macros =
    "bool go;\n#define PICK(a, b) (go -> a : b)\n#define RIGHT PICK(green, red)\n#define WRONG PICK(red, green)\n";
  const mixed = `${reversed} byte c = red; init { c = 2 }`;

  test.each<[string, string[], string]>([
    [`${reversed} ${macros} init { go = true }`, ["c = RIGHT"], "holds"],
    [`${reversed} ${macros} init { go = true }`, ["c = WRONG"], "starts with c = green"],
    [`${macros} init { go = true }`, ["c = RIGHT"], "holds"],
    [`${macros} init { go = true }`, ["c = WRONG"], "starts with c = green"],
    ["byte n;\n#define green (n == 0)\ninit { skip }", ["c = (green -> 0 : red)"], "starts with c = 0"],
    ["bool red = true; init { skip }", ["c = (red -> green : 0)"], "starts with c = green"],
    ["active proctype red() { at: skip }", ["c = (red@at -> (red) : green)"], "holds"],
    [`${reversed} byte c = red; init { c = green }`, [], "holds"],
    [`${reversed} byte c = green; init { c = red }`, [], "starts with c = green"],
    [`${reversed} byte c = red; init { c = 255 }`, [], "to c = 255"],
    [`${reversed} active proctype P() { int own = red; own = green; end: false }`, ["c = P:own"], "holds"],
    [
      `${reversed} byte c = red; chan q = [0] of { int };
       proctype S(chan out; short v) { out!v } init { run S(q, green); q?c }`,
      [],
      "holds",
    ],
    ["mtype:x = { green, red }; mtype = { a, b }; mtype:x c = red; init { c = green }", [], "holds"],
    ["mtype:x = { green, red }; mtype = { a, b }; mtype c = red; init { c = green }", [], "holds"],
    ["mtype:x = { a, b }; mtype = { red, green }; mtype:x c = a; init { c = b }", [], "starts with c = a"],
    [
      "mtype:x = { red }; mtype:y = { green }; mtype:x a = red; mtype:y b; init { b = green }",
      ["c = (b == 0 -> a : b)"],
      "holds",
    ],
    [`${reversed} mtype c = red; init { c++ }`, [], "holds"],
    ["mtype = { green }; mtype c = 2; init { c = green }", [], "starts with c = 2"],
    ["mtype = { green }; mtype m; init { m = green }", ["c = (m == red -> green : red)"], "holds"],
    ["byte c = 2; init { c = 1 }", [], "holds"],
    ["mtype = { red, green }; byte c = red; init { c-- }", [], "holds"],
    [mixed, [], "in the implementation it holds numbers too"],
    [mixed, ["c = (c == red -> red : green)"], "holds"],
    [`${reversed} mtype m = red; init { m = green }`, ["c = m + 0"], "is computed from names"],
    [`${reversed} byte c = green + 0; init { skip }`, [], "is computed from names"],
    [`${reversed} bit c = red; init { skip }`, [], "is computed from names"],
    ["mtype:x = { red }; mtype:y = { green }; byte c = red; init { c = green }", [], "several mtypes"],
    ["bit go; init { go = 1 }", ["c = red - go"], "uses 'red' as a number"],
    ["init { skip }", ["c = green + 1"], "uses 'green' as a number"],
    ["byte n; init { skip }", ["c = (n == red -> green : red)"], "uses 'red' as a number"],
    ["#define red 1\n#define green 2\nbyte c = green; init { c = red }", [], "'green' is a macro"],
  ])("%s with %j", async (implementation, maps, expected) => {
    expect(await refine(implementation, light, { maps })).toContain(expected);
  });

  const queue = (order: string, type: string, sent: string): string =>
    `mtype = { ${order} }; chan q = [1] of { bit, ${type} }; init { q!1, ${sent} }`;
  const tally = (order: string, name: string): string => `mtype = { ${order} }; byte n[3]; init { n[${name}]++ }`;

  test.each<[string, string, Setup, string]>([
    [queue("a, b", "byte", "a"), queue("b, a", "mtype", "a"), {}, "holds"],
    [queue("a, b", "mtype", "a"), queue("b, a", "byte", "b"), {}, "q[0][1] = a. There the specification allows only"],
    [`${reversed} mtype c = green; init { c = red }`, light.replace("mtype c", "byte c"), {}, "starts with c = green"],
    ["bool go; init { go = true }", light, { maps: ["c = COLOR"], defines: ["COLOR=(go -> green : red)"] }, "holds"],
    [
      `${reversed} mtype c = red; init { skip }`,
      "mtype = { red, green }; byte c = red; init { c-- }",
      {},
      "in the specification it is computed",
    ],
    [tally("a, b", "a"), tally("b, a", "b"), {}, "'n' is indexed by mtype names"],
    [tally("a, b", "a"), tally("b, a", "a"), { maps: ["n[0] = 0", "n[1] = n[a]", "n[2] = n[b]"] }, "holds"],
    [tally("a, b", "a"), tally("a, b", "a"), {}, "holds"],
  ])("%s against %s", async (implementation, specification, setup, expected) => {
    expect(await refine(implementation, specification, setup)).toContain(expected);
  });

  test("a number in the place of a name gets a warning", () => {
    expect(load("byte c = 2; init { c = 1 }", light, {}).warnings[0].message).toContain("numbers are compared");
  });
});

describe("arrays, structures and channels", () => {
  const table = "typedef Row { byte v[2] }; Row t[2]; init { t[1].v[0] = 5 }";
  const queue = "chan c = [2] of { byte, bit }; chan r = [0] of { bit }; init { c ! 1, 0; c ! 2, 1; c ? _, _ }";

  test.each<[string, string, Setup, string]>([
    [table, table, {}, "holds"],
    [table.replaceAll("t[", "u["), table, { maps: ["t = u"] }, "holds"],
    ["byte n; init { n = 6 }", table, { maps: ["t[1].v[0] = n"], hide: ["t"] }, "to t[1].v[0] = 6"],
    ["chan d = [3] of { byte, bit }; init { d ! 1, 0; d ! 2, 1; d ? _, _ }", queue, { maps: ["c = d"] }, "holds"],
    ["chan c = [2] of { byte, bit }; init { c ! 1, 0; c ! 3, 1 }", queue, {}, "c[1][0] = 3"],
  ])("%s", async (implementation, specification, setup, expected) => {
    expect(await refine(implementation, specification, setup)).toContain(expected);
  });
});

test("a mapping that is a run-time error is a violation", async () => {
  const walker = "byte i, a[2]; init { i++; i++ }";
  expect(await refine(walker, "byte x; init { skip }", { maps: ["x = a[i]"] })).toContain("run-time error");
});

test.each<[Setup, string]>([
  [
    {},
    "the implementation has no variable 'total': give its value with --map 'total = ...', or leave it out with --hide 'total'",
  ],
  [{ maps: ["totl = n"] }, "the specification has no global 'totl'; did you mean 'total'?"],
  [{ maps: ["total == n"] }, "expected 'specificationVariable = expression'"],
  [{ maps: ["total = n"], hide: ["total"] }, "'total' is already mapped or hidden"],
  [{ maps: ["total = nn"] }, "'nn'"],
  [{ maps: ["parts = n + 1"] }, "'parts' has several parts"],
  [{ hide: ["total,parts"] }, "'link' refers to channels"],
])("%j is refused", async (setup, message) => {
  const specification = "byte total, parts[2]; chan link; init { skip }";
  expect(await refine("byte n; init { skip }", specification, setup)).toContain(message);
});
