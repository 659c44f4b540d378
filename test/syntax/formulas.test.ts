import { describe, expect, it } from "vitest";
import { parseLtl } from "../../src/promela/syntax/standalone-formula";
import { bracketed, parse, programOf } from "./support";

function read(logic: "ltl" | "ctl", text: string, model = ""): string {
  const { items, requested } = programOf(`${logic} { ${text} }\n${model}`, { [logic]: [text] });
  const block = items.find((item) => "formula" in item);
  const fromCommandLine = bracketed(requested[logic][0].expression);
  expect(block && bracketed(block.formula.expression)).toBe(fromCommandLine);
  return fromCommandLine;
}

describe("LTL", () => {
  it.each([
    ["[] x != 5", "(always (x != 5))"],
    ["![] <> x + 1 > 2 && p", "((! (always (eventually ((x + 1) > 2)))) && p)"],
    ["[] p -> q", "((always p) implies q)"],
    ["[] p U !q && r || s <-> t", "(((((always p) until (! q)) && r) || s) iff t)"],
    ["a -> b <-> c", "((a implies b) iff c)"],
    ["x==1U y", "((x == 1) until y)"],
    ["a U b W c V d", "(((a until b) weakUntil c) release d)"],
    ["a /\\ b \\/ c", "((a && b) || c)"],
    ["always eventually next p implies a stronguntil b", "((always (eventually (next p))) implies (a until b))"],
    ["(a weakuntil b) equivalent (a release b)", "((a weakUntil b) iff (a release b))"],
    ["GF p -> G (X q R F r)", "((always (eventually p)) implies (always ((next q) release (eventually r))))"],
    ["historically (once p since previously q)", "(historically ((once p) since (previously q)))"],
    ["[] (x -> 1 : 2) == 1", "(always ((x ? 1 : 2) == 1))"],
    ["p\n -> q", "(p implies q)"],
    ["F -x < 0", "(eventually ((- x) < 0))"],
  ])("%j", (text, expected) => expect(read("ltl", text)).toBe(expected));

  it.each([
    ["[] (F -> <> G)", "(always (F implies (eventually G)))"],
    ["G U R", "(G until R)"],
    ["F - 1 < once", "((F - 1) < once)"],
    ["[] since && next[F] > s.G", "((always since) && (next[F] > s.G))"],
    ["[] c?[F(G)]", "(always poll(c,F,G))"],
    ["X@once U X[0]:R", "(at(X,once) until read(X[0],R))"],
  ])("leaves the model its own names in %s", (text, expected) => {
    expect(read("ltl", text, "byte F, G, R, once, since, next[2]; proctype X() { skip }")).toBe(expected);
  });

  it("warns of a chain whose grouping may surprise, and of no other", () => {
    const warnings = (formula: string): number => parse(`ltl { ${formula} }`).warnings.length;
    expect(["a -> b -> c", "a U b U c", "a -> (b -> c)", "a <-> b <-> c", "a U b -> c"].map(warnings)).toEqual([
      1, 1, 0, 0, 0,
    ]);
  });

  it("expands the model's macros in a formula from the command line", () => {
    const [formula] = programOf("#define busy (x > 1)", { ltl: ["[]  busy"] }).requested.ltl;
    expect(formula.text).toBe("[] (x > 1)");
  });
});

describe("CTL", () => {
  it.each([
    ["AG EF x == 1", "(AG (EF (x == 1)))"],
    ["AX p -> EX AF q && EG r", "((AX p) implies ((EX (AF q)) && (EG r)))"],
    ["A[p && q U EF E(r U s)]", "((p && q) AU (EF (r EU s)))"],
    ["E[A[0] > 1 U A[i]@l]", "((A[0] > 1) EU at(A[i],l))"],
  ])("%s", (text, expected) => expect(read("ctl", text)).toBe(expected));
});

describe("a formula without a model", () => {
  it("has as atoms its largest parts that are neither temporal nor boolean", () => {
    expect(parseLtl("[] ((x + 1) * 2 > 3 && !p -> <> (P[0]:v == (p || q) U (x+1)*2>3))")).toMatchObject({
      atoms: ["(x + 1) * 2 > 3", "p", "P[0]:v == (p || q)"],
    });
  });

  it("gives the skeleton", () => {
    expect(parseLtl("true U !p")).toMatchObject({
      formula: { kind: "until", left: { kind: "true" }, right: { kind: "not", operand: { kind: "atom", index: 0 } } },
    });
  });

  it.each(["", "p U", "(p", "p q", "1 + <> p", "AG p", "p; q"])("refuses %j", (text) => {
    expect(parseLtl(text)).toMatchObject({ kind: "refused", errors: [{ line: 1 }] });
  });
});
