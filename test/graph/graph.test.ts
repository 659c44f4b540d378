import { expect, test } from "vitest";
import { verify } from "../../src/index";
import type { Model } from "../../src/ir/model";
import { loadModel } from "../../src/promela/load";
import { drawAutomata } from "../../src/report/graph/automata";
import { type Drawing, dotLines, mermaidLines } from "../../src/report/graph/drawing";
import { drawStateGraph } from "../../src/report/graph/state-graph";

function modelOf(text: string): Model {
  const loaded = loadModel({ path: "m.pml", text });
  if (loaded.kind === "refused") throw new Error(loaded.errors[0].message);
  return loaded.model;
}

function drawingOf(text: string): Drawing {
  const graph = drawStateGraph(modelOf(text), 1000);
  if (graph.kind === "refused") throw new Error(graph.reason);
  return graph.drawing;
}

test.each([
  "byte n; active [2] proctype P() { atomic { n++; n = n * 2 }; assert(n < 5) }",
  "chan c = [0] of { bit }; active proctype P() { do :: c!0 :: c!1 od } active proctype Q() { bit b; do :: c?b od }",
  "proctype P(byte n) { if :: n > 0 -> run P(n - 1) :: skip fi } init { if :: skip :: run P(2) fi }",
])("there is a node for each unreduced state of %s", async (text) => {
  const { results } = await verify({ text }, { reduce: false, checks: ["deadlock", "assertions"] });
  expect(drawingOf(text).nodes).toHaveLength(results[0].states);
});

test("faults are marked, and constants left out", () => {
  expect(drawingOf("byte same = 7, n; init { n = 1;\nassert(n == 0);\nn == 2 }").nodes).toEqual([
    { look: "plain", lines: ["n = 0", "init[0] at line 1"] },
    { look: "fault", lines: [expect.stringContaining("assertion"), "n = 1", "init[0] at line 2"] },
    { look: "fault", lines: ["✗ deadlock", "n = 1", "init[0] at line 3"] },
  ]);
});

test.each([
  ["int n; init { do :: n++ od }", "more than 50 states"],
  ["int n; init { atomic { do :: n++ od } }", "more than 10,000 steps"],
])("%s is refused", (text, reason) => {
  expect(drawStateGraph(modelOf(text), 50)).toEqual({ kind: "refused", reason: expect.stringContaining(reason) });
});

test("a statement stays text in both formats", () => {
  const drawings = drawAutomata(modelOf(String.raw`init { printf("\"]; <b>&lt;|\n") }`));
  expect([...dotLines(drawings)]).toContain(String.raw`    g0_0 -> g0_1 [label="printf(\"\\\"]; <b>&amp;lt;|\\n\")"];`);
  expect([...mermaidLines(drawings)].at(-2)).toMatch(/^ {4}g0_0 -->\|"printf[^"<|]*"\| g0_1$/);
});
