import { describe, expect, test } from "vitest";
import { Outgrown, Status } from "../../src/machine/machine";
import type { Search, SearchEnd, SearchSettings, SearchThread } from "../../src/machine/search";
import { createCycleSearch } from "../../src/ndfs/cycle-search";
import { createExploration } from "../../src/search/safety/exploration";
import { Row } from "../../src/search/safety/graph";
import { createSafetySearch } from "../../src/search/safety/safety-search";
import { Budget, sharedWords } from "../../src/store/memory";
import { BY_WORKER, portableToy, type ToyRecipe } from "../support/portable-toy";
import { isPathOf, runToEnd, toyMachine, toySettings } from "../support/toy-machine";
import { bundledThreads } from "../support/toy-threads";

const startToyThread = bundledThreads();
/** A word for each thread, which is 0 while it starts. A search that ends may stop a thread before it has. */
const startUps: Int32Array[] = [];

function startThread(): SearchThread {
  const thread = startToyThread();
  const isStarted = sharedWords(1);
  startUps.push(isStarted);
  return {
    ...thread,
    post: (enlistment) => thread.post({ ...(enlistment as object), isStarted }),
    terminate() {
      isStarted[0] = 1;
      thread.terminate();
    },
  };
}

function threaded(settings: Partial<SearchSettings>): SearchSettings {
  return toySettings({ workers: 3, largeFrom: 0, startThread, ...settings });
}

/** Goes a chunk at a time until a worker has taken part, however slowly threads start on this machine. */
async function runWithWorkers(search: Search): Promise<SearchEnd> {
  while ((search.statistics().statusSeen & BY_WORKER) === 0) {
    const end = await search.advance(0, Number.POSITIVE_INFINITY);
    if (end) return end;
    do await new Promise((resume) => setTimeout(resume));
    while (startUps.some(([isStarted]) => !isStarted));
  }
  return runToEnd(search);
}

function searchFor(recipe: ToyRecipe, settings: Partial<SearchSettings> = {}): Search {
  return createSafetySearch(toyMachine(portableToy(recipe)), Status.Failed | Status.Deadlocked, threaded(settings));
}

describe("threads", () => {
  test.each([
    { store: "exact", words: 5, maxBytes: 1 << 28 },
    { store: "exact", words: 14, maxBytes: 3 << 20 },
    { store: "compact", words: 5, maxBytes: 1 << 28 },
  ] as const)("count each state once: %o", async ({ words, ...settings }) => {
    const recipe = { counters: 5, size: 9, words, failAt: 7 };
    const search = searchFor(recipe, settings);
    expect((await runWithWorkers(search)).kind).toBe(settings.store === "exact" ? "complete" : "lossy");
    const { states, transitions, statusSeen } = search.statistics();
    expect([states, transitions, statusSeen]).toEqual([9 ** 5, 5 * 9 ** 5, Status.Failed | BY_WORKER]);
    const path = search.findings.get(Status.Failed) ?? { states: [] };
    expect([isPathOf(portableToy(recipe), path), path.states.at(-1)?.[0]]).toEqual([true, 7]);
    if (settings.store === "exact") expect(path.states.length).toBe(36);
  });

  test("share a table of bits", async () => {
    const search = searchFor({ counters: 5, size: 9 }, { store: "bitstate", maxBytes: 1 << 22 });
    expect((await runWithWorkers(search)).kind).toBe("lossy");
    expect(search.statistics().states / 9 ** 5).toBeCloseTo(1, 2);
  });

  test.each([2, 3])("record every edge, with %i of them", async (workers) => {
    const toy = portableToy({ counters: 5, size: 9 });
    const recording = { onlyMayCycle: false, movers: false };
    const search = createExploration(toyMachine(toy), 0, threaded({ workers }), new Budget(1 << 26), recording);
    await runWithWorkers(search);
    const { idLimit, rowOf, rows, firstEdge } = search.graph();
    const ids = [...Array(idLimit).keys()].filter((id) => rowOf[id] !== 0);
    const numbers = Array.from({ length: idLimit }, (_, id) => search.stateOf(id).join(""));
    const isRight = (id: number): boolean =>
      rows[rowOf[id] + Row.Shape] >> Row.EdgeShift === 5 &&
      toy.next([...search.stateOf(id)]).every((next, e) => numbers[rows[rowOf[id] + firstEdge + e]] === next.join(""));
    expect([ids.length, ids.every(isRight)]).toEqual([9 ** 5, true]);
  });

  test("run out of memory cleanly", async () => {
    const search = searchFor({ counters: 6, size: 90 }, { maxBytes: 2 << 20 });
    expect((await runWithWorkers(search)).kind).toBe("out-of-memory");
  });

  test("do not start for a search that is not large", async () => {
    const search = searchFor({ counters: 5, size: 8 }, { largeFrom: 40_000, startThread: toySettings().startThread });
    expect((await runToEnd(search)).kind).toBe("complete");
  });

  test("end the search if one of them throws", async () => {
    const search = searchFor({ counters: 5, size: 9, inWorker: "throw" });
    expect(await runWithWorkers(search)).toEqual({ kind: "thread-died", reason: "only in this worker" });
  });
});

