import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, describe, expect, test, vi } from "vitest";
import { throwIfReached, UNLIMITED } from "../../src/base/limits";
import type { Engine } from "../../src/engines/engine";
import { NO_FIGURES } from "../../src/engines/result";
import { startEngineThread } from "../../src/node/engine-thread";
import type { VerifyOptions } from "../../src/verify/options";
import { Portfolio } from "../../src/verify/portfolio";
import { Scoreboard } from "../../src/verify/scoreboard";
import { Shares } from "../../src/verify/shares";
import { check, modelOf } from "./support";
import { toyRival } from "./toy-rival";

const folder = mkdtempSync(join(tmpdir(), "whorl-rival-"));
const outfile = join(folder, "rival.cjs");
buildSync({ entryPoints: ["test/verify/toy-rival-main.ts"], outfile, bundle: true, platform: "node" });
afterAll(() => rmSync(folder, { recursive: true }));

const MEGABYTE = 2 ** 20;
const OUT_OF_MEMORY = { kind: "inconclusive", reason: "memory-limit" } as const;
const ENDLESS = "int a, b; init { do :: a++ :: b++ :: assert(a != b || a >= b) od }";

describe.each([
  ["in a thread", () => startEngineThread(outfile)],
  ["without threads", undefined],
])("a rival %s", (_, start) => {
  const race = (text: string, options: VerifyOptions = {}) =>
    check(text, {
      ...{ engine: "auto", rivals: [toyRival], startEngineThread: start, workers: 2, maxBytes: 1024 * MEGABYTE },
      ...{ checks: ["assertions"], ...options },
    });

  test("is not started for a small search", async () => {
    const { first, warnings } = await race("/* rival throws */ init { skip }");
    expect([first.engine, first.exactStates, warnings]).toEqual(["explicit", "2", []]);
  });

  test("ends a search that the leader cannot finish, and leaves the leader its own verdicts", async () => {
    const engines = new Set<string>();
    const { results } = await race(`${ENDLESS} ltl small { [] (a < 3) }`, {
      checks: ["assertions", "ltl:small"],
      onProgress: ({ engine }) => engines.add(engine),
    });
    expect(results).toMatchObject([
      { verdict: { kind: "holds" }, engine: "symbolic" },
      { verdict: { kind: "violated" }, engine: "explicit" },
    ]);
    expect(engines).toContain("explicit");
  });

  test("takes over when the leader is out of memory, and says what it cannot take", async () => {
    const { results } = await race(ENDLESS, { maxBytes: MEGABYTE, checks: ["assertions", "deadlock"] });
    expect(results).toMatchObject([
      { verdict: { kind: "holds" }, engine: "symbolic" },
      {
        verdict: { reason: "memory-limit" },
        engine: "explicit",
        notes: expect.arrayContaining(["It cannot take deadlock."]),
      },
    ]);
  });

  test.each(["throws", "lies"])("that %s decides nothing, and is reported as a bug", async (order) => {
    const text = `/* rival ${order} */ ${ENDLESS}`;
    const { first, warnings } = await race(text, { maxBytes: MEGABYTE });
    expect([first.verdict, warnings]).toMatchObject([
      { reason: "memory-limit" },
      [{ message: expect.stringContaining("bug") }],
    ]);
    await expect(race(text, { engine: "symbolic" })).rejects.toThrow(/broken|is wrong/);
  });

  test("that is named works alone, within the limits", async () => {
    const options = { engine: "symbolic", checks: ["assertions", "deadlock"], deadline: Date.now() + 200 } as const;
    const { results } = await race("/* rival spins */ init { skip }", options);
    expect(results).toMatchObject([
      { verdict: { reason: "time-limit" } },
      { verdict: { reason: "unsupported" }, notes: ["It cannot take deadlock."] },
    ]);
  });
});

