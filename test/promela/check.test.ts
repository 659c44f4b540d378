import { describe, expect, it } from "vitest";
import { errorsOf, load, warningsOf } from "./loading";

describe("names and types", () => {
  it.each([
    ["byte count; init { cuont++ }", "'cuont' is not declared; did you mean 'count'?"],
    ["init { x++ } byte x", "'x' is not declared"],
    ["init { { byte x }; x++ }", "'x' is not declared"],
    ["byte x; init { byte x }", "the name 'x' is already declared"],
    ["mtype = { on }; init { on = 1 }", "'on' is an mtype constant, not a variable"],
    ["typedef T { byte size }; T t; init { t.sise++ }", "'t' has no field 'sise'; did you mean 'size'?"],
    ["typedef T { byte a; bit a }; init { skip }", "the field 'a' is already declared"],
    ["typedef T { byte a }; T s, t; init { s = t }", "is a structure; name one of its fields"],
    ["byte x; init { x.a++ }", "'x' is not a structure"],
    ["byte a[2]; init { a++ }", "'a' is an array, so it needs an index"],
    ["byte x; init { x[1]++ }", "'x' is not an array"],
    ["byte x; init { x!1 }", "'x' has type byte, not chan"],
    ["byte x; init { x = _ }", "'_' cannot be used here"],
    ["chan c = [1] of { byte }; init { c?_last }", "write eval(_last)"],
    ["byte busy; init { skip; busy: skip }", "the name 'busy' is already declared"],
    ["mtype = { idle }; init { idle: skip }", "the name 'idle' is already declared"],
    ["byte P; active proctype P() { skip }", "the name 'P' is already declared"],
    ["proctype P() { skip } init { byte P }", "the name 'P' is already declared"],
    ["init { byte i; for (i : 3 .. 1) { skip } }", "this range is empty"],
    ["init { byte i; select (i : 3 .. 1) }", "this range is empty"],
    ["chan c = [1] of { byte, byte }; init { byte x; c?x, x }", "two fields in one variable"],
    ["init { skip; chan c = [1] of { bit } }", "declare it before the first statement"],
    ["unsigned u; init { skip }", "needs a width"],
    ["byte n; byte a[n + 1]; init { skip }", "the array's length must be a constant"],
    ["proctype P(byte a, b) { skip } init { run P(1) }", "P takes 2 arguments, but is given 1"],
    ["proctype P() { skip } init { bit b; b = b && run P() }", "'run' cannot be used here"],
    ["proctype P() { skip }", "no process is ever started"],
    ["init { again: skip; goto agian }", "no label 'agian' in this body; did you mean 'again'?"],
    ["init { a: skip; a: skip }", "the label 'a' is already declared"],
    ["init { atomic { a: skip } }", "a label cannot open a block"],
    ["init { do :: d_step { skip; break } od }", "a jump cannot leave a d_step"],
    ["init { goto a; d_step { skip; a: skip } }", "a jump cannot enter a d_step"],
    ["bit b; init { if :: if :: b :: else fi :: else fi }", "there is already an 'else'"],
    ["active proctype P() { busy: skip } ltl { <> P@bussy }", "P has no label 'bussy'; did you mean 'busy'?"],
    ["active proctype P() { byte n } ltl { [] (n == 0) }", "'n' is local to P; write P:n"],
    ["bit b; init { b } never { b = 1 }", "cannot assign 'b', which init uses"],
    ["bit b; never { b = 0 } active proctype P() { b = 1 }", "cannot assign 'b', which P uses"],
    ["chan c = [1] of { bit }; init { skip } never { c!1 }", "a never claim only watches"],
    ["bit b; init { skip } trace { b == 1 }", "can hold only sends, receives"],
    ...[
      "skip; c!1",
      "if :: c!0 :: else fi",
      "atomic { c!1 }",
      "d_step { c!1 }",
      "c!!1",
      "c??1",
      "c?<1>",
      "c!1; bit b",
    ].map((events) => [`chan c = [1] of { bit }; init { c!1 } trace { ${events} }`, "control flow, and not"]),
    ["typedef T { byte a }; T s; T t = s; init { skip }", "'s' is a structure"],
    ["typedef T { byte a }; T t = { 5 }; init { skip }", "cannot be given a list"],
    ["byte a[2] = { 1, 2, third }; init { skip }", "'third' is not declared"],
    ["byte i, a[2]; init { for (i in a[size]) { skip } }", "'size' is not declared"],
    ["mtype:f = { a }; mtype:g = { b }; mtype:f x = b; init { skip }", "'b' is not a name of mtype:f"],
    ["mtype:f = { a }; mtype = { b }; mtype:f x[2]; init { x[1] = b }", "'b' is not a name of mtype:f"],
    ["mtype:f = { a }; proctype P(mtype m) { skip } init { run P(a) }", "'a' is not a name of the plain mtype"],
    ["mtype:g y; proctype P(mtype:f m) { skip } init { run P(y) }", "an mtype:g cannot be passed for an mtype:f"],
    ["init priority 0 { skip }", "must be at least 1"],
    ["chan c = [1] of { bit }; proctype P() { xs c; c!1 } init { xs c; skip }", "P has an xs for this channel too"],
    ["init { goto L; { skip; L: assert(false) }; { skip; L: skip } }", "several blocks have a label 'L'"],
    ["inline f(v) { skip; L: assert(v) } init { goto L; f(0); f(1) }", "several blocks have a label 'L'"],
  ])("refuses %s", (text, message) => {
    expect(errorsOf(text)[0]).toContain(message);
  });

  it.each([
    "init { byte x; x++ } byte x",
    "init { { byte x }; byte x; x[0]++ }",
    "byte x; typedef T { byte x }; T t; init { t.x = x }",
    "ltl { [] (x == 0) } byte x; init { x++ }",
    "inline wait() { do :: skip; again: skip; goto again od } init { if :: wait() :: wait() fi }",
    "mtype:colour c; init { c = 0 }",
    "init { byte x }",
    "init { byte P; done: skip } proctype P() { byte done }",
    "init { byte i, n; for (i : 1 .. n) { skip }; for (i : 1 .. 1 - 1) { skip } }",
    "inline bump((a)) { a++ } init { byte x; bump(x) }",
    "typedef T { byte a }; chan c = [1] of { byte, byte }; init { T t; c?t.a, t.a }",
    "chan c = [1] of { bit }; init { c!1 } trace { c!_ }",
    "chan c = [1] of { bit }; init { c!1 } trace { bit b; c!b; end: }",
    "mtype:f = { a }; mtype m = a; mtype:f x; init { x = m; x = 1; m = a }",
    "chan c[2] = [1] of { bit }; active proctype P() { xr c[0]; xs c[1]; skip } init { xr c[1]; skip }",
  ])("accepts %s", (text) => {
    expect(errorsOf(text)).toEqual([]);
  });

  it("reports several errors in text order, and each unknown name once", () => {
    const text = "init {\n goto nowhere;\n a++;\n a--;\n b++\n}";
    expect(errorsOf(text).map((error) => error.split(":")[0])).toEqual(["2", "3", "5"]);
  });

  it("does not report the uses of a refused declaration", () => {
    expect(errorsOf("byte a[0];\ninit { a[0]++ }")).toEqual(["1: the array's length is 0, but must be at least 1"]);
  });

  it("leads from an error in an inline to its call", () => {
    const result = load("inline f() {\n x++\n}\ninit {\n f()\n}");
    expect(result).toMatchObject({ errors: [{ line: 2, column: 2, notes: [{ line: 5 }] }] });
  });
});

