import { describe, expect, it } from "vitest";
import { parse } from "./support";

/** `^` in the text marks where the only error is expected. */
function expectError(marked: string, message: string): void {
  const lines = marked.slice(0, marked.indexOf("^")).split("\n");
  const { errors, program } = parse(marked.replace("^", ""));
  const place = { line: lines.length, column: lines[lines.length - 1].length + 1 };
  expect(errors).toMatchObject([{ ...place, message: expect.stringContaining(message) }]);
  expect(program).toBeUndefined();
}

describe("what is not closed is named where it was opened", () => {
  it.each([
    ["init {\n  do\n  :: ^if\n     :: x\n  od\n}", "'fi' is missing"],
    ["init {\n  if\n  :: ^if\n     :: x\n  :: y\n  fi\n}", "'fi' is missing"],
    ["init {\n  ^do\n  :: x\n  odd\n}", "'od' is missing"],
    ["init {\n  do\n  :: atomic ^{ x\n  :: y\n  od\n}", "'}' is missing"],
    ["proctype P() {\n  atomic ^{\n    x++\n}\nproctype Q() { skip }", "'}' is missing"],
    ["init { assert^(x == 1;\n y = 2 }", "')' is missing"],
    ["inline f() { ^if :: x }\ninit { f(); f() }", "'fi' is missing"],
    ["inline f() ^{ skip\ninit { f() }", "'}' is missing"],
    ["init {\n  if\n  :: x\n  ^od\n}", "expected 'fi' to close the 'if' on line 2"],
    ["init { skip } ^}", "has no '{' to close"],
    ["init { ^if (x) { y = 1 } }", "write if :: test"],
    ['init { printf(^"a);\n skip }', "string is not closed"],
    ["init { skip } ^/* no end", "comment is never closed"],
    ["#^ifdef A\ninit { skip }", "#endif is missing"],
    ["#define f(x) x\ninit { ^f(1 }", "')' is missing"],
  ])("%j", expectError);
});

describe("a misspelt word gets a suggestion", () => {
  it.each([
    ["^activ proctype P() { skip }", "'active'?"],
    ["active ^proctyp P() { skip }", "'proctype'?"],
    ["init { ^byet x }", "'byte'?"],
    ["init { ^atomci { x++ } }", "'atomic'?"],
    ["init { ^asert(x) }", "'assert'?"],
    ["init { x ^unles { y } }", "'unless'?"],
    ["typedef Packet { bit b }\n^Pakcet p", "'Packet'?"],
    ["inline swap() { skip }\ninit { swap(); ^swop() }", "'swap'?"],
    ["#^defne N 1", "'define'?"],
  ])("%j", expectError);
});

describe("other mistakes", () => {
  it.each([
    ["init { assert(x ^= 1) }", "write '=='"],
    ["init { x ^+= 1 }", "x = x + y"],
    ["init { y = x^++ }", "statement of its own"],
    ["init { y = x ^? 1 : 2 }", "(test -> a : b)"],
    ["init { y = ^0x10 }", "decimal"],
    ["init { y = ^1.5 }", "only integers"],
    ["init { ^while (x) { y++ } }", "no 'while'"],
    ["init { for (i ^= 0; i < 3; i++) { skip } }", "for (i : 1 .. N)"],
    ["int ^main() { return 0 }", "no functions"],
    ["byte board[3]^[3]", "one dimension"],
    ["byte ^len", "is a keyword"],
    ["proctype P(byte a^, byte b) { skip }", "separated by ';'"],
    ["proctype P(^a) { skip }", "not a type"],
    ["proctype P() { ^P: skip }", "cannot be a label"],
    ["init { x = a\n ^&& b }", "ended with the line before"],
    ["init { x = 1 ^y = 2 }", "expected ';'"],
    ["init { do ^x od }", "expected '::'"],
    ["init { if ^:: fi }", "at least one statement"],
    ["init { L: ^byte x }", "label cannot stand before a declaration"],
    ["init { x = ^“ }", "U+201C"],
    ["init { ^c_code { if (x) y; } }", "embedded C (c_code)"],
    ["init { ^missing(1) }", "no inline or macro named 'missing'"],
    ["inline f(a) { skip }\ninit { ^f(1, 2) }", "it takes 1, but is given 2"],
    ["inline f() { skip }\ninit { x = 1 + ^f() }", "an inline is a statement"],
    ["inline f() { skip }\ninline ^f() { skip }", "defined twice"],
    ["#define f(a) a\ninit { ^f(1, 2) }", "it takes 1, but is given 2"],
    ['#include ^"absent.h"', "cannot find"],
    ["#^error it's broken", "it's broken"],
    ["#if 1 ^/ 0\n#endif", "division by zero"],
    ["ltl { p ^q }", "expected an operator"],
    ["ltl { (^<> p) == 1 }", "cannot be used as a number"],
    ["ctl { ^[] p }", "path quantifier"],
  ])("%j", expectError);
});

it("reports several errors in one run, in text order", () => {
  const { errors } = parse("ltl { p U }\nbyte = 1;\ninit {\n  x = ;\n  if :: y + :: z z\n  od;\n  w w\n}");
  expect(errors.map(({ line }) => line)).toEqual([1, 2, 4, 5, 5, 6, 7]);
});

it("places an error in a formula from the command line", () => {
  expect(parse("", { ltl: ["[] (p &&)"] }).errors).toMatchObject([{ file: "--ltl", line: 1, column: 9 }]);
});
