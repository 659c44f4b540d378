import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Fairness } from "../../src/machine/search";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import { verifyModel } from "../../src/verify/verify";
import { modelOf } from "../promela/loading";
import { scriptedRun } from "./runs";

function judge(text: string, check: string, script: string, fairness: Fairness = "none"): string {
  const model = modelOf(text);
  const confirmation = confirmViolation(model, check, fairness, scriptedRun(model, script));
  return confirmation.kind === "rejected" ? confirmation.reason : confirmation.kind;
}

const FAILS = "byte x; active proctype P() { assert(x == 1); x = 1; x == 2 }";
const ENDS = "byte x; active proctype P() { x = 1; end: x == 2 }";
const TOGGLE = "bit x; bool done; active proctype A() { do :: x = 1 - x od } ";
const ALWAYS_READY = `${TOGGLE} active proctype B() { done = true } ltl p { <> done }`;
const SOMETIMES_READY = `${TOGGLE} active proctype B() { x == 1 -> done = true } ltl p { <> done }`;
const HIDDEN_LOOP = "byte x; active proctype P() { x = 1; atomic { x = 2; do :: x = 3 od } }";
const LABELS = "bit x; active proctype P() { do :: x = 0; accept: x = 0 :: x = 1; progress: x = 0 od }";

describe.each<[string, string, [script: string, expected: string, fairness?: Fairness][]]>([
  [
    "assertions",
    FAILS,
    [
      ["0", "confirmed"],
      ["0 0", "the last step does not fail"],
      ["| 0", "a violation of 'assertions' has no cycle"],
    ],
  ],
  [
    "deadlock",
    FAILS,
    [
      ["0 0", "confirmed"],
      ["0", "a process can still move at the end"],
    ],
  ],
  ["deadlock", ENDS, [["0", "every process is at a valid end"]]],
  ["ltl:q", ENDS, [["0", "the model has no check 'ltl:q'"]]],
  [
    "ltl:p",
    `${ENDS} ltl p { <> (x == 2) }`,
    [
      ["0 |", "confirmed"],
      ["|", "the run is said to stop, but a process can still move"],
      ["", "the run does not refute the formula"],
    ],
  ],
  [
    "ltl:p",
    `${TOGGLE} ltl p { [] (x == 0) }`,
    [
      ["0", "confirmed"],
      ["", "the run does not refute the formula"],
    ],
  ],
  ["ltl:p", `${TOGGLE} ltl p { [] <> (x == 0) }`, [["| 0 0", "the run does not refute the formula"]]],
  [
    "ltl:p",
    ALWAYS_READY,
    [
      ["| 0 0", "confirmed"],
      ["| 0 0", "the cycle is not weakly fair to process 1", "weak"],
      ["| 1", "the cycle cannot be repeated"],
    ],
  ],
  [
    "ltl:p",
    SOMETIMES_READY,
    [
      ["| 0 0", "confirmed", "weak"],
      ["| 0 0", "the cycle is not strongly fair to process 1", "strong"],
    ],
  ],
  [
    "ltl:p",
    "byte n; active proctype P() { do :: n++ od } ltl p { <> (n == 9) }",
    [["| 0", "the cycle does not return to the state at which it began"]],
  ],
  ["ltl:p", "int laps; bool done; active proctype P() { do :: laps++ od } ltl p { <> done }", [["| 0", "confirmed"]]],
  ["ltl:p", `${HIDDEN_LOOP} ltl p { <> (x == 3) }`, [["0 0 0 | 0", "confirmed", "strong"]]],
  ["never", `${HIDDEN_LOOP} never { x == 0; accept: do :: x == 1 od }`, [["0 0 0 | 0", "confirmed"]]],
  [
    "never",
    `${TOGGLE} never { x == 0; x == 1 }`,
    [
      ["0", "confirmed"],
      ["", "the claim does not accept the run"],
    ],
  ],
  ["never", `${ENDS} never { x == 0; x == 1; x == 1; x == 1 }`, [["0", "confirmed"]]],
  [
    "never",
    `${TOGGLE} never { do :: true :: break od; accept: do :: x == 0 od }`,
    [["| 0 0", "the claim does not accept the run"]],
  ],
  ["never", `${TOGGLE} never { accept: true; do :: true od }`, [["| 0 0", "the claim does not accept the run"]]],
  ["never", `${TOGGLE} never { again: true; true; accept: true; goto again }`, [["| 0 0", "confirmed"]]],
  [
    "never",
    `${TOGGLE} never { byte n; accept: do :: n < 9 -> n++ od }`,
    [["| 0 0", "the claim does not accept the run"]],
  ],
  [
    "acceptance",
    LABELS,
    [
      ["| 0 0", "confirmed"],
      ["| 0.1 0", "the cycle passes no accept label"],
      ["0", "the run has no cycle"],
    ],
  ],
  [
    "progress",
    LABELS,
    [
      ["| 0 0", "confirmed"],
      ["| 0.1 0", "the cycle passes a progress label"],
    ],
  ],
  ["progress", ENDS, [["0 |", "the run has no cycle"]]],
  [
    "ctl:p",
    `${ENDS} ctl p { AG (x == 0) }`,
    [
      ["0", "confirmed"],
      ["", "the run does not refute the formula"],
    ],
  ],
  [
    "ctl:p",
    ALWAYS_READY.replace("ltl p { <>", "ctl p { AF"),
    [
      ["| 0 0", "confirmed"],
      ["| 0 0", "the cycle is not weakly fair to process 1", "weak"],
    ],
  ],
  ["ctl:p", `${ENDS} ctl p { AG EF (x == 0) }`, [["0", "executed"]]],
  [
    "ltl:p",
    "byte a[1], i; active proctype P() { i = 1; i = 0 } ltl p { [] !(a[i] == 1) }",
    [
      ["0", "confirmed"],
      ["", "the run does not refute the formula"],
    ],
  ],
])("%s of %s", (check, text, cases) => {
  test.each(cases)("run '%s': %s", (...[script, expected, fairness]) => {
    expect(judge(text, check, script, fairness)).toBe(expected);
  });
});

test("a choice that is not on offer is rejected", () => {
  const choices = [{ pid: 3, transition: 0 }];
  expect(confirmViolation(modelOf(FAILS), "assertions", "none", { choices })).toEqual({
    kind: "rejected",
    reason: "step 1 cannot be executed",
  });
});

test("the counterexamples of the example models are confirmed", async () => {
  const outcomes: string[] = [];
  for (const name of readdirSync("models").filter((file) => /^(alt|need|phil|sema|turn).*\.pml$/.test(file))) {
    const model = modelOf(readFileSync(`models/${name}`, "utf8"));
    for (const { check, verdict } of (await verifyModel(model, { fairness: "weak" })).results) {
      if (verdict.kind === "violated") outcomes.push(confirmViolation(model, check, "weak", verdict.run).kind);
    }
  }
  expect(outcomes.length).toBeGreaterThan(5);
  expect(new Set(outcomes)).toEqual(new Set(["confirmed"]));
});

test("a cycle closes although a queue takes several laps to lose the messages from before it", () => {
  const model = modelOf(`chan c = [3] of { byte }; bit done; ltl p { <> done }
    init { c!0; c!0; c!0; do :: c?_; c!1 od }`);
  const run = scriptedRun(model, "0 0 0 | 0 0");
  expect(confirmViolation(model, "ltl:p", "none", run)).toMatchObject({ kind: "confirmed" });
});