describe("messages", () => {
  const pair = "chan c = [1] of { byte, byte };";

  it.each([
    [`${pair} init { c!1 }`, "a message on 'c' has 2 fields, but this send has 1"],
    [`${pair} proctype P(chan from) { from?_ } init { run P(c); c!1, 2 }`, "but this receive has 1"],
    [`${pair} active proctype P() { c?_, _; c!1 } init { skip; skip; c!1, 2 }`, "but this send has 1"],
    [`${pair} active proctype P() { c?1, _; c?3 } init { c!1, 2; c!3, 4 }`, "but this receive has 1"],
    [`${pair} init { c?_, _, _ }`, "but this receive has 3"],
    [`${pair} proctype P(chan out) { chan copy = out; copy!1 } init { run P(c) }`, "a message on 'copy' has 2 fields"],
    ["typedef T { byte a[2] }; chan c = [1] of { T }; init { c!1 }", "each field of a structure counts"],
  ])("refuses %s", (text, message) => {
    expect(errorsOf(text)[0]).toContain(message);
  });

  it.each([
    `${pair} proctype P(chan from) { end: from?_ } init { run P(c) }`,
    `${pair} proctype Unused() { c!1 } init { skip }`,
    `${pair} init { end: c?_, _; c!1 }`,
    `${pair} init { byte x; if :: x == 1 -> c!1 :: else fi }`,
    `${pair} init { byte x; if :: x == 0 :: else -> c!1 fi }`,
    `${pair} init { c!1, 2; if :: c?2 :: c?1, _ fi }`,
    `${pair} init { c!1, 2; if :: c?2, _ -> c!1 :: c?1, _ fi }`,
  ])("only warns where no run can fail, in %s", (text) => {
    expect(errorsOf(text)).toEqual([]);
    expect(warningsOf(text)).toEqual([expect.stringContaining("has 2 fields")]);
  });

  it.each([
    `${pair} chan d = [1] of { byte }; init { c = d; c!1 }`,
    `${pair} chan box = [1] of { chan }; init { box?c; c!1 }`,
    `${pair} init { c?[1] }`,
  ])("leaves to the search %s", (text) => {
    expect(errorsOf(text)).toEqual([]);
  });
});

