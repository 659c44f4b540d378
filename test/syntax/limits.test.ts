import { describe, expect, it } from "vitest";
import { MAX_ERRORS } from "../../src/base/problems";
import { MAX_BLOCK_NESTING, MAX_EXPRESSION_DEPTH, MAX_NESTING } from "../../src/promela/limits";
import { parse, repeated, statementsOf } from "./support";

function nested(depth: number, open: string, inside: string, close: string): string {
  return open.repeat(depth) + inside + close.repeat(depth);
}

describe("input past a limit is refused, with the limit named", () => {
  const long = "x".repeat(100_000);
  it.each([
    [
      "doubling macros",
      `#define A0 ${long}\n${repeated(40, (n) => `#define A${n + 1} A${n} A${n}`)}\nA40`,
      "1,500,000 tokens",
    ],
    [
      "doubling inlines",
      `inline f0() { ${long} }\n${repeated(40, (n) => `inline f${n + 1}() { f${n}(); f${n}() }`)}\ninit { f40() }`,
      "1,500,000 tokens",
    ],
    ["a doubling token", `#define c(x) x##x\n#define f(x) c(x)\n${nested(40, "f(", "a", ")")}`, "10,000 characters"],
    ["nested macro calls", `#define f(x) x\n${nested(300, "f(", "a", ")")}`, "256 levels"],
    ["an include cycle", '#include "model.pml"', "64 levels"],
    [
      "many returns to a long target",
      `inline f() { ${"return 1;".repeat(2000)} }\ninit { a[${"1+".repeat(2000)}1] = f() }`,
      "1,500,000 tokens",
    ],
    ["a recursive inline", "inline f() { g() }\ninline g() { f() }\ninit { f() }", "calls itself"],
    ["brackets", `init { ${nested(10_000, "(", "1", ")")} }`, "256 levels"],
    ["brackets in #if", `#if ${nested(10_000, "(", "1", ")")}`, "256 levels"],
    ["blocks", `init { ${nested(10_000, "if :: ", "1", " fi")} }`, "128 levels"],
    ["prefix operators", `ltl { ${"[]".repeat(10_000)} p }`, "500 levels"],
    ["a chain", `init { 1${" - 1".repeat(10_000)} }`, "500 levels"],
    ["chains inside indices", `init { ${nested(9, "a[", "1", `]${" - 1".repeat(100)}`)} }`, "500 levels"],
  ])("%s", (_, text, limit) => {
    expect(parse(text).errors).toMatchObject([{ message: expect.stringContaining(limit) }]);
  });

  it("stops after many errors", () => {
    expect(parse(`init { ${"x y;\n".repeat(1000)} }`).errors).toHaveLength(MAX_ERRORS);
  });
});

describe("input just within a limit fits the stack", () => {
  const depth = MAX_BLOCK_NESTING - 1;
  it.each([
    ["brackets", `init { ${nested(MAX_NESTING - 2, "(1 -> 1 : ", "1", ")")} }`],
    ["indices", `init { ${nested(depth, "a.b[", "1", "]")} }`],
    ["blocks", `init { ${nested(depth, "L: skip unless if :: ", "1", " fi")} }`],
    [
      "inlines",
      `inline f1() { skip }\n${repeated(depth - 1, (n) => `inline f${n + 2}() { x = f${n + 1}() }`)}\ninit { f${depth}() }`,
    ],
    ["a chain", `ltl { 1${" - 1".repeat(MAX_EXPRESSION_DEPTH)} }`],
  ])("%s", (_, text) => expect(parse(text).errors).toEqual([]));
});

it("reads a model of 20,000 lines", () => {
  expect(statementsOf(repeated(20_000, (n) => `x = x + ${n}`))).toHaveLength(20_000);
});
