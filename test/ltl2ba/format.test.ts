import { expect, test } from "vitest";
import { formatDot } from "../../src/ltl2ba/format/dot";
import { formatHoa } from "../../src/ltl2ba/format/hoa";
import { formatNeverClaim } from "../../src/ltl2ba/format/never";
import { p, q, until } from "./formulas";
import { automatonOf } from "./support";

const automaton = automatonOf(until(p, q));

test("never claim", () => {
  expect(
    formatNeverClaim(automaton, ["busy", "x > 0"], "busy U /* soon */\nx > 0"),
  ).toBe(`never { /* busy U /* soon * / x > 0 */
T0_init:
  if
  :: ((x > 0)) -> goto accept_all
  :: ((busy) && !(x > 0)) -> goto T0_init
  fi;
accept_all:
  skip
}
`);
});

test("the claim for false blocks, and the claim for true loops", () => {
  expect(formatNeverClaim(automatonOf({ kind: "false" }), [])).toBe("never {\nT0_init:\n  false;\n}\n");
  expect(formatNeverClaim(automatonOf({ kind: "true" }), [])).toContain(":: (true) -> goto accept_init");
});

test("HOA", () => {
  expect(formatHoa(automaton, ["c == '\"'", "d == '\\n'"], "title")).toBe(String.raw`HOA: v1
name: "title"
States: 2
Start: 0
AP: 2 "c == '\"'" "d == '\\n'"
acc-name: Buchi
Acceptance: 1 Inf(0)
properties: trans-labels explicit-labels state-acc
--BODY--
State: 0
[1] 1
[0&!1] 0
State: 1 {0}
[t] 1
--END--
`);
});

test("DOT", () => {
  expect(formatDot(automaton, ["busy", "c == '\"'"], "a&lt;\nb")).toBe(String.raw`digraph automaton {
  rankdir=LR;
  label="a&amp;lt; b";
  start [shape=point];
  start -> 0;
  0 [shape=circle];
  0 -> 1 [label="(c == '\"')"];
  0 -> 0 [label="busy && !(c == '\"')"];
  1 [shape=doublecircle];
  1 -> 1 [label="true"];
}
`);
});
