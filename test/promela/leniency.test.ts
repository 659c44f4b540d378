import { describe, expect, it } from "vitest";
import { sourceFile } from "../../src/promela/preprocess/tokenize";
import { parseLtl } from "../../src/promela/syntax/standalone-formula";
import { check } from "../verify/support";
import { modelOf, warningsOf } from "./loading";

function atomsOf(formula: string): string[] {
  const [property] = modelOf(`bit p, q; byte i, a[3]; init { i++ } ltl { ${formula} }`).properties;
  return "atoms" in property ? property.atoms.map(({ text }) => text) : [];
}

function skeletonOf(text: string): unknown {
  const parsed = parseLtl(text);
  return parsed.kind === "parsed" ? [parsed.formula, parsed.atoms] : parsed.errors[0].message;
}

describe("a never claim that assigns a global", () => {
  const counting = (limit: number): string => `
    typedef Count { byte seen = 1 }; Count count; byte x;
    active proctype P() { x = 1; x = 2; x = 1; x = 2 }
    never { do :: atomic { x == 1 -> count.seen++ } :: x != 1 :: count.seen == ${limit} -> break od }
    ltl untouched { [] (count.seen == 1) }`;

  it("counts from the initial value, unseen by other properties", async () => {
    expect((await check(counting(3))).verdicts).toMatchObject({ never: "violated", "ltl:untouched": "holds" });
    expect((await check(counting(4))).verdicts.never).toBe("holds");
  });
});

describe("what SPIN lets pass", () => {
  it.each([
    ["chan c = [1] of { byte }; init { assert(_pid == 0); c!3; c?_pid; assert(_pid == 3) }", "overwrites _pid"],
    ["chan c = [1] of { byte }; init { c!3; assert(c?[_pid]) }", "_pid matches any value"],
    ["init { skip } ltl { [] (_pid == 0) }", "_pid is always 0"],
    ["chan c = [1] of { bit }; init { byte n = c; c!1; assert(len(n) == 1 && n?[1]) }", "has type byte, not chan"],
    ["byte n; byte a[n]; init { a[7]++ }", "is taken to be 8"],
    ["byte n; active [n] proctype P() { assert(false) } init { skip }", "is taken to be 0"],
    ["byte x; init { x++ } init { x == 1 }", "both are started"],
  ])("warns of and verifies %s", async (text, warning) => {
    expect(warningsOf(text)[0]).toContain(warning);
    expect(new Set(Object.values((await check(text)).verdicts))).toEqual(new Set(["holds"]));
  });

  it("finds the race on a channel that is tested through a plain variable", async () => {
    const text = `chan c = [1] of { bit };
      active proctype P() { c!1; c?1 }
      active proctype Q() { byte n = c; assert(len(n) == 0) }`;
    expect((await check(text)).verdicts.assertions).toBe("violated");
  });

  it.each([
    ["chan c = [1] of { bit }; init { int x; c!259; c?x; assert(x == 3) }", "holds"],
    ["chan c = [1] of { bit, bit }; init { int x; c!259, 0; c?x, _; assert(x == 1) }", "holds"],
    ["chan c, d = [0] of { bit }; init { if :: c?1 :: skip fi }", "holds"],
    ["chan c, d = [1] of { bit }; init { if :: c?1 :: skip fi }", "violated"],
    ["chan c[2] = [0] of { bit }; init { byte i = 2; c[i]?1 }", "violated"],
    ["chan c = [0] of { bit }; active proctype P() { c!1 } init { c?<1> }", "violated"],
  ])("agrees with SPIN that %s is %s", async (text, verdict) => {
    expect((await check(text)).verdicts.assertions).toBe(verdict);
  });

  it("reads another process's pid", async () => {
    const text = `active proctype Q() { end: false } active [2] proctype P() { end: false }
      ltl pids { [] (P:_pid == 1 && P[2]:_pid == 2) }`;
    expect((await check(text)).verdicts["ltl:pids"]).toBe("holds");
  });

  it("tells a run from the assignment of its result", () => {
    const [, init] = modelOf("proctype P() { skip } init { pid p; p = run P() }").processTypes;
    expect(init.transitions.map(({ text }) => text)).toEqual(["p = run P()", "p = (pid of the new P)", "}"]);
  });
});

describe("formulas", () => {
  it.each([
    ["[]p & <>q", "[]p && <>q"],
    ["!p & X(q U r)", "!p && X(q U r)"],
    ["(p U q) | r", "(p U q) || r"],
    ["p | q & !<>r", "p || (q && !<>r)"],
    ["[](x & 1) & <>q", "[](x & 1) && <>q"],
  ])("reads %s as %s", (short, long) => {
    expect(skeletonOf(short)).toEqual(skeletonOf(long));
  });

  it("keeps & on bits, and an implication as a value", () => {
    expect(atomsOf("[] (i & 1 U p) && <> i | 2")).toEqual(["i & 1", "p", "i | 2"]);
    expect(atomsOf("[] ((p -> q) == i)")).toEqual(["(p -> q) == i"]);
  });

  it.each([
    ["[]p && i < 3 && a[i]", ["p", "(i < 3) && a[i]"]],
    ["i > 2 || <>p || a[i] || []q", ["p", "(i > 2) || a[i]", "q"]],
    ["[]p && i < 3 && q", ["p", "i < 3", "q"]],
    ["([]p || i < 3) && a[i]", ["p", "i < 3", "a[i]"]],
  ])("keeps the short circuits of %s", (formula, atoms) => {
    expect(atomsOf(formula)).toEqual(atoms);
  });

  it("gives no error for an index that its chain guards", async () => {
    const text = "bit p; byte i, a[3]; init { i = 3 } ltl safe { [] (<>p || i > 2 || a[i] == 0) }";
    expect((await check(text)).verdicts["ltl:safe"]).toBe("holds");
  });
});

it("normalises the line ends of a long file wherever they fall", () => {
  expect(sourceFile("m.pml", "a\r\n\r".repeat(1 << 15).slice(2) + "b\r\n".repeat(1 << 16)).text).toBe(
    "a\n\n".repeat(1 << 15).slice(1) + "b\n".repeat(1 << 16),
  );
});
