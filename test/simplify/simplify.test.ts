import { describe, expect, test } from "vitest";
import { simplify } from "../../src/compile/simplify/simplify";
import { elementName, type Variable } from "../../src/ir/expression";
import type { Model } from "../../src/ir/model";
import { load } from "../por/behaviour";

function simplified(text: string, atoms: readonly string[] = [], reduce = true): Model {
  const { model, expressions } = load(text, atoms);
  return simplify(model, { observed: expressions.map(({ expression }) => expression), reduce });
}

function nameOf(variable: Variable): string {
  return elementName(variable, 0);
}

function unstored(model: Model): Record<string, string> {
  return Object.fromEntries([...(model.unstored ?? [])].map(([variable, fate]) => [nameOf(variable), fate]));
}

function resets(model: Model): string[] {
  return model.processTypes
    .flatMap(({ transitions }) => transitions)
    .flatMap(({ text, resets = [] }) => resets.map((variable) => `${nameOf(variable)} after ${text}`));
}

describe("dropped variables", () => {
  test("are those that only feed each other and printf", () => {
    const text = `byte a, b, c; active proctype P() { a = b + c; b = a; printf("%d", a); assert(c == 0) }`;
    expect(unstored(simplified(text))).toEqual({ a: "dropped", b: "dropped" });
    expect(unstored(simplified(text, ["a == 1"]))).toEqual({});
  });

  test("exclude what decides a run-time error", () => {
    const text = "byte i, d, s, a[2], out; active proctype P() { out = a[i] + 4 / d; out = s && a[i] }";
    expect(unstored(simplified(text))).toEqual({ "a[0]": "dropped", out: "dropped" });
  });

  test("are followed through messages, field by field", () => {
    const text = `chan c = [1] of { byte, byte }; byte used, unused;
      proctype R(chan from) { byte x, y; from?x,y; assert(x) }
      init { run R(c); c!used,unused }`;
    expect(unstored(simplified(text))).toEqual({ unused: "dropped", y: "dropped" });
    expect(unstored(simplified(text.replace("c!", "c!!")))).toEqual({ y: "dropped" });
  });

  test("leave no trace in a message, even if they are kept", () => {
    const { processTypes } = simplified("chan c = [1] of { byte }; init { byte n; n < 3; c!n; c?_ }");
    const send = processTypes[0].transitions.find(({ action }) => action.kind === "send");
    expect(send?.action).toMatchObject({ values: [{ kind: "constant", value: 0 }] });
  });
});

describe("scratch variables", () => {
  const around = (middle: string, clause = ""): string =>
    `byte t, g; active [2] proctype P() ${clause} { atomic { t = g; ${middle}; assert(t < 9) } }`;

  test.each(["g++", "if :: g < 2 -> g++ :: g >= 2 fi"])("can live across %s inside an atomic sequence", (middle) => {
    expect(unstored(simplified(around(middle)))).toEqual({ t: "scratch" });
  });

  test("cannot live where the sequence may lose control", () => {
    expect(unstored(simplified(around("g > 0")))).toEqual({});
    expect(unstored(simplified(around("g++", "provided (g < 1)")))).toEqual({});
  });

  test("include an array whose elements are all written first", () => {
    const text = "byte a[2], i; init { d_step { a[0] = 1; a[1] = 2; assert(a[i]) } }";
    expect(unstored(simplified(text))).toEqual({ "a[0]": "scratch" });
    expect(unstored(simplified(text.replace("a[1] = 2;", "")))).toEqual({});
  });

  test("are only the hidden ones when reductions are off, and only if no later step reads them", () => {
    const text = "hidden byte h, later; byte t; init { d_step { h = 1; t = h; later = t }; assert(later) }";
    expect(unstored(simplified(text, [], false))).toEqual({ h: "scratch" });
  });
});

describe("resets", () => {
  test("follow the last read, on every branch", () => {
    const text = "init { byte x; x = 1; if :: x > 0 :: skip fi; x = 2; x > 1 }";
    expect(resets(simplified(text)).sort()).toEqual(["x after skip", "x after x > 0", "x after x > 1"]);
  });

  test("spare what a property or another process reads", () => {
    const text = "active proctype P() { byte x; x = 1; x > 0; skip }";
    expect(resets(simplified(text, ["P:x == 1"]))).toEqual([]);
    expect(resets(simplified(`${text} init { P:x == 1 }`))).toEqual([]);
  });

  test("cover a global only if one process alone uses it", () => {
    const user = "byte g; proctype P() { g = 1; g > 0; skip }";
    expect(resets(simplified(`${user} init { run P() }`))).toEqual(["g after g > 0"]);
    expect(resets(simplified(`${user} init { run P(); run P() }`))).toEqual([]);
    expect(resets(simplified(`${user} init { do :: run P() od }`))).toEqual([]);
    expect(resets(simplified(`${user} init { run P(); g == 1 }`))).toEqual([]);
  });
});
