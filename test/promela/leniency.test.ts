import { describe, expect, it } from "vitest";
import { attempt, Interrupted } from "../../src/base/limits";
import { sourceFile } from "../../src/base/span";
import { parseLtl } from "../../src/promela/syntax/standalone-formula";
import { check } from "../verify/support";
import { errorsOf, modelOf, warningsOf } from "./loading";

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
    ["byte a[3]; init { byte i, n; for (i in a[3]) { n++ }; assert(n == 3) }", "this index is ignored"],
    ["chan c[3] = [1] of { bit }; init { byte i, n; for (i in c[0]) { n++ }; assert(n == 3) }", "index is ignored"],
    ["byte b = 7; mtype = { a, b }; init { assert(b == 1) }", "no longer the variable"],
    ["init { assert((1 << 32) - 1 == -1 && -8 >> 32 == -1 && 8 >> 33 == 0) }", "a shift by 32 is undefined in C"],
    ["int x = 1; init { assert(x << 33 == 2) }", "a shift by 33 is undefined in C"],
    ["chan c = [1] of { byte }; init { c!1 } trace { c!1 + 1 }", "this matches any value"],
    [
      "chan c = [2] of { bit }; active proctype P() { xs c; c!1 } init { c!0 }",
      "does not hold if init comes to its send",
    ],
    ["chan c = [2] of { bit }; active [2] proctype P() { xr c; c!1; c?1 }", "if another P comes to its receive"],
    ["init { { skip; goto L }; { skip; L: assert(false) }; { skip; L: skip } }", "it goes to the last"],
    ["#define B\n#ifdef A || B\ninit { assert(false) }\n#endif\ninit { skip }", "#ifdef ignores the rest"],
    ["#if 0\n#else if 0\ninit { skip }\n#endif", "#else ignores the rest"],
    ["bit b; init { b++ } ltl p { <> b", "the formula ends with the text"],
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

describe("a never claim at an end label", () => {
  it.each([
    ["end: false", "violated"],
    ["x == 0; end: x == 7", "violated"],
    ["x == 1; end: x == 7", "holds"],
    ["do :: x < 2 :: x == 2 -> goto ending od; ending: false", "violated"],
    ["do :: x < 3 :: x == 3 -> goto ending od; ending: false", "holds"],
    ["atomic { x == 0; end: x == 1 }; false", "violated"],
  ])("has ended, so that %s is %s", async (claim, verdict) => {
    const text = `byte x; init { x++; x++ } never { ${claim} }`;
    expect(warningsOf(text)).toEqual([expect.stringContaining("comes to an end label")]);
    expect((await check(text)).verdicts.never).toBe(verdict);
  });
});

describe("a global that is declared again", () => {
  const start = "byte i = 3; inline bump(i) { i++ }";

  it.each([
    ["active [2] proctype P() { byte i; bump(i); assert(i == 1) }", "violated"],
    ["active proctype Q() { assert(i == 5) } proctype P() { byte i = 5; skip }", "holds"],
    ["init { assert(i == 0); byte i = 5; assert(i == 5) }", "holds"],
    ["byte i = 2; init { assert(i == 2) }", "holds"],
  ])("stays one variable if an inline has such a parameter, so that %s is %s", async (rest, verdict) => {
    expect(warningsOf(`${start} ${rest}`)).toEqual([expect.stringContaining("this is the global 'i' again")]);
    expect((await check(`${start} ${rest}`)).verdicts.assertions).toBe(verdict);
  });

  it.each(["init { int i; i++ }", "init { byte i[2]; skip }", "proctype P(byte i) { skip } init { skip }"])(
    "is refused in %s",
    (rest) => {
      expect(errorsOf(`${start} ${rest}`)[0]).toContain("the name 'i' is already declared");
    },
  );
});

