import { describe, expect, test } from "vitest";
import type { Supervisor } from "../../src/engines/engine";
import { Meter } from "../../src/engines/symbolic/meter";
import { Race } from "../../src/engines/symbolic/race";
import { subjectOf } from "../../src/engines/symbolic/subject";
import { Flattener } from "../../src/system/flat/flattener";
import { compareSymbolic, symbolicModel } from "../../tools/crosscheck/symbolic";
import { render } from "../../tools/crosscheck/tree";
import { check, modelOf } from "../verify/support";

const SYMBOLIC = { engine: "symbolic", reduce: false } as const;

test("random models and formulas get the explicit engine's verdicts and counts", async () => {
  const seen = new Set<string>();
  for (let seed = 1; seed <= 60; seed++) {
    const text = render(symbolicModel(seed));
    const comparison = await compareSymbolic(text, seed);
    expect(comparison, `seed ${seed}\n${text}`).not.toHaveProperty("symptom");
    for (const { check, verdict, fairness, states } of comparison.kind === "agreed" ? comparison.answers : []) {
      seen.add(`${check.split(":")[0]} ${verdict}`).add(fairness);
      if (states) seen.add("count");
    }
  }
  const verdicts = ["deadlock", "ltl", "ctl"].flatMap((kind) => [`${kind} holds`, `${kind} violated`]);
  expect([...seen]).toEqual(expect.arrayContaining([...verdicts, "weak", "strong", "count"]));
});

test("the unreduced states have _last if a formula reads it, as the search's do", async () => {
  const model = "active [2] proctype P() { skip } ltl p { <> (_last == 1) }";
  const options = { reduce: false, checks: ["assertions"] };
  for (const engine of ["explicit", "symbolic"] as const) {
    expect((await check(model, { ...options, engine })).first.states).toBe(9);
  }
});

describe("beyond any search", () => {
  const COUNTERS = `
    byte c[30];
    active [30] proctype P() { end: do :: c[_pid] = (c[_pid] + 1) % 5 od }
    ltl apart { [] (c[0] + c[29] < 8) }
    ltl again { [] <> (c[7] == 0) }
    ctl back { AG EF (c[0] + c[15] + c[29] == 0) }`;

  test("the count is exact, a violation has a shortest run, and a cycle is unfair", async () => {
    const { verdicts, results } = await check(COUNTERS, SYMBOLIC);
    expect(verdicts).toEqual({
      ...{ assertions: "holds", deadlock: "holds", "ctl:back": "holds" },
      ...{ "ltl:apart": "violated", "ltl:again": "violated" },
    });
    expect(results[0].exactStates).toBe(String(5n ** 30n));
    expect(results[2].verdict).toHaveProperty("run.choices.length", 8);
    const fair = await check(COUNTERS, { ...SYMBOLIC, checks: ["ltl:again"], fairness: "weak" });
    expect(fair.first.verdict.kind).toBe("holds");
  });

  test.each(["assert(c[0] + c[29] < 8)", "c[c[0] * c[29] * 2] == 9"])("%s fails", async (statement) => {
    const { first } = await check(`${COUNTERS} active proctype Q() { end: ${statement} }`, {
      ...SYMBOLIC,
      checks: ["assertions"],
    });
    expect(first.verdict).toHaveProperty("run.choices.length", 9);
  });

  test("a statement that no run reaches is named", async () => {
    const model = "bit b[50]; active [50] proctype P() { do :: b[_pid] = !b[_pid] :: b[_pid] > 1 -> b[0]++ od }";
    const { unreached } = await check(model, SYMBOLIC);
    expect(unreached?.map(({ text }) => text)).toContain("b[0]++");
  });
});

test("a bad first order is overtaken", () => {
  const model = modelOf(`
    bit a[24], b[24];
    active [24] proctype P() { do :: d_step { a[_pid] = !a[_pid]; b[_pid] = a[_pid] } od }`);
  const system = new Flattener(subjectOf({ model, checks: [], fairness: "none", reduce: false }, {}).system).flatten();
  const apart = system.slots;
  const paired = apart.toSorted((x, y) => x - system.variables[x].firstSlot - (y - system.variables[y].firstSlot));
  const meter = new Meter({ maxBytes: 2 ** 27, progress() {} } as unknown as Supervisor, []);
  const race = new Race(system, [apart, paired], meter);
  let leader = race.advance();
  while (!leader.isComplete) leader = race.advance();
  expect(leader.space.order).toBe(paired);
  expect(leader.space.count(leader.reached)).toBe(2n ** 24n);
});

describe("gives no verdict", () => {
  const MIXING = "int x, y; active proctype P() { do :: x = 5 * x + y + 1 :: y = x ^ (y << 1) od }";

  test("when its memory is full", async () => {
    const { first } = await check(MIXING, { ...SYMBOLIC, maxBytes: 2 ** 22 });
    expect(first.verdict).toEqual({ kind: "inconclusive", reason: "memory-limit" });
    expect(first.bytes).toBeLessThanOrEqual(2 ** 22);
    expect(first.exactStates).toBeUndefined();
  });

  test("when it is stopped", async () => {
    let polls = 0;
    const { first } = await check(MIXING, { ...SYMBOLIC, limits: () => (++polls > 10 ? "cancelled" : undefined) });
    expect(first.verdict).toEqual({ kind: "inconclusive", reason: "cancelled" });
  });

  test("on what it cannot take, and says what that is", async () => {
    const model = "bit x; active proctype P() { atomic { do :: x = !x od } } ltl p { <> x }";
    const { first } = await check(model, { ...SYMBOLIC, checks: ["ltl:p"] });
    expect(first).toMatchObject({
      verdict: { kind: "inconclusive", reason: "unsupported" },
      notes: ["The symbolic engine cannot take an atomic sequence that can go on for ever."],
    });
  });
});
