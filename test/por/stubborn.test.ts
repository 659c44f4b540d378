import { describe, expect, test } from "vitest";
import { AS_IF_LARGE, isSafety, unreducedAnswers } from "../../tools/crosscheck/compare";
import { THREAD_ENTRY } from "../../tools/crosscheck/stress";
import { askWhorl, isSmallerThan } from "../../tools/crosscheck/whorl";
import { bundledThreads } from "../support/toy-threads";
import { check, modelOf } from "../verify/support";
import { denseModel } from "./dense-models";
import { type Audit, auditModel, auditNet } from "./stubborn-audit";

const FORCED = { ...AS_IF_LARGE, forcesStubbornSets: true };

const philosophers = (count: number, eat = "skip"): string => `
  bool taken[${count}];
  #define FIRST ((_pid + (_pid == ${count - 1})) % ${count})
  #define SECOND ((_pid + (_pid != ${count - 1})) % ${count})
  active [${count}] proctype Philosopher() {
    byte meals;
    do
    :: atomic { !taken[FIRST] -> taken[FIRST] = true };
       atomic { !taken[SECOND] -> taken[SECOND] = true };
       ${eat};
       taken[SECOND] = false; taken[FIRST] = false
    od
  }`;

describe("each stubborn set leads towards every deadlock, failure and broken invariant", () => {
  test.each<[string, number, (seed: number) => Promise<Audit | undefined>]>([
    ["in random models", 40, (seed) => auditModel(denseModel(seed), seed)],
    ["in random nets", 150, auditNet],
  ])("%s", async (_, count, audit) => {
    const total = { states: 0, reduced: 0 };
    for (let seed = 1; seed <= count; seed++) {
      const { flaw, states = 0, reduced = 0 } = (await audit(seed)) ?? {};
      expect(flaw, `seed ${seed}`).toBeUndefined();
      total.states += states;
      total.reduced += reduced;
    }
    expect(total.reduced).toBeGreaterThan(total.states / 3);
  });
});

describe("a search with stubborn sets", () => {
  const startThread = bundledThreads(THREAD_ENTRY);

  test("gives the unreduced verdicts beside ample sets, on one thread or two", async () => {
    for (let seed = 1; seed <= 12; seed++) {
      const model = modelOf(denseModel(seed).text);
      if (!(await isSmallerThan(model, 1000))) continue;
      const expected = (await unreducedAnswers(model)).filter(isSafety).map(({ states, ...answer }) => answer);
      const options = { engine: "explicit", tuning: FORCED, workers: seed % 4 ? 1 : 2, startThread } as const;
      expect(await askWhorl(model, options), `seed ${seed}`).toEqual(expected);
    }
  });

  test("is taken up by a large search where it pays", async () => {
    const { first } = await check(philosophers(24), { engine: "explicit", checks: ["deadlock"] });
    expect(first.verdict.kind).toBe("holds");
    expect(first.states).toBeLessThan(20_000);
    expect(first.notes.join()).toContain("Stubborn sets");
  });

  test("ignores no process for ever, and reaches every statement", async () => {
    const options = { engine: "explicit", tuning: FORCED } as const;
    const late = (limit: number): string =>
      `if :: _pid == 2 -> meals = (meals + 1) % 4; assert(meals < ${limit}) :: else fi`;
    expect((await check(philosophers(4, late(3)), options)).verdicts.assertions).toBe("violated");
    const { verdicts, unreached } = await check(philosophers(4, late(4)), options);
    expect({ ...verdicts, unreached }).toEqual({ assertions: "holds", deadlock: "holds", unreached: [] });
  });

  test("lets no ample set rest on a guessed value that the search may never refute", async () => {
    const text = `byte flag; short late;
      active proctype Reader() { int n; do :: n = (n + 1) % 30000; late = n / 100; assert(late < 200 || flag == 1) od }
      active proctype Idle() { bit b; do :: b == 0 -> b = 1 :: b == 1 -> b = 0 od }
      active proctype Writer() { flag = 1 }`;
    const tuning = { ...FORCED, narrowFrom: 60 };
    const { verdicts } = await check(text, { engine: "explicit", checks: ["assertions"], tuning });
    expect(verdicts).toEqual({ assertions: "violated" });
  });
});
