import { describe, expect, test, vi } from "vitest";
import { DEFAULT_MEMORY } from "../../src/base/memory";
import { Outgrown, Status } from "../../src/machine/machine";
import type { Search, SearchEnd, SearchSettings, SearchThread } from "../../src/machine/search";
import { createSafetySearch } from "../../src/search/safety-search";
import { BY_WORKER, portableToy, type ToyRecipe } from "../support/portable-toy";
import { edgesOf, isPathOf, recordingSearch, runToEnd, toyMachine, toySettings } from "../support/toy-machine";
import { bundledThreads } from "../support/toy-threads";

const startToyThread = bundledThreads();
/** A word for each thread, which is 0 while it starts. A search that ends may stop a thread before it has. */
const startUps: Int32Array[] = [];

function startThread(): SearchThread {
  const thread = startToyThread();
  const isStarted = new Int32Array(new SharedArrayBuffer(4));
  startUps.push(isStarted);
  return {
    ...thread,
    post: (message) => thread.post({ ...(message as object), isStarted }),
    terminate() {
      isStarted[0] = 1;
      thread.terminate();
    },
  };
}

function threaded(settings: Partial<SearchSettings>): SearchSettings {
  return toySettings({ workers: 3, largeFrom: 400, startThread, ...settings });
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

const EVERYTHING = { onlyMayCycle: false, movers: false };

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
    const path = search.findings.get(Status.Failed);
    expect([isPathOf(portableToy(recipe), path), path?.states.at(-1)[0]]).toEqual([true, 7]);
    if (settings.store === "exact") expect(path?.states.length).toBe(36);
  });

  test("share a table of bits", async () => {
    const search = searchFor({ counters: 5, size: 9 }, { store: "bitstate", maxBytes: 1 << 22 });
    expect((await runWithWorkers(search)).kind).toBe("lossy");
    expect(search.statistics().states / 9 ** 5).toBeCloseTo(1, 2);
  });

  test.each([2, 3])("record every edge, with %i of them", async (workers) => {
    const toy = portableToy({ counters: 5, size: 8 });
    const { search, recorded } = recordingSearch(toy, EVERYTHING, threaded({ workers }));
    await runWithWorkers(search);
    const [
      {
        graph,
        search: { store },
      },
    ] = recorded;
    const ids = [...Array(graph.size).keys()].filter((id) => graph.isRecorded(id));
    const isRight = (id: number): boolean =>
      edgesOf(graph, id)
        .map((edge) => store.copyOf(graph.target(edge)))
        .join(" ") === toy.next([...store.copyOf(id)]).join(" ");
    expect([ids.length, ids.every(isRight)]).toEqual([8 ** 5, true]);
  });

  test.each([2, 4])("leave no cycle of reduced states, with %i of them taking ids in blocks", async (workers) => {
    const toy = portableToy({ counters: 5, size: 9, reduced: true });
    const { search, recorded } = recordingSearch(toy, EVERYTHING, threaded({ workers, largeFrom: 100 }));
    await runWithWorkers(search);
    const [{ graph }] = recorded;
    const ids = [...Array(graph.size).keys()].filter((id) => graph.isRecorded(id));
    const isReduced = (id: number): boolean => (graph.status(id) & Status.Reduced) !== 0;
    const byWorkers = ids.filter((id) => graph.status(id) & BY_WORKER);
    // With one successor each, reduced states that do not reach a full one within so many steps are on a cycle.
    const endOfChain = (id: number): number => {
      for (let steps = 0; isReduced(id) && steps < ids.length; steps++) id = graph.target(graph.begin(id));
      return id;
    };
    expect(ids.every((id) => edgesOf(graph, endOfChain(id)).length === 5)).toBe(true);
    expect(ids.every((id) => edgesOf(graph, id).every((edge) => graph.isRecorded(graph.target(edge))))).toBe(true);
    expect([byWorkers.some(isReduced), byWorkers.every(isReduced), graph.size > ids.length]).toEqual([
      true,
      false,
      true,
    ]);
  });

  test.each(["exact", "compact"] as const)("are replaced when the %s store moves under them", async (store) => {
    const allocate = (bytes: number) => {
      if (bytes > 1 << 22) throw new RangeError("refused");
      return DEFAULT_MEMORY.allocate(bytes);
    };
    const memory = { ...DEFAULT_MEMORY, allocate };
    const counted = vi.fn(startThread);
    const search = searchFor({ counters: 5, size: 9 }, { store, memory, workers: 2, startThread: counted });
    await runWithWorkers(search);
    expect(search.statistics()).toMatchObject({ states: 9 ** 5, transitions: 5 * 9 ** 5, statusSeen: BY_WORKER });
    expect(counted.mock.calls.length).toBeGreaterThan(1);
  });

  test("sleep while another engine has their cores", async () => {
    let workersNow = 3;
    const search = searchFor({ counters: 5, size: 9 }, { workersNow: () => workersNow });
    const advance = search.advance.bind(search);
    search.advance = (milliseconds, maxStates) => {
      workersNow = 1 + (workersNow % 3);
      return advance(milliseconds, maxStates);
    };
    await runWithWorkers(search);
    expect(search.statistics()).toMatchObject({ states: 9 ** 5, statusSeen: BY_WORKER });
  });

  test("run out of memory cleanly", async () => {
    const search = searchFor({ counters: 6, size: 90 }, { maxBytes: 2 << 20 });
    expect((await runWithWorkers(search)).kind).toBe("out-of-memory");
  });

  test.each([
    ["the search is not large", { largeFrom: 40_000 }],
    ["the search is a shard", { store: "compact", variant: 1 }],
    ["address space is short", { memory: { ...DEFAULT_MEMORY, addressSpace: () => 1 << 28 } }],
  ] as const)("do not start if %s", async (_, settings) => {
    const counted = vi.fn(startThread);
    const search = searchFor({ counters: 5, size: 8 }, { ...settings, startThread: counted });
    await runToEnd(search);
    expect([search.statistics().states, counted.mock.calls.length]).toEqual([8 ** 5, 0]);
  });

  test("are done without if they cannot start", async () => {
    const refused = vi.fn(toySettings().startThread);
    const search = searchFor({ counters: 5, size: 8 }, { startThread: refused });
    expect([(await runToEnd(search)).kind, search.statistics().states]).toEqual(["complete", 8 ** 5]);
    expect(refused).toHaveBeenCalled();
  });
});

describe.each(["exact", "compact"] as const)("with threads and the %s store", (store) => {
  test("a worker's Outgrown reaches the caller, and the search cannot go on", async () => {
    const search = searchFor({ counters: 6, size: 90, inWorker: "outgrow" }, { store });
    await expect(runWithWorkers(search)).rejects.toEqual(new Outgrown({ kind: "fanOut" }));
    await expect(search.advance(0, 0)).rejects.toThrow("cannot go on");
  });

  test("any other exception in a worker ends the search", async () => {
    const search = searchFor({ counters: 6, size: 90, inWorker: "throw" }, { store });
    expect(await runWithWorkers(search)).toEqual({ kind: "thread-died", reason: "only in this worker" });
  });

  test("a worker's death ends the search", async () => {
    const search = searchFor({ counters: 6, size: 90, inWorker: "exit" }, { store });
    expect(await runWithWorkers(search)).toEqual({ kind: "thread-died", reason: "it exited with status 7" });
  });
});