describe("what SPIN accepts without a word", () => {
  it.each([
    "init { byte x; if :: x == 1--> assert(false) :: else --> x = (x --> 1 : 2) fi; x---> assert(x == 1) }",
    "#define größe 3\n#define 个数$ 1\n#define ДВА(é) (2 * é)\ninit { assert(größe == ДВА(个数$) + 1) }",
    "init { byte x; d_step { select (x : 1 .. (5)) }; assert(x == 1) }",
    "inline pick() { select (x : 1 .. 5) } init { byte x; d_step { pick() }; assert(x == 1) }",
    "init { byte x; d_step { select (x : 1 .. 50) }; assert(x == 50) }",
    "init { byte x; again: select (x : 0 .. 50); if :: x < 3 -> x = 60; goto again :: else fi; assert(x <= 50) }",
    "typedef T { byte a }; chan c[2] = [1] of { T }; init { T m; c[1]!4; for (m in c[1]) { skip }; assert(m.a == 4) }",
  ])("verifies %s", async (text) => {
    expect(warningsOf(text)).toEqual([]);
    expect((await check(text)).verdicts).toEqual({ assertions: "holds", deadlock: "holds" });
  });

  it.each([
    ["c!1, _; c!_, 6", "holds"],
    ["c!1, x; c!x + 9, x", "holds"],
    ["c!1, _; c!_, 5", "violated"],
  ])("matches only the constants of the trace block %s", async (events, verdict) => {
    const text = `byte x; chan c = [2] of { byte, byte }; init { c!1, 5; c!2, 6 } trace { ${events} }`;
    expect((await check(text)).verdicts.assertions).toBe(verdict);
  });

  it.each([
    "chan c = [1] of { byte, byte }; init { byte x; c!1, 2; c?<x>; c??<1>; assert(x == 1) }",
    "chan c = [1] of { byte }; init { c!1; c?<1> } trace { c?2 }",
    "byte x; init { x++; x++ } never { atomic { x == 0; x == 1 }; x == 2 }",
  ])("finds nothing wrong with %s", async (text) => {
    expect(new Set(Object.values((await check(text)).verdicts))).toEqual(new Set(["holds"]));
  });

  it("keeps other letters out of a variable's name", () => {
    expect(errorsOf("byte größe; init { skip }")[0]).toContain("U+00F6");
  });
});

describe("formulas", () => {
  it("checks both of two with one name", async () => {
    const text = "bit b; init { b++ } ltl p { <> b } ltl q { true } ltl p { [] b }";
    expect(warningsOf(text)).toEqual([expect.stringContaining("checked as ltl:p-repeat-1")]);
    expect((await check(text)).verdicts).toMatchObject({ "ltl:p": "holds", "ltl:p-repeat-1": "violated" });
  });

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

describe("a formula that quantifies over pairs of processes", () => {
  const pids = [0, 1, 2, 3, 4, 5, 6, 7];

  it.each([
    ["!=", "holds"],
    ["<", "violated"],
  ])("is decided when 'i %s j' picks the pairs", async (order, verdict) => {
    const someone = (i: number): string => pids.map((j) => `(${i} ${order} ${j} && <> busy[${j}])`).join(" || ");
    const text = `byte turn; bit busy[8];
      active [8] proctype P() { do :: turn == _pid; busy[_pid] = 1; busy[_pid] = 0; turn = (turn + 1) % 8 od }
      ltl next_one { [] (${pids.map((i) => `(busy[${i}] -> ${someone(i)})`).join(" && ")}) }`;
    expect((await check(text)).verdicts["ltl:next_one"]).toBe(verdict);
  });
});

describe("a long model", () => {
  it("shares the locations of a label among all references to it", () => {
    const { processTypes } = modelOf("active proctype P() { skip; busy: skip } init { P@busy; P@busy }");
    const [first, second] = processTypes[1].transitions.map(({ action }) => action.condition?.locations);
    expect(first).toEqual([1]);
    expect(second).toBe(first);
  });

  it.each([
    ["plain text", `int x; init { ${"x++;".repeat(20_000)} }`],
    ["a macro", `#define M ${"x++;".repeat(200)}\nint x; init { ${"M ".repeat(200)} }`],
  ])("stops loading %s at a limit", (_, text) => {
    expect(
      attempt(
        () => "time-limit",
        () => modelOf(text),
      ),
    ).toBeInstanceOf(Interrupted);
  });
});
