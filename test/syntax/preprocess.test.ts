import { describe, expect, it } from "vitest";
import { Problems } from "../../src/base/problems";
import { sourceFile } from "../../src/base/span";
import { Preprocessor } from "../../src/promela/preprocess/preprocessor";
import { parse, programOf, statementsOf } from "./support";

/** The tokens with a space between them, and " | " where gcc would start a new line. */
function preprocessed(text: string, files: Record<string, string> = {}, defines: string[] = []): string {
  const problems = new Problems();
  const preprocessor = new Preprocessor({ includeDirectories: ["lib"], readFile: (path) => files[path] }, problems);
  for (const definition of defines) preprocessor.predefine(definition);
  const tokens = preprocessor.run(sourceFile("dir/model.pml", text));
  expect(problems.errors).toEqual([]);
  return tokens.map(({ text, line }, at) => (at > 0 && line !== tokens[at - 1].line ? `| ${text}` : text)).join(" ");
}

describe("macros", () => {
  it.each([
    ["#define N 3\nN + N1", "3 + N1"],
    ["#define f(a, b) b a\nf((1, 2), 3)", "3 ( 1 , 2 )"],
    ["#define f (a)\nf(1)", "( a ) ( 1 )"],
    ["#define f() 1\nf f()", "f 1"],
    ["#define a a b\n#define b a\na", "a a"],
    ["#define id(x) x\nid(id)(1)", "id ( 1 )"],
    ["#define g f\n#define f(x) x\ng(2)", "2"],
    ["#define cat(a, b) a##b\n#define xy 7\n#define x 0\ncat(x, y) cat(, z) cat(1, 2) cat(,)", "7 z 12"],
    ['#define text(x) #x\n#define N 1\ntext(N  +  "a")', '"N + \\"a\\""'],
    ["#define say(f, ...) p(f, ## __VA_ARGS__)\nsay(1) say(1, 2, 3)", "p ( 1 ) p ( 1 , 2 , 3 )"],
    ["#define all(rest...) rest\nall(1, 2)", "1 , 2"],
    ["#define N 1\n#undef N\nN", "N"],
    ["#define N 3\n1..N", "1 .. 3"],
    ["#define N 3\n\"N\" 'N' // N", "\"N\" 'N'"],
    ["#define here __LINE__\n\nhere __COUNTER__ __COUNTER__", "3 0 1"],
    ["#define f(x) x\nf(\n#ifdef A\n1\n#else\n2\n#endif\n)", "2"],
    ["#pragma anything\n#line 7\n#\n  # define N 1\nN", "1"],
  ])("%j", (text, expected) => expect(preprocessed(text)).toBe(expected));

  it("takes definitions from the command line", () => {
    expect(preprocessed("A B C f(2)", {}, ["A", "B=x==1", "C=", "f(x)=x+x"])).toBe("1 x == 1 2 + 2");
  });

  it("warns when the model overrides one", () => {
    expect(parse("#define N 2", { defines: ["N=3"] }).warnings[0].message).toContain("#ifndef N");
  });
});

describe("line ends, which can separate statements, fall where gcc puts them", () => {
  it.each([
    ["#define two a \\\n b\ntwo c\nd", "a b c | d"],
    ["#define f(x) x\nf(a\n b) c", "a b | c"],
    ["a /*\n*/ b \\\n c", "a | b | c"],
    ["na\\\nme // comment \\\nstill\nb", "name | b"],
    ["#define nothing\na\nnothing b", "a | b"],
  ])("%j", (text, expected) => expect(preprocessed(text)).toBe(expected));
});

describe("conditions", () => {
  it.each([
    "1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1",
    "0x10 == 16 && 010 == 8 && 10UL == 10 && 'a' == 97",
    "defined A && defined(A) && !defined B && B == 0",
    "1 || 1 / 0",
    "0 ? 1 / 0 : 1",
    "1 << 40 > 0 && (1 | 2 ^ 3 & 1) == 3 && ~0 == -1",
    "-1 > 0u",
  ])("%s", (condition) => {
    expect(preprocessed(`#define A\n#if ${condition}\nyes\n#else\nno\n#endif`)).toBe("yes");
    expect(preprocessed(`#define A\n#if !(${condition})\nyes\n#else\nno\n#endif`)).toBe("no");
  });

  it("takes one branch, and reads nothing in the others", () => {
    const skipped = "it's $ `junk\n#nonsense\n#if (\n#error no\n#else\nno\n#endif";
    expect(preprocessed(`#if 0\n${skipped}\n#elif 1\nyes\n#elif 1 / 0\nno\n#else\nno\n#endif junk`)).toBe("yes");
  });
});

describe("includes", () => {
  it("looks beside the including file, then in the -I directories", () => {
    const files = { "dir/a": '#include "sub/b"', "lib/a": "no", "dir/sub/b": 'b\n#include "./c"', "lib/c": "c" };
    expect(preprocessed('#define NAME "a"\n#include NAME\n#include <c>\nend', files)).toBe("b | c | c | end");
  });

  it("honours guards and #pragma once", () => {
    const files = { "dir/a": '#ifndef A\n#define A\n#include "a"\na\n#endif', "dir/b": "#pragma once\nb" };
    expect(preprocessed('#include "a"\n#include "b"\n#include "a"\n#include "b"', files)).toBe("a | b");
  });

  it("lists the files, and traces an error through a macro, an inline and an include", () => {
    const readFile = (): string => "#define BAD x = ]\ninline f() {\n  BAD\n}";
    const { files, errors } = parse('#include "lib.h"\ninit {\n  f()\n}', { readFile });
    expect(files.map(({ path }) => path)).toEqual(["model.pml", "lib.h"]);
    const places = [errors[0], ...errors[0].notes].map(({ file, line, column }) => `${file}:${line}:${column}`);
    expect(places).toEqual(["lib.h:1:17", "lib.h:3:3", "model.pml:3:3"]);
  });
});

describe("files as people save them", () => {
  const clean = "#define STEP x = \\\n  1\ninit {\n\tSTEP // é\n\ty = 2\n}";
  it.each([clean.replaceAll("\n", "\r\n"), clean.replaceAll("\n", "\r"), `\uFEFF${clean}`])("%j", (text) => {
    expect(programOf(text).items).toEqual(programOf(clean).items);
  });

  it.each([
    ["a // 表\\\n b\n c", 1],
    ["a // \uFFFD\\ \t\r\n b\r\n c", 1],
    ["a // one \\\n // two \\\n b\n c", 2],
    ["a // one \\\n\\\n b\n c", 2],
    ["\n#define M a // note \\\n b\n M\n c", 2],
  ])("warns of the line that a comment takes in: %j", (body, line) => {
    const text = `init { ${body} }`;
    expect(statementsOf(body).map(({ text }) => text)).toEqual(["a", "c"]);
    const message = expect.stringContaining("this backslash continues the comment");
    expect(parse(text).warnings).toMatchObject([{ line, message }]);
    expect(parse('#include "a.h"', { readFile: () => text }).warnings).toMatchObject([{ file: "a.h", line, message }]);
  });

  it.each(["// a \\\n// b\n", "// a \\\n\n", "// a \\\n", "/* a \\\n b */", "// a\n#define M \\\n b\n"])(
    "is silent where a backslash hides no code: %j",
    (text) => expect(parse(`init { skip }\n${text}`).warnings).toEqual([]),
  );

  it("skips a comment end that closes nothing, as SPIN does", () => {
    expect(statementsOf("a /* /* */ */\n b")).toHaveLength(2);
  });
});
