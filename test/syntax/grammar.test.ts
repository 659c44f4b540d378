import { describe, expect, it } from "vitest";
import { statementPosition } from "../../src/base/span";
import { PromelaGrammar } from "../../src/promela/syntax/grammar/program";
import { bracketed, outline, parse, programOf, statementsOf } from "./support";

it("passes Chevrotain's validation, which the product skips", () => {
  expect(() => new PromelaGrammar(true)).not.toThrow();
});

describe("expressions", () => {
  it.each([
    [
      "a || b && c | d ^ e & f == g < h << i + j * k",
      "(a || (b && (c | (d ^ (e & (f == (g < (h << (i + (j * k))))))))))",
    ],
    ["a - b - c + d + e", "((((a - b) - c) + d) + e)"],
    ["-a * !b == ~c", "(((- a) * (! b)) == (~ c))"],
    ["(a -> b[i] : c.d[1].e)", "(a ? b[i] : c.d[1].e)"],
    ["010 + 'a' + '\\n' + true + false + skip", "(((((10 + 97) + 10) + 1) + 0) + 1)"],
    ["c?[a, 1, -2, eval(x), _] && d??[m(y)]", "(poll(c,a,=1,=(- 2),=x,_) && randomPoll(d,m,y))"],
    ["len(c) + enabled(1) + timeout", "((len(c) + enabled(1)) + timeout)"],
    ["10 + run P(1, x) priority 3", "(10 + run P(1,x)[3])"],
    ["P@l + P[1]@l + P:v + P[i]:w[2]", "(((at(P,l) + at(P[1],l)) + read(P,v)) + read(P[i],w[2]))"],
    ["4294967297", "1"],
  ])("%s", (text, expected) => {
    const { requested } = programOf("proctype P() { skip }", { expressions: [text] });
    expect(bracketed(requested.expressions[0].expression)).toBe(expected);
  });

  it("keeps the order of a long run of one operator while balancing it", () => {
    const names = Array.from({ length: 5000 }, (_, index) => `v${index}`);
    const { requested } = programOf("", { expressions: [names.join(" || ")] });
    expect(bracketed(requested.expressions[0].expression).match(/\w+/g)).toEqual(names);
  });
});

describe("statements", () => {
  it.each([
    ["a;; b -> -> c;", "a, b, c"],
    ["if :: x = 1fi", "if[x = 1]"],
    ["x = a\n - b", "x = a, - b"],
    ["x = a -\n b", "x = a - b"],
    ["x = (a\n - b)", "x = (a - b)"],
    ["c\n !d\n (e)", "c, !d, (e)"],
    ["timeout\n x++\n break\n goto\n l", "timeout, x++, break, goto l"],
    ["atomic\n { a } d_step { b } { c } d", "atomic{a}, d_step{b}, block{c}, d"],
    ["if :: else a :: b\n fi\n do :: break; od", "if[else, a | b], do[break]"],
    ["L: M:\n a; N: ; O:", "L:M:a, N:skip, O:skip"],
    ["if :: a; L: :: b; M: fi", "if[a, L:skip | b, M:skip]"],
    ["L: { a }\n unless\n { b }", "L:(block{a} unless block{b})"],
    ["for (i : 1 .. 3)\n { a } for (i in in) { in++ }", "forRange{a}, forIn{in++}"],
    [
      "byte a[2] = { 1,\n 2\n }\n chan c = [1] of { bit; }\n xr c; xs c",
      "byte a[2] = { 1, 2 }, chan c = [1] of { bit }, xr c, xs c",
    ],
    ["run P\n (1)\n assert x\n printm(m)\n set_priority(1, 2)", "run P (1), assert x, printm(m), set_priority(1, 2)"],
    ["a\n ltl p { [] q } b", "a, b"],
  ])("%j", (body, expected) => expect(outline(statementsOf(body))).toBe(expected));

  it("reads every form of send and receive", () => {
    const [send, sorted, receive, peek] = statementsOf("c!m(1, 2); c!!-1; c?(2, m(x)); c??<x>");
    expect(send).toMatchObject({ kind: "send", sorted: false, values: { length: 3 } });
    expect(sorted).toMatchObject({ kind: "send", sorted: true });
    expect(receive).toMatchObject({ kind: "receive", random: false, peek: false, fields: { length: 3 } });
    expect(peek).toMatchObject({ kind: "receive", random: true, peek: true });
  });

  it("decodes a format", () => {
    expect(statementsOf('printf("a\\t\\"%d\\"\\n", 1)')[0]).toMatchObject({ format: 'a\t"%d"\n' });
  });

  it("tells whether the bounds of a select are bare literals", () => {
    const selects = statementsOf("select (i : 1 .. N); select (i : 1 .. (N)); select (i : 1 .. N + 1)", "#define N 3");
    expect(selects).toMatchObject([{ literalBounds: true }, { literalBounds: false }, { literalBounds: false }]);
  });

  it("takes a later proctype's name for a label, and an earlier one's for a remote reference", () => {
    const { items } = programOf("proctype A() { B: x }\nproctype B() { A: x }");
    const conditions = [{ kind: "path" }, { kind: "remoteRead" }];
    expect(items).toMatchObject(conditions.map((condition) => ({ body: { statements: [{ condition }] } })));
  });
});

