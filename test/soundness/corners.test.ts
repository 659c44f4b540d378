import { describe, expect, it } from "vitest";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";
import { modelOf } from "../verify/support";

const SETTINGS: [string, VerifyOptions][] = [
  ["by default", {}],
  ["without reductions", { reduce: false }],
  ["as a large search", { tuning: { narrowFrom: 0, largeFrom: 1 } }],
];

describe.each(SETTINGS)("%s", (_, options) => {
  /** Each counterexample must also replay on the unreduced model. */
  async function verdicts(text: string): Promise<Record<string, string>> {
    const model = modelOf(text);
    const { results } = await verifyModel(model, options);
    for (const { check, verdict } of results) {
      if (verdict.kind !== "violated") continue;
      expect(confirmViolation(model, check, "none", verdict.run), check).toMatchObject({ kind: "confirmed" });
    }
    return Object.fromEntries(results.map(({ check, verdict }) => [check, verdict.kind]));
  }

  it.each(["bit", "byte", "short", "int"])("checks the index of a one-element %s array", async (type) => {
    const text = `${type} a[1]; byte i; active proctype P() { i = 1; assert(a[i] == 0) }`;
    expect(await verdicts(text)).toMatchObject({ assertions: "violated" });
  });

  it.each(["a[i] == 0", "4 / (2 - i)"])(
    "sees provided (%s) fail while its process waits to be removed",
    async (clause) => {
      const text = `bit a[2], go; byte i;
      active proctype P() provided (${clause}) { go = 1 }
      active proctype Q() { go; i = 2; i = 0 }`;
      expect(await verdicts(text)).toMatchObject({ assertions: "violated" });
    },
  );

  it.each([
    [1, "violated"],
    [2, "holds"],
  ])("counts the receives of a D_proctype that match a rendezvous, with c?%d", async (value, assertions) => {
    const text = `chan c = [0] of { byte }; byte x;
      active proctype S() { c!1 }
      active D_proctype R() { if :: c?${value} :: c?x fi }`;
    expect(await verdicts(text)).toMatchObject({ assertions });
  });

  it("traces a violation back through a local loop that is too long to merge at once", async () => {
    const text = `byte g;
      active proctype P() { short i; do :: i < 400 -> i++ :: else -> break od; g++; assert(g < 2) }
      active proctype Q() { byte j; g++; j++; j++; assert(j == 2) }`;
    expect(await verdicts(text)).toMatchObject({ assertions: "violated" });
  });

  it.each([
    ["x = 1; timeout; x = 0; do :: x = 1 - x od", "violated", "holds"],
    ["x = 1; x == 0", "violated", "holds"],
    ["do :: x = 1 - x :: timeout od", "holds", "violated"],
  ])("shows timeout to properties of '%s'", async (body, never, sometime) => {
    const text = `bit x; active proctype P() { ${body} }
      ltl none { [] !timeout } ltl some { <> timeout } never { do :: assert(!timeout) od }`;
    expect(await verdicts(text)).toMatchObject({ "ltl:none": never, "ltl:some": sometime, never });
  });

  it("answers enabled from the state, not from how it was reached", async () => {
    const waiting = `active proctype P() { do :: timeout od } ltl f { [] enabled(0) }`;
    expect(await verdicts(waiting)).toMatchObject({ "ltl:f": "holds" });
    const woken = `bit x; active proctype P() { end: timeout && x }
      active proctype Q() { d_step { timeout; x = 1 }; do :: skip od } ltl f { <> enabled(0) }`;
    expect(await verdicts(woken)).toMatchObject({ "ltl:f": "violated" });
  });

  it("counts only the processes that exist when an initial one is created", async () => {
    const text = `active proctype P() { byte n = _nr_pr; assert(n != 1) } active proctype Q() { do :: skip od }`;
    expect(await verdicts(text)).toMatchObject({ assertions: "violated" });
  });

  it.each(["atomic { c?x; a[x] = 1 }", "c?a[x + 1]"])(
    "lets a run stop in front of the failing '%s'",
    async (receive) => {
      const text = `chan c = [0] of { byte }; byte a[2]; bit g;
      active proctype S() { byte l; do :: atomic { l == 0; c!5 } :: g = 1 od }
      active proctype R() { byte x; x = 1; ${receive} }
      ltl f { <> g }`;
      expect(await verdicts(text)).toMatchObject({ "ltl:f": "violated" });
    },
  );

  it("keeps the reduction when a run-time error has nothing to do with a rendezvous", async () => {
    const text = `chan c = [0] of { byte }; byte a[2]; bit g;
      active proctype S() { byte l; if :: atomic { l == 0; c!5 } :: l == 1 fi; g = 1 }
      active proctype R() { byte x; x = 1; c?x; a[x] = 1 }
      ltl f { <> g }`;
    const [result] = (await verifyModel(modelOf(text), { ...options, checks: ["ltl:f"] })).results;
    expect(result.verdict.kind).toBe("holds");
    expect(result.notes.join()).not.toContain("reduction is off");
  });

  it.each(["a[i] == 7", "7 / (i - 2) == 1", "len(c[i / 2]) == 7"])(
    "finds the error in '%s' that a claim meets only after an invisible step",
    async (condition) => {
      const text = `byte a[2], i; bit p; chan c[1] = [1] of { bit };
        active proctype P() { byte l; d_step { i = 2; p = 1 }; l++; l == 1; d_step { i = 0; p = 0 } }
        never { do :: !p :: p -> break od; ${condition}; false }`;
      expect(await verdicts(text)).toMatchObject({ never: "violated" });
    },
  );

  it.each([
    ["!x", "violated"],
    ["i == 9000", "holds"],
  ])("follows a long loop in a claim to assert(%s)", async (condition, never) => {
    const text = `bit x; active proctype P() { x = 1 }
      never { short i; do :: atomic { i = 0; do :: i < 9000 -> i++ :: else -> break od; assert(${condition}) } od }`;
    expect(await verdicts(text)).toMatchObject({ never });
  });

  it("gives no verdict on a claim that comes to an endless atomic sequence later", async () => {
    const text = "bit x; active proctype P() { x = 1 } never { do :: !x :: atomic { x; do :: x od } od }";
    const [{ verdict }] = (await verifyModel(modelOf(text), { ...options, checks: ["never"] })).results;
    expect(verdict).toEqual({ kind: "inconclusive", reason: "endless-claim" });
  });

  it("gives no verdict on a claim whose first step never leaves an atomic sequence", async () => {
    const text =
      "bit x; active proctype P() { x = 1 } never { accept: do :: atomic { skip; do :: x == 0 :: x -> break od } od }";
    expect(await verdicts(text)).toMatchObject({ never: "inconclusive" });
  });
});

describe("a violation down the first moves is found when memory runs out early", () => {
  const text = `short n; byte a, b, c; ltl stays { <> [] (n < 2500) }
    active proctype P() { do :: n < 2500 -> n++ :: n == 2500 -> assert(false) :: a++ :: b++ :: c++ od }`;

  it.each(["assertions", "ltl:stays"])("%s", async (check) => {
    const { results } = await verifyModel(modelOf(text), { checks: [check], reduce: false, maxBytes: 16 << 20 });
    expect(results[0].verdict.kind).toBe("violated");
  });
});

it("finds the end of a deep recursion, whose other runs start ever more processes", async () => {
  const text = `proctype Sum(byte n; chan back) {
      chan own = [1] of { short }; short a, b;
      if :: n < 2 -> back!n :: else -> run Sum(n - 1, own); own?a; run Sum(n - 2, own); own?b; back!a + b fi
    }
    init { chan own = [1] of { short }; short v; run Sum(12, own); own?v; assert(v != 144) }`;
  const { results } = await verifyModel(modelOf(text), { checks: ["assertions"] });
  expect(results[0].verdict.kind).toBe("violated");
});
