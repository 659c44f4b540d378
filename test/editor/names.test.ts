import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Analysis } from "../../src/editor/analysis";
import { completionsAt } from "../../src/editor/completion";
import { fixesFor } from "../../src/editor/fixes";
import { hoverAt } from "../../src/editor/hover";
import { FORMULA_WORDS, KEYWORD_NOTES } from "../../src/editor/keywords";
import { placesOfName, renameObstacle } from "../../src/editor/rename";
import { KEYWORDS } from "../../src/promela/syntax/lexemes/vocabulary";

const path = "m.pml";

function analyse(text, defines = []) {
  return new Analysis(path, {
    defines,
    includeDirectories: [],
    readFile: (file) => (file === path ? text : undefined),
  });
}

/** `§` marks places, and is taken out. */
function marked(text) {
  const places = [...text.matchAll(/§/g)].map(({ index }, count) => ({ path, offset: index - count }));
  return { model: analyse(text.replaceAll("§", "")), places };
}

function spansAt(model, place) {
  return placesOfName(model.names.occurrenceAt(place).span, () => [model]);
}

describe("the marked places, and no others, are one name", () => {
  test.each([
    ["a local, apart from its namesake", "active proctype P() { byte §i; §i++ } active proctype Q() { byte i; i++ }"],
    ["a local of one block", "init { { byte §i; §i++ }; { byte i; i++ } }"],
    ["a later declarator", "chan a = [1] of { byte, bit }, §b = [0] of { bit }; init { §b!1; a!1,1 }"],
    ["a parameter", "proctype P(byte a, §b; chan c) { c!a,§b } init { byte b; run P(b, b, 0) }"],
    ["a declaration that a line end closes", "chan c; byte §y; init { byte x\n c!x,§y }"],
    [
      "locals that one inline uses",
      "inline f() { §i++ } proctype P() { byte §i; f() } proctype Q() { byte §i; f() } init { byte i }",
    ],
    ["an inline's parameter", "byte x; inline f(§x) { §x++ } init { f(x) }"],
    [
      "a field behind a parameter",
      "typedef A { bit §k } typedef B { bit k } A a; B b; inline f(s) { s.§k = 1 } init { f(a); b.k = 1 }",
    ],
    [
      "a field behind indices",
      "typedef A { bit §k } typedef B { A a[2]; bit k } B b[2]; bit k; init { b[b[0].k].a[k].§k = 1 }",
    ],
    ["a field that is a macro's argument", "#define AT(f) s.f\ntypedef A { bit §k } A s; bit k; init { AT(§k) = k }"],
    ["a variable that a macro declares", "#define NEW(n) byte n\n#define T int\nNEW(§x); T y; init { y = §x }"],
    ["a variable in an unused macro", "#define BIG (§x > 3)\n#define F(x) x\nbyte §x"],
    [
      "a macro in all branches",
      "#ifndef §N\n#define §N 2\n#elif defined(§N) && §N > 3\n#undef §N\n#define §N 3\n#endif\nbyte a[§N]",
    ],
    ["a variable in all branches", "#ifdef A\nint §x\n#else\nbit §x\n#endif\ninit {\n#ifdef A\n§x++\n#endif\n}"],
    [
      "a local that an inline uses in an untaken branch",
      "inline f() { §i++ } proctype P() { byte §i; f() } init { byte §i\n#ifdef A\nf()\n#endif\n}",
    ],
    ["a label", "active proctype P() { goto §a; §a: skip } init { a: goto a } ltl { [] (P[0]@§a || P@§a) }"],
    ["a remote variable", "active proctype P() { byte §v } init { byte v } never { P:§v; P[0]:§v }"],
    ["a proctype", "init { run §P() } proctype §P() { a: skip } ltl { <> §P@a }"],
    ["a typedef", "typedef §S { bit b } typedef T { §S s } chan c = [0] of { §S }; proctype P(§S s) { skip }"],
    ["an mtype's name", "mtype = { §a, b }; mtype m = §a; init { m = (m == b -> §a : §a) }"],
    ["a subtype", "mtype:§fruit = { a }; mtype:§fruit m; chan c = [0] of { mtype:§fruit }"],
    ["an unsigned variable", "init { unsigned §u : 3; §u++ }"],
    ["a name in a formula that comes first", "ltl p { [] §x } bit §x"],
    ["a local after a formula in its process", "init { bit §x; ltl p { [] true }; §x = 1 }"],
    ["after a missing bracket", "byte §g; proctype P() { byte i; if :: (i + §g \n proctype Q() { byte g2; §g = g2 }"],
    ["after a missing brace", "proctype P() { byte i; atomic { i++ }\n proctype Q() { byte §i; §i++ }"],
    ["before an open comment", 'byte §x; init { §x++; printf("x") /* x'],
    ["beside a broken directive", '#include "none"\n#if\nbyte §x; inline f( { §x++ } init { §x = }'],
  ])("%s", (_, text) => {
    const { model, places } = marked(text);
    for (const place of places)
      expect(spansAt(model, place).map(({ start }) => start)).toEqual(places.map(({ offset }) => offset));
  });
});