describe("two threads as a relay", () => {
  test("count each state and transition once", async () => {
    const search = searchFor({ counters: 4, size: 20, failAt: 17 }, { workers: 2 });
    expect((await runWithWorkers(search)).kind).toBe("complete");
    expect(search.statistics()).toMatchObject({ states: 20 ** 4, transitions: 4 * 20 ** 4 });
    expect(search.findings.get(Status.Failed)?.states).toHaveLength(4 * 17 + 1);
  });

  test("end when the clerk dies with the store in its hands", async () => {
    const search = createExploration(
      toyMachine(portableToy({ counters: 6, size: 90, clerkExits: true })),
      0,
      threaded({ workers: 2 }),
      new Budget(1 << 28),
      { onlyMayCycle: true, movers: false },
    );
    expect(await runWithWorkers(search)).toEqual({ kind: "thread-died", reason: "it exited with status 7" });
  });
});

describe.each(["exact", "compact"] as const)("with threads and the %s store", (store) => {
  test("Outgrown reaches the caller", async () => {
    const search = searchFor({ counters: 5, size: 9, outgrowAt: 6 }, { store });
    await expect(runWithWorkers(search)).rejects.toBeInstanceOf(Outgrown);
    search.close();
  });

  test("a worker's death ends the search", async () => {
    const search = searchFor({ counters: 6, size: 90, inWorker: "exit" }, { store });
    expect(await runWithWorkers(search)).toEqual({ kind: "thread-died", reason: "it exited with status 7" });
  });
});

describe.each(["none", "weak"] as const)("a lossy cycle search with fairness %s", (fairness) => {
  const maze = { seed: 1, rooms: 1200, roomSize: 50 };

  function cycleSearch(recipe: Partial<ToyRecipe>, settings: Partial<SearchSettings>): Search {
    const machine = toyMachine(portableToy({ counters: 2, size: 0, maze, ...recipe }));
    return createCycleSearch(machine, { fairness, weak: false }, threaded({ store: "compact", ...settings }));
  }

  test.each(["compact", "bitstate"] as const)("sees the states that the exact one does, with %s", async (store) => {
    const exact = cycleSearch({}, { store: "exact", workers: 1 });
    const search = cycleSearch({}, { store });
    expect([(await runToEnd(exact)).kind, (await runWithWorkers(search)).kind]).toEqual(["complete", "lossy"]);
    expect([exact.findings.size, search.findings.size]).toEqual([0, 0]);
    expect(search.statistics()).toMatchObject({ states: exact.statistics().states, statusSeen: BY_WORKER });
  });

  test.each([401, 800])("finds the only accepting cycles, in room %i", async (cycleIn) => {
    const recipe = { counters: 2, size: 0, maze: { ...maze, seed: cycleIn, cycleIn } };
    const search = cycleSearch(recipe, { store: cycleIn % 200 === 0 ? "bitstate" : "compact" });
    await runWithWorkers(search);
    const path = search.findings.get(Status.ClaimEnded) ?? { states: [] };
    expect(isPathOf(portableToy(recipe), path)).toBe(true);
    expect(path.states.slice(path.cycleStart).map(String)).toContain(`${cycleIn},0`);
    expect(path.states.at(-1)).toEqual(path.states[path.cycleStart ?? -1]);
  });

  test.each(["compact", "bitstate"] as const)("invents no cycle in too little memory, with %s", async (store) => {
    const search = cycleSearch({ maze: { seed: 2, rooms: 30, roomSize: 2000 } }, { store, maxBytes: 100_000 });
    expect((await runWithWorkers(search)).kind).toBe(store === "compact" ? "out-of-memory" : "lossy");
    expect(search.findings.size).toBe(0);
  });

  test("lets Outgrown reach the caller", async () => {
    const search = cycleSearch({ outgrowAt: 45, maze: { ...maze, roomSize: 200 } }, {});
    await expect(runWithWorkers(search)).rejects.toBeInstanceOf(Outgrown);
    search.close();
  });

  test.each(["exit", "throw"] as const)("ends when a worker fails by %s", async (inWorker) => {
    const search = cycleSearch({ inWorker, maze: { ...maze, rooms: 1e6 } }, {});
    expect((await runWithWorkers(search)).kind).toBe("thread-died");
  });

  test("keeps a shard on one thread", async () => {
    const search = cycleSearch({}, { variant: 1, startThread: toySettings().startThread });
    expect((await runToEnd(search)).kind).toBe("lossy");
  });
});
