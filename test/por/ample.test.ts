import { describe, expect, test } from "vitest";
import { reductionObstacle } from "../../src/por/obstacles";
import { compareBehaviour, load, type Setting } from "./behaviour";

const SETTINGS = (["safety", "liveness", "fair liveness"] as const).flatMap((purpose): Setting[] =>
  [false, true].map((narrow) => ({ purpose, narrow })),
);

function model(declarations: string, ...bodies: string[]): string {
  return [declarations, ...bodies.map((body, pid) => `active proctype P${pid}() { byte x, i; ${body} }`)].join("\n");
}

/** Checks that nothing observable is lost in any setting, and gives the number of states of a safety search. */
function reducedStates(text: string, ...atoms: string[]): number | undefined {
  const counts = SETTINGS.map((setting) => {
    const comparison = compareBehaviour({ text, atoms }, setting);
    expect(comparison?.full.facts.length).toBeGreaterThan(0);
    expect(comparison?.reduced?.facts, JSON.stringify(setting)).toEqual(comparison?.full.facts);
    return comparison?.reduced?.states;
  });
  return counts[0];
}

const QUEUE = "chan c = [2] of { byte }; byte g";
const MEETING = "chan c = [0] of { byte }; chan d = [0] of { byte }; byte g";
const READ_THRICE = "g != 0; g != 0; g != 0";

describe("independent steps are not interleaved", () => {
  test.each<[string, string, number]>([
    ["array elements apart", model("byte a[2]", "a[0]++; a[0]++; a[0] > 0", "a[1]++; a[1]++; a[1] > 0"), 3],
    ["an index known only at run time", model("byte a[2]", "a[i]++; a[i]++; a[i] > 0", "a[1]++; a[1]++; a[1] > 0"), 7],
    [
      "a variable that is read-only from now on",
      model("byte g", `g = x + 1; ${READ_THRICE}`, `g > x; g > x; g > x`),
      5,
    ],
    ["exclusive channel ends", model(QUEUE, "c!1; c!2; c!3; c!4", "c?1; c?2; c?3; c?4"), 6],
    ["a guard that others can only keep true", model("byte g = 1", READ_THRICE, "g = 2; g = 3; g = 4"), 4],
    ["a write that can only enable others", model("byte g = 1", "g = 0; g = 0; g = 0", "g == 0; g == 0; g == 0"), 4],
    ["a bounded loop", model("", "for (i : 1 .. 8) { x = x + i }; x > 0", "for (i : 1 .. 8) { x = x + i }; x > 0"), 3],
    ["both halves of a rendezvous", model(MEETING, "c!1; x++; x > 0", "c?x; x++; x > 0"), 3],
  ])("%s", (_, text, most) => {
    expect(reducedStates(text)).toBeLessThanOrEqual(most);
  });

  test("channels cost no more for belonging to init", () => {
    const ring = (global: string, local: string): string => `${global}
      proctype Node(chan from, to) { byte v; to!1; from?v; to!v; from?v; v == 1 }
      init { ${local} atomic { run Node(q[0], q[1]); run Node(q[1], q[2]); run Node(q[2], q[0]) } }`;
    const channels = "chan q[3] = [2] of { byte };";
    expect(reducedStates(ring("", channels))).toBe(reducedStates(ring(channels, "")));
  });

  test("a write that leaves every atom as it is", () => {
    expect(reducedStates(model("byte g", "g = 1; g = 2; g = 3; g = 4; g = 9"), "g == 9")).toBeLessThanOrEqual(3);
  });
});