test.each([
  ["byte §a; init { byte b; a = b }", "b", /already means/],
  ["byte §a; inline f(b) { a = b } init { f(1) }", "b", /already means/],
  ["#ifdef X\n#define b 1\n#endif\nbyte §a", "b", /already means/],
  ["#define V(n) a##n\nbyte §a1; init { V(1)++ }", "b", /##/],
  ["byte §a", "od", /keyword/],
  ["byte §a", "1x", /not a name/],
  ["#ifdef X\n#define §M 1\n#endif\nbyte a", "a", /already means/],
  ["byte §a; init { skip }", "c_code", /would break/],
])("renaming in %j to %s is refused", (text, name, why) => {
  const { model, places } = marked(text);
  expect(renameObstacle(spansAt(model, places[0]), name, [model])).toMatch(why);
});

const MODELS = readdirSync("models")
  .filter((name) => name.endsWith(".pml"))
  .map((name) => readFileSync(`models/${name}`, "utf8"));

test("with every name of an example changed, it still loads, whichever switch is set", () => {
  for (const text of MODELS) {
    const { names } = analyse(text);
    const fresh = new Map();
    for (const occurrence of names.occurrences.in(path)) {
      const [{ name }] = occurrence.meanings;
      if (fresh.has(occurrence) || KEYWORD_NOTES.has(name) || names.written.switches.has(name)) continue;
      const renamed = `${name}_${fresh.size}`;
      for (const same of names.sameName(occurrence)) fresh.set(same, renamed);
    }
    const edits = [...fresh].sort(([a], [b]) => b.span.start - a.span.start);
    const changed = edits.reduce(
      (all, [{ span }, name]) => all.slice(0, span.start) + name + all.slice(span.end),
      text,
    );
    expect(fresh.size).toBeGreaterThan(10);
    for (const defines of [[], ...[...names.written.switches].map((name) => [`${name}=2`])]) {
      expect(analyse(changed, defines).loaded.errors).toBeUndefined();
    }
  }
});

test("a model with any stretch cut out is still indexed up to the cut", () => {
  const cuts = fc.tuple(fc.constantFrom(...MODELS), fc.nat(), fc.nat(200));
  fc.assert(
    fc.property(cuts, ([text, from, length]) => {
      const offset = from % text.length;
      const { names } = analyse(`bit first;\n${text.slice(0, offset)}${text.slice(offset + length)}`);
      completionsAt(names, { path, offset });
      hoverAt(names, { path, offset });
      expect(hoverAt(names, { path, offset: 5 }).parts[0].text).toBe("bit first");
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  ["byte §a[N + 1] = 3, b; /* the slots */", ["byte a[N + 1] = 3", "Global.", "the slots"]],
  [
    "/* It works. */\nactive [2] proctype §P(byte a; chan c) { skip }",
    ["active [2] proctype P(byte a; chan c)", "It works."],
  ],
  ["typedef S { bit a; chan c } §S s", ["typedef S {\n  bit a;\n  chan c;\n}"]],
  [
    "#define N 3\n#define F(x) x + N * x\nint y = §F((N)) + 1",
    ["#define F(x) x + N * x", "Expands to", "(3) + 3 * (3)"],
  ],
  ["#define N 1\nint a = §N\n#undef N\n#define N 2", ["#define N 1\n#define N 2", "Expands to", "1"]],
  ["init { §end1: skip }", ["end1:", "A process may rest here for ever without a deadlock."]],
  ["init { §timeout }", ["True when no other statement of any process is executable."]],
  ["byte a /* §a */", undefined],
])("hover in %j", (text, parts) => {
  const { model, places } = marked(text);
  expect(hoverAt(model.names, places[0])?.parts.map((part) => part.text)).toEqual(parts);
});

test.each([
  ["#define N 1\nbyte g; proctype P() { byte other } init { byte own; ow§", ["N", "g", "P", "own"]],
  ["typedef S { bit a, b } S s[2]; init { s[s[0].a].§ }", ["a", "b"]],
  ["typedef S { bit a } inline f(p) { p.§ }", ["a"]],
  ["init { a: goto §; b: skip }", ["a", "b"]],
  ["byte g; proctype P() { skip } init { run § }", ["P"]],
  ["active proctype P() { bit v; cs: skip } ltl { [] P@§ }", ["cs"]],
  ["active proctype P() { bit v; cs: skip } ltl { [] P[0]:§ }", ["v"]],
  ["byte g; // a §\n", []],
  ['byte g; init { printf("§") }', []],
])("completion in %j", (text, names) => {
  const { model, places } = marked(text);
  const found = completionsAt(model.names, places[0]).filter(({ kind }) => kind !== "keyword");
  expect(found.map(({ label }) => label)).toEqual(names);
});

test.each([
  ["byte total; init { totl++ }", "byte total; init { total++ }"],
  ["init { atomc { skip } }", "init { atomic { skip } }"],
  ["#defin N 1\ninit { skip }", "#define N 1\ninit { skip }"],
  ["init { do\n :: break\n odd\n }", "init { do\n :: break\n od\n }"],
  ["bit x; init { if :: x = 1 :: else fi }", "bit x; init { if :: x == 1 :: else fi }"],
  ["bit x; init { assert(x = 1) }", "bit x; init { assert(x == 1) }"],
  ["bit x; init { x := 1 }", "bit x; init { x = 1 }"],
  ["byte a[2]; init { a[0] -= a[1] + 1; skip }", "byte a[2]; init { a[0] = a[0] - (a[1] + 1); skip }"],
  ["active proctype P() { bit v } ltl { [] v }", "active proctype P() { bit v } ltl { [] P:v }"],
  ["proctype P(byte a, chan c) { skip } init { skip }", "proctype P(byte a; chan c) { skip } init { skip }"],
  ["// a \\\ninit { skip }\nactive proctype P() { skip }", "// a \ninit { skip }\nactive proctype P() { skip }"],
  ["init { skip */ }", "init { skip  }"],
])("the fix for %j", (text, mended) => {
  const { errors = [], warnings } = analyse(text).loaded;
  const [{ line, column, length, text: inserted }] = [...errors, ...warnings].flatMap(fixesFor);
  const lines = text.split("\n");
  lines[line - 1] = lines[line - 1].slice(0, column - 1) + inserted + lines[line - 1].slice(column - 1 + length);
  expect(lines.join("\n")).toBe(mended);
  expect(analyse(mended).loaded.kind).toBe("loaded");
});

test("every keyword has a note, and is in the grammar for VS Code", () => {
  const grammar = readFileSync("editors/vscode/promela.tmLanguage.json", "utf8").split(/\\\\b|\W/);
  expect(KEYWORDS.filter((word) => !word.startsWith("c_") && !KEYWORD_NOTES.has(word))).toEqual([]);
  expect([...KEYWORD_NOTES.keys(), ...Object.keys(FORMULA_WORDS)].filter((word) => !grammar.includes(word))).toEqual(
    [],
  );
});
