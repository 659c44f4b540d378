import { expect, test } from "vitest";
import { sourceFile } from "../../src/base/span";
import { expectationsIn } from "../../src/cli/expect/expectation";

function read(text: string): unknown[] {
  return expectationsIn(sourceFile("m.pml", text)).map((found) =>
    "words" in found ? [found.words, found.violated] : `${found.line}:${found.column} ${found.message}`,
  );
}

test.each([
  ["// whorl-test: => a, ltl:b", [], ["a", "ltl:b"]],
  ["\ufeff//whorl-test:\t-D N=2\t=>a\r\n", ["-D", "N=2"], ["a"]],
  ["init { skip } /* whorl-test: --fair weak */", ["--fair", "weak"], []],
  ["/*\n * whorl-test: -DX => a\n */", ["-DX"], ["a"]],
  [
    String.raw`// whorl-test: --ltl 'a => $b' -D S="x \"y\""z '' a\ b`,
    ["--ltl", "a => $b", "-D", 'S=x "y"z', "", "a b"],
    [],
  ],
  [`init { c = '"' } // whorl-test: => a`, [], ["a"]],
  ['init { printf("// whorl-test: => a") }', [], []],
  ["// see the whorl-test: line of the other model", [], []],
])("%j", (text, words, violated) => {
  expect(read(text)).toEqual([[words, violated]]);
});

test("each comment is a run, and a bad one is located", () => {
  expect(read("// whorl-test:\n// whorl-test: --ltl 'a\n")).toEqual([[[], []], "2:22 this quote is never closed"]);
});