describe("a dependency is respected", () => {
  test.each<[string, string, ...string[]]>([
    ["an else beside a receive", model(QUEUE, "c!1", "if :: c?x :: else -> g = 1 fi"), "g == 1"],
    ["a receive that ends an atomic sequence", model(QUEUE, "c!1", "atomic { g = 1; c?x; g = 0 }"), "g == 1"],
    ["a send that ends an atomic sequence", model(QUEUE, "c?x", "c!1; c!1; atomic { g = 1; c!1; g = 0 }"), "g == 1"],
    ["an option that a receive would open", model(QUEUE, "c!1; c!1; if :: c!1 -> g = 1 :: skip fi", "c?x"), "g == 1"],
    ["a sorted send", model(QUEUE, "c!2; c!!1", "c?g"), "g == 1", "g == 2"],
    ["a random receive", model(QUEUE, "c!2; c!1", "if :: c??1 -> g = 1 :: c?[2] fi"), "g == 1"],
    ["a write that takes an else away", model("byte g, h", "g = 1", "if :: g == 1 :: else -> h = 1 fi"), "h == 1"],
    ["a write that hides an error", model("byte g, a[1]", "g = 1", "x = 1; g == 1 || a[x] == 0")],
    ["a guard that only fails", model("byte g = 1, a[1]", "g = 0", "x = 1; g == 1 && a[x] == 5")],
    ["an index that the sequence changes", model("byte a[2]", "atomic { i = 1; a[i] = 1 }", "a[1] == 0")],
    [
      "an index that the receive changes",
      model("chan c = [1] of { byte, byte }; byte a[2]", "c!1,1; c?i,a[i]", "a[1] == 0"),
    ],
    ["a sender that sees who waits", model(MEETING, "atomic { g = 1; c!1; g = 0 }", "x++; c?x; g = 2"), "g == 1"],
    [
      "senders that could have met",
      model(MEETING, "x++; if :: atomic { skip; c!1 } :: d?_ fi", "if :: atomic { skip; d!1 } :: c?_ fi"),
    ],
    ["a process that is not born yet", model("byte g; proctype Late() { g = 1 }", "run Late()", "g == 0")],
    [
      "a newborn's initial values",
      model("byte g; proctype Late() { byte v = g; v == 1 }", "run Late()", "g = 1; false"),
    ],
    ["an older process that counts the others", model("", "_nr_pr == 2", "skip")],
    ["a channel that dies with its owner", model("chan d", "d != 0; d!1", "chan own = [1] of { byte }; d = own")],
    [
      "an older owner that uses its own channel",
      model("byte g; proctype Child(chan c) { c!2 }", "chan own = [2] of { byte }; run Child(own); own!1; own?g"),
      "g == 1",
    ],
    [
      "a channel number that a younger process takes over",
      model(
        "chan d; proctype Owner() { chan own = [1] of { byte }; d = own }; proctype User() { d!1 }",
        "run Owner(); _nr_pr == 1; run User(); run Owner()",
      ),
    ],
    ["a counter that wraps round", model("byte g", "g = 1", "do :: x++; x >= 0 od"), "g == 1"],
    ["a loop whose bound is skipped", model("byte g", "g = 1", "do :: i < 3 -> i++ :: i == 3 od"), "g == 1"],
    [
      "a ring of exclusive channels",
      model(`${QUEUE}; chan d = [1] of { byte }`, "g = 1", "do :: c!1; d?_ od", "do :: c?_; d!1 od"),
      "g == 1",
    ],
    ["an endless atomic loop", model("byte g", "g = 1", "skip; atomic { do :: x = 1 - x; x < 2 od }"), "g == 1"],
    ["a process that is enabled only now and then", model(QUEUE, "do :: c!1; c?_ od", "c?[1] -> g = 1"), "g == 1"],
    [
      "a receiver that comes and goes",
      model(MEETING, "c!1; g = 1", "do :: c?_ :: d?_; skip od", "do :: d!1 od"),
      "g == 1",
    ],
    ["a fair receiver", model(MEETING, "do :: c!0 od", "do :: c?_; x++; skip :: g = 1 od"), "g == 1"],
  ])("%s", (_, text, ...atoms) => {
    expect(reducedStates(text, ...atoms)).toBeGreaterThan(0);
  });

  const waitsMidway = (send: string, ...receivers: string[]): string =>
    model(`${MEETING}, h, a[2]`, `do :: atomic { x == 0; ${send} } :: g = 1 od`, ...receivers);

  test.each([
    ["a bad index", waitsMidway("c!5", "x = 1; c?a[x + 1]")],
    ["a division", waitsMidway("c!0", "x = 1; atomic { c?x; x = 1 / x }")],
    ["a blocked d_step", waitsMidway("c!0", "x = 1; d_step { c?x; x == 1 }")],
    ["too many fields", waitsMidway("c!0", "chan e = [0] of { bit, bit }; e = c; e?x,i")],
    ["an unset channel", waitsMidway("c!0", "chan e; x = 1; atomic { c?x; len(e) == 0 }")],
    ["a second rendezvous", waitsMidway("c!5", "x = 1; atomic { c?x; d!x }", "atomic { d?x; a[x] = 1 }")],
  ])("a sender that stops in an atomic sequence, before %s", (_, text) => {
    expect(reducedStates(text, "g == 1")).toBeGreaterThan(0);
  });

  test("a queue that the reduced search never fills can still be seen full", () => {
    const text = model("chan c = [4] of { byte }; byte g", "full(c) -> g = 1", "do :: c!1 od", "do :: c?_ od");
    expect(reducedStates(text, "g == 1")).toBeGreaterThan(0);
  });
});

test("merging does not multiply a run of choices", () => {
  const choices = Array.from({ length: 40 }, () => "if :: x = 1 :: x = 2 fi").join("; ");
  expect(reducedStates(model("", choices))).toBeLessThan(20);
});

describe("the reduction backs off, and says why", () => {
  test.each([
    ["_last", model("", "_last == 0"), false],
    ["priorities", "active proctype P() priority 2 { skip }", false],
    ["enabled", model("", "enabled(1)", "timeout"), false],
    ["timeout", model("", "timeout"), true],
  ])("for %s", (word, text, fair) => {
    expect(reductionObstacle(load(text).model, { observed: [], fair })).toContain(word);
  });

  test("but not for timeout without fairness", () => {
    expect(reductionObstacle(load(model("", "timeout")).model, { observed: [], fair: false })).toBeUndefined();
  });
});