describe("inlines", () => {
  it.each([
    ["inline f(a, b) { a = b * 2 }", "f(x[i], 1 + 2)", "inline{x[i] = 1 + 2 * 2}"],
    ["inline f(a, b) { a\n b }", "f(b,\n -a) c", "inline{b, -a}, c"],
    ["inline f(a) { g(a + 1) }\ninline g(a) { x = a }", "f(a)", "inline{inline{x = a + 1}}"],
    ["inline f(n) { return n + 1; y = 1 }", "a[0] = f(4)", "inline{a[0] = 4 + 1, y = 1}"],
    ["inline f(field) { s.field++ }", "f(count)", "inline{s.count++}"],
    ["inline unused() { if ? c_code $ }", "skip", "skip"],
  ])("%j", (definitions, body, expected) => expect(outline(statementsOf(body, definitions))).toBe(expected));

  it("places a statement in the inline's body, but at a macro's use", () => {
    const [call, macro] = statementsOf("f(x)\nBUMP(y)", "#define BUMP(v) v++\ninline f(a) {\n  a\n}");
    const inner = "body" in call ? call.body.statements[0] : call;
    expect([call, inner, macro].map(({ span }) => statementPosition(span).line)).toEqual([5, 3, 6]);
  });
});

describe("the top level", () => {
  it("reads every kind of item, with or without separators", () => {
    const { items } = programOf(`
      mtype { a b, } mtype:fruit = { pear }
      typedef T { unsigned u : 3 = 1
                  mtype:fruit f; }
      hidden T t[2], ctl;
      active [2] D_proctype P(byte a, b; T c) priority 2 provided (a) { skip }
      init priority 3 { skip } never ctl { skip } trace { c!1 } notrace { c?1 }
      ltl { [] ctl; } ctl named { AG ctl }`);
    const kinds = "mtype mtype typedef declaration proctype proctype never trace notrace ltl ctl";
    expect(items.map(({ kind }) => kind).join(" ")).toBe(kinds);
    expect(items[0]).toMatchObject({ names: [{ text: "a" }, { text: "b" }] });
    expect(items[2]).toMatchObject({
      fields: [{ declarators: [{ width: { value: 3 } }] }, { type: { subtype: { text: "fruit" } } }],
    });
    expect(items[4]).toMatchObject({
      active: { value: 2 },
      deterministic: true,
      parameters: { length: 2 },
      priority: { value: 2 },
    });
  });

  it("reads a model after one that was refused half-way", () => {
    expect(parse(`inline f() { return ${"!".repeat(600)}1 }\ninit { x = f() }`).errors).toHaveLength(1);
    expect(parse("init { return 1 }").errors[0].message).toContain("'return' belongs in an inline");
  });
});