test("a leader that lost its memory to a rival tries again with all of it", async () => {
  const loans: number[] = [];
  const leader: Engine = {
    name: "explicit",
    obstacle: () => undefined,
    async decide(_, { progress, pause, report, lentBytes = () => 0, maxBytes }) {
      while (loans.length === 0 && lentBytes() < maxBytes) {
        progress(["assertions"], { ...NO_FIGURES, states: 1e6, bytes: MEGABYTE });
        await pause();
      }
      const verdict = loans.push(lentBytes() / maxBytes) === 1 ? OUT_OF_MEMORY : ({ kind: "holds" } as const);
      report({ results: [{ ...NO_FIGURES, check: "assertions", verdict, notes: [] }], warnings: [] });
    },
  };
  const checks = [{ kind: "assertions", check: "assertions" }] as const;
  const problem = {
    model: modelOf("/* rival hoards */ init { skip }"),
    checks,
    fairness: "none",
    reduce: true,
  } as const;
  const options = { startEngineThread: () => startEngineThread(outfile), workers: 2, maxBytes: 128 * MEGABYTE };
  const board = new Scoreboard(problem, options, UNLIMITED);
  await new Portfolio(problem, board, UNLIMITED, options).race(leader, [toyRival]);
  expect(loans.map(Math.floor)).toEqual([1, 0]);
  expect(board.verification.results).toMatchObject([{ verdict: { kind: "holds" }, engine: "explicit" }]);
});

test("a leader that made way for a rival is not said to have run out of memory", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  let isLate = false;
  const limits = () => (isLate ? "time-limit" : undefined);
  const stuck: Engine = {
    name: "explicit",
    obstacle: () => undefined,
    decide(_, supervisor) {
      vi.setSystemTime(Date.now() + 2000);
      throwIfReached(supervisor.limits);
    },
  };
  const rival: Engine = {
    name: "smt",
    obstacle: () => undefined,
    prospect: () => "good",
    decide() {
      isLate = true;
    },
  };
  const checks = [{ kind: "assertions", check: "assertions" }] as const;
  const problem = { model: modelOf("init { skip }"), checks, fairness: "none", reduce: true } as const;
  const board = new Scoreboard(problem, {}, limits);
  await new Portfolio(problem, board, limits, {}).race(stuck, [rival]).finally(vi.useRealTimers);
  expect(board.verification.results[0].verdict).toEqual({ kind: "inconclusive", reason: "time-limit" });
});

test("the figures of an inconclusive check cover all of its searches", async () => {
  const options = { engine: "symbolic", rivals: [toyRival], checks: ["assertions"] } as const;
  const { first } = await check("/* rival restarts */ init { skip }", options);
  expect(first).toMatchObject({ verdict: OUT_OF_MEMORY, states: 1e30, depth: 7 });
});

describe("after ten seconds in which the leader stored ten million states", () => {
  let now = 0;
  const shares = new Shares(() => now);
  now = 10_000;
  shares.noteLeader(1e7, now);
  const earned = (states: number, cores: number): number =>
    shares.earned({ states, time: 0 }, { cores, rivals: 1, reduce: true });

  test("a rival that is behind has cost it under 15% of its cores", () => {
    for (const cores of [1, 2, 4]) expect(earned(1000, cores) / (cores * now)).toBeLessThan(0.15);
  });

  test("one that keeps up has a second core, and one that is far ahead half of the only core", () => {
    expect(earned(6e6, 2)).toBeGreaterThan(now);
    expect([earned(5e6, 1), earned(1e30, 1)]).toEqual([earned(0, 1), now]);
  });

  test("only one that counts its states and is far behind is stopped", () => {
    expect([0, 1000, 1e6].map((states) => shares.isPlainlyLosing({ states, time: 2400 }))).toEqual([
      false,
      true,
      false,
    ]);
  });

  test("overtime ends unless there is a time limit", () => {
    const times = [false, true].map((hasLimit) => shares.overtime(hasLimit)({ states: 1e30, time: 0 }));
    expect(times.map((time) => time < 10 * now)).toEqual([true, false]);
  });
});
