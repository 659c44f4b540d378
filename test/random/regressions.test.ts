import { expect, test } from "vitest";
import { compareWithAnswers } from "../../tools/crosscheck/compare";
import type { Answer } from "../../tools/crosscheck/whorl";

function states(count: number): Answer {
  return { check: "assertions", fairness: "none", verdict: "holds", states: count };
}

/** Shrunk from random models on which Whorl and SPIN once differed. Each has the right answer, whoever gave it. */
const CASES: readonly (readonly [name: string, answer: Answer, model: string])[] = [
  [
    "of two escapes on the guards of one choice, the later comes first",
    states(1),
    `byte x;
     active proctype P() { do :: { x = 1 } unless { x = 2 } :: { x = 3 } unless { x = 0 } od }`,
  ],
  [
    "an outer escape comes before one on a guard",
    states(1),
    `byte x;
     active proctype P() { do :: { { x = 1 } unless { x = 2 } } unless { x = 0 } od }`,
  ],
  [
    "a label does not change the order of nested escapes",
    states(2),
    `byte x;
     active proctype P() { do :: x = 0; here: { { x = 1 } unless { x = 2 } } unless { x = 0 } od }`,
  ],
  [
    "_last is part of the unreduced state even if only a formula reads it",
    states(9),
    `active [2] proctype P() { skip }
     ltl { [] (_last < 2) }`,
  ],
  [
    "all of a d_step sees the previous mover as _last",
    { check: "assertions", fairness: "none", verdict: "violated" },
    `active proctype First() { skip }
     active proctype Second() { d_step { skip; assert(_last == 1) } }`,
  ],
  [
    "a run stops where every step fails halfway",
    { check: "ltl:done", fairness: "none", verdict: "violated" },
    `byte x;
     active proctype P() { d_step { x = 1; x == 2 } }
     ltl done { <> (x == 1) }`,
  ],
  [
    "weak fairness owes nothing to a process whose every step fails halfway",
    { check: "ltl:done", fairness: "weak", verdict: "violated" },
    `byte x, y;
     active proctype Failing() { d_step { x = 1; x == 2 } }
     active proctype Busy() { do :: y = 2 od }
     ltl done { <> (x == 1) }`,
  ],
  [
    "a process that its provided clause bars is not enabled",
    { check: "ltl:idle", fairness: "none", verdict: "holds" },
    `byte x;
     active proctype Barred() provided (x == 1) { skip }
     ltl idle { [] !enabled(0) }`,
  ],
  [
    "a receiver's provided clause finds a rendezvous channel empty",
    { check: "deadlock", fairness: "none", verdict: "holds" },
    `chan c = [0] of { byte };
     active proctype Sender() { c!1 }
     active proctype Receiver() provided (len(c) == 0) { c?_ }`,
  ],
  [
    "a receive that cuts a value leaves the message whole for other steps",
    states(4),
    `bool flag = true;
     chan c = [1] of { byte };
     active proctype Sender() { do :: c!2 od }
     active proctype Receiver() { do :: c?flag od }`,
  ],
  [
    "a claim that cannot end may still fail at run time",
    { check: "ltl:often", fairness: "none", verdict: "violated" },
    `byte x, row[2];
     active proctype P() { do :: x = 1 - x od }
     ltl often { [] <> (row[x] == 1) }`,
  ],
  [
    "weak fairness owes nothing to a process that its provided clause bars",
    { check: "ltl:done", fairness: "weak", verdict: "violated" },
    `byte x, y;
     active proctype Barred() provided (y == 1) { x = 1 }
     active proctype Busy() { do :: y = 2 od }
     ltl done { <> (x == 1) }`,
  ],
  [
    "weak fairness owes nothing to a process of lower priority",
    { check: "ltl:done", fairness: "weak", verdict: "violated" },
    `byte x, y;
     active proctype Low() { x = 1 }
     active proctype High() priority 2 { do :: y = 2 od }
     ltl done { <> (x == 1) }`,
  ],
  [
    "a fair run that stops after passing an accept label is not accepting",
    { check: "acceptance", fairness: "weak", verdict: "holds" },
    `byte x;
     active proctype Passing() { skip; accept: skip }
     active proctype Stuck() { do :: x = 1; x != 1 :: x = 0 od }`,
  ],
];

test.each(CASES)("%s", async (_, answer, model) => {
  expect(await compareWithAnswers(model, [answer])).toEqual({ kind: "agreed", answers: [answer] });
});