describe("warnings", () => {
  it.each([
    ["byte x; init { if :: x = 1 -> skip :: else fi }", "so the 'else' is never taken"],
    ["byte x; init { if :: x = 1 -> skip :: x == 2 -> skip fi }", "did you mean '==' for '='?"],
    ["byte x = 256; init { skip }", "256 does not fit 'x' (byte) and becomes 0"],
    ["unsigned u : 2; init { u = 2 + 2 }", "4 does not fit 'u' (unsigned : 2)"],
    ["chan c = [1] of { bit }; init { c!2 }", "2 does not fit field 1 of 'c' (bit)"],
    ["proctype P(byte b) { skip } init { run P(-1) }", "-1 does not fit 'b' (byte) and becomes 255"],
    ["byte a[2]; init { a[2]++ }", "index 2 is outside 'a'"],
    ["byte a[2] = { 1, 2, 3 }; init { skip }", "the list is cut here"],
    ["byte n = 2; byte a[n]; init { skip }", "its initial value is used"],
    ["byte i; init { top: for (i : 0 .. 1) { skip }; goto top }", "does not restart the count"],
    ["active proctype P() { if :: a: skip :: skip fi } ltl { [] !P@a }", "P@a is never true"],
  ])("warns of %s", (text, message) => {
    expect(errorsOf(text)).toEqual([]);
    expect(warningsOf(text)).toEqual([expect.stringContaining(message)]);
  });

  it.each([
    "byte x; init { if :: x = 1 :: x = 2 fi }",
    "byte x; init { if :: x = 1 -> skip :: x = 2 -> skip fi }",
    "byte x; init { do :: x = x + 1 :: x > 3 -> break od }",
    "short s = -32768; byte b = 255; init { skip }",
  ])("is silent on %s", (text) => {
    expect(warningsOf(text)).toEqual([]);
  });
});

describe("limits", () => {
  const doubling = Array.from({ length: 30 }, (_, level) => `typedef T${level + 1} { T${level} a, b }`).join("\n");

  it.each([
    ["byte a[2000000000]", "above the limit of 1000000"],
    ["typedef T { byte a[100000] }; T t[100000]", "limit of 1000000 values in a state"],
    [`typedef T0 { bit b }\n${doubling}\nT30 t`, "limit of 1000000 values in a state"],
    [`typedef T0 { bit b }\n${doubling}\nT18 t`, "limit of 100000 variables"],
    ["chan c = [100000] of { bit }", "above the limit of 65535"],
    ["chan c[256] = [1] of { bit }", "limit of 255 channels"],
    ["active [2] proctype P() { chan c[100] = [0] of { bit }; skip } chan d[56] = [0] of { bit }", "255 channels"],
    ["typedef T { bit a[5000] }; chan c = [1] of { T }", "limit of 4096 values"],
    [`typedef T { bit a[4000] }; T t; chan c; proctype P() { ${"c!t;".repeat(200)} }`, "500000 in all statements"],
    ["active [255] proctype P() { skip }", "more processes than the limit of 255"],
    ["active [200] proctype P() { byte a[100000]; skip }", "limit of 1000000 values in a state"],
    [`mtype = { ${Array.from({ length: 256 }, (_, at) => `m${at}`)} }`, "limit of 255"],
  ])("names the limit in case %#", (declarations, message) => {
    expect(errorsOf(`${declarations}; init { skip }`)[0]).toContain(message);
  });
});
