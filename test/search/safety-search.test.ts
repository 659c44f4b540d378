import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Interrupted } from "../../src/base/limits";
import { DEFAULT_MEMORY } from "../../src/base/memory";
import { ClaimClass, Status } from "../../src/machine/machine";
import type { Search, SearchEnd, SearchSettings } from "../../src/machine/search";
import { createSafetySearch } from "../../src/search/safety-search";
import {
  countersToy,
  edgesOf,
  graphToy,
  isPathOf,
  recordingSearch,
  runToEnd,
  type Toy,
  toyMachine,
  toySettings,
} from "../support/toy-machine";

const STORES = ["exact", "compact", "bitstate"] as const;

const graphs = fc
  .integer({ min: 1, max: 60 })
  .chain((nodes) => fc.array(fc.array(fc.nat(nodes - 1), { maxLength: 3 }), { minLength: nodes, maxLength: nodes }));

async function search(toy: Toy, goals: number, settings: Partial<SearchSettings> = {}): Promise<[SearchEnd, Search]> {
  const running = createSafetySearch(toyMachine(toy), goals, toySettings(settings));
  return [await runToEnd(running), running];
}

function distancesIn(edges: readonly (readonly number[])[]): Map<number, number> {
  const distances = new Map([[0, 0]]);
  for (const [node, distance] of distances) {
    for (const next of edges[node]) if (!distances.has(next)) distances.set(next, distance + 1);
  }
  return distances;
}

function chain(length: number): Toy {
  return {
    words: 1,
    initial: [[0]],
    next: ([step]) => (step < length ? [[step + 1]] : []),
    status: ([step]) => (step === length ? Status.Deadlocked : 0),
  };
}

describe.each(STORES)("a search with the %s store", (store) => {
  test("counts a random graph, and finds its goals by shortest paths", async () => {
    const property = fc.asyncProperty(graphs, fc.nat(59), fc.nat(59), fc.nat(2), async (edges, bad, stuck, variant) => {
      const status = ([node]: readonly number[]): number =>
        (node === bad ? Status.Failed : 0) | (node === stuck ? Status.Deadlocked : 0);
      const toy = { ...graphToy(edges), status };
      const distances = distancesIn(edges);
      const [end, result] = await search(toy, Status.Failed | Status.Deadlocked, { store, variant });
      for (const [goal, node] of [
        [Status.Failed, bad],
        [Status.Deadlocked, stuck],
      ]) {
        const path = result.findings.get(goal);
        expect(path && path.states.length - 1).toBe(distances.get(node));
        if (path) expect([isPathOf(toy, path), path.states.at(-1)?.[0]]).toEqual([true, node]);
      }
      expect(end.kind).toBe(store === "exact" || result.findings.size === 2 ? "complete" : "lossy");
      if (result.findings.size === 2) return;
      const transitions = [...distances.keys()].reduce((sum, node) => sum + edges[node].length, 0);
      expect(result.statistics()).toMatchObject({ states: distances.size, transitions });
    });
    await fc.assert(property, { seed: 3, numRuns: 150 });
  });

  test("takes a goal from the start itself", async () => {
    const toy = { ...chain(1), initial: [], startStatus: Status.ClaimEnded };
    const [end, result] = await search(toy, Status.ClaimEnded, { store });
    expect([end.kind, result.findings.get(Status.ClaimEnded)?.states.length]).toEqual(["complete", 0]);
  });

  test("ignores no step that the ample sets put off for ever", async () => {
    const toy: Toy = {
      ...countersToy(3, 5),
      ample: ([a, b, c]) => [[(a + 1) % 5, b, c]],
      status: ([, b, c]) => (b === 4 && c === 3 ? Status.Failed : 0),
    };
    const [, result] = await search(toy, Status.Failed, { store });
    expect(isPathOf(toy, result.findings.get(Status.Failed))).toBe(true);
  });

  test("reduces where there is no cycle", async () => {
    const steps = (state: readonly number[]): number[][] =>
      state.flatMap((count, place) => (count < 5 ? [state.with(place, count + 1)] : []));
    const toy: Toy = { ...countersToy(3, 5), next: steps, ample: (state) => steps(state).slice(0, 1) };
    const [, result] = await search(toy, Status.Failed, { store });
    expect(result.statistics().states).toBe(16);
  });

  test("follows a long chain", async () => {
    const [, result] = await search(chain(30_000), Status.Deadlocked, { store });
    expect(result.statistics().depth).toBe(30_000);
    expect([...(result.findings.get(Status.Deadlocked)?.states.words ?? [])]).toEqual([...Array(30_001).keys()]);
  });

  test("pauses when it has enough states", async () => {
    for (const toy of [countersToy(4, 100), chain(1e9)]) {
      const running = createSafetySearch(toyMachine(toy), Status.Failed, toySettings({ store }));
      expect(await running.advance(Number.POSITIVE_INFINITY, 3000)).toBeUndefined();
      expect(running.statistics().states).toBeLessThan(6000);
    }
  });

  test("copes with thousands of successors", async () => {
    const next = ([node]: readonly number[]): number[][] =>
      node < 3 ? Array.from({ length: 4000 }, (_, index) => [1 + node * 4000 + index]) : [];
    const [, result] = await search({ words: 1, initial: [[0]], next }, Status.Failed, { store });
    expect(result.statistics().states).toBe(12_001);
  });
});

describe.each(["exact", "compact"] as const)("with too little memory, the %s store", (store) => {
  test.each([0, 100, 5000, 300_000])("stops within %i bytes", async (maxBytes) => {
    const [end, result] = await search(countersToy(4, 100), Status.Failed, { store, maxBytes, largeFrom: 1000 });
    expect(end.kind).toBe("out-of-memory");
    expect(result.statistics().bytes).toBeLessThanOrEqual(maxBytes);
  });
});

test("compression changes neither counts nor the length of a path", async () => {
  const toy: Toy = {
    ...countersToy(4, 9, 50),
    status: (state) => (Math.max(...state) === 8 && state[0] === 7 ? 1 : 0),
  };
  const goals = Status.Failed | Status.Deadlocked;
  const [[, flat], [end, folded]] = [await search(toy, goals), await search(toy, goals, { maxBytes: 500_000 })];
  expect(end.kind).toBe("complete");
  expect({ ...folded.statistics(), bytes: 0 }).toEqual({ ...flat.statistics(), bytes: 0 });
  // Within a level, ids depend on where keys lie in the table, and so does the choice among shortest paths.
  for (const { findings } of [flat, folded]) {
    const path = findings.get(Status.Failed);
    expect([findings.size, path?.states.length, isPathOf(toy, path)]).toEqual([1, 7 + 8 + 1, true]);
    expect(toy.status?.([...(path?.states.at(15) ?? [])])).toBe(Status.Failed);
  }
});

test("a hunter finds a deep violation in a space too large to finish", async () => {
  const toy: Toy = { ...countersToy(6, 100_000), status: ([first]) => (first === 3000 ? Status.Failed : 0) };
  const [end, result] = await search(toy, Status.Failed, { largeFrom: 1000 });
  expect(end.kind).toBe("complete");
  expect(result.findings.get(Status.Failed)?.states.length).toBe(3001);
});

test("a hunter gets a last turn when memory has run out", async () => {
  const toy: Toy = { ...countersToy(2, 1e9), status: ([across]) => (across === 5000 ? Status.Failed : 0) };
  const [end, result] = await search(toy, Status.Failed, { maxBytes: 12 << 20 });
  expect([end.kind, result.findings.get(Status.Failed)?.states.at(-1)?.[0]]).toEqual(["complete", 5000]);
});

test("the search ends when a hunter has found one goal and breadth-first search the other", async () => {
  const status = ([first, second]: readonly number[]): number =>
    (first === 100 ? Status.Failed : 0) | (first === 0 && second === 14 ? Status.Deadlocked : 0);
  const toy: Toy = { ...countersToy(6, 1e9), status };
  const [end, result] = await search(toy, Status.Failed | Status.Deadlocked, { largeFrom: 10, maxBytes: 1 << 24 });
  expect([end.kind, result.findings.size]).toEqual(["complete", 2]);
});

test.each(["compact", "bitstate"])(
  "the lanes of a %s search share out the states, and keep real paths",
  async (store) => {
    // Some states have more successors than leave room for another lane's.
    const edges = Array.from({ length: 5000 }, (_, node) =>
      Array.from({ length: node % 499 === 0 ? 1500 : 2 }, (_, move) => (node * 31 + move * move * 17 + 1) % 5000),
    );
    const reached = [...distancesIn(edges).keys()];
    const settings = { store, largeFrom: 50, maxBytes: 8 << 20 };
    const transitions = reached.reduce((sum, node) => sum + edges[node].length, 0);
    const [, whole] = await search(graphToy(edges), Status.Failed, settings);
    expect(whole.statistics()).toMatchObject({ states: reached.length, transitions });
    const toy = { ...graphToy(edges), status: ([node]) => (node === reached.at(-1) ? Status.Failed : 0) };
    const running = createSafetySearch(toyMachine(toy), Status.Failed, toySettings(settings), { verdictOnly: true });
    await runToEnd(running);
    const path = running.findings.get(Status.Failed);
    expect([isPathOf(toy, path), path.states.at(-1)[0]]).toEqual([true, reached.at(-1)]);
  },
);

test("a lossy search goes as deep as a plain depth-first one, in the same order", async () => {
  const nodes = 6000;
  // Long paths, and a few nodes with more successors than the lists usually have room for.
  const edges = Array.from({ length: nodes }, (_, node) =>
    Array.from({ length: node % 997 === 0 ? 3000 : 3 }, (_, move) => (node * 31 + move * move * 17 + 1) % nodes),
  );
  const plain = new Set([0]);
  const stack = [edges[0].values()];
  let depth = 0;
  while (stack.length > 0) {
    const { done, value } = stack[stack.length - 1].next();
    if (done) stack.pop();
    else if (plain.size < plain.add(value).size) depth = Math.max(depth, stack.push(edges[value].values()) - 1);
  }
  const expanded = new Set<number>();
  const toy = { ...graphToy(edges), status: ([node]: readonly number[]) => expanded.add(node) && 0 };
  const [, result] = await search(toy, 0, { store: "compact" });
  expect([...expanded]).toEqual([...plain]);
  expect([result.statistics().depth, depth > 1024]).toEqual([depth, true]);
});

test("a variant is reproducible, and differs from the others", async () => {
  const counts: number[] = [];
  for (const variant of [1, 2, 1]) {
    const [, result] = await search(countersToy(4, 10), Status.Failed, { store: "bitstate", maxBytes: 2048, variant });
    counts.push(result.statistics().states);
  }
  expect(counts[0]).toBe(counts[2]);
  expect(counts[0]).not.toBe(counts[1]);
});

test("the recorded graph is the graph", async () => {
  const property = fc.asyncProperty(graphs, fc.boolean(), fc.boolean(), async (edges, onlyMayCycle, movers) => {
    const classify = ([node]: readonly number[]): number => (node % 3 === 0 ? 0 : ClaimClass.MayCycle | (node & 1));
    const toy: Toy = { ...graphToy(edges), classify, enabled: ([node]) => node + 100, status: ([node]) => node & 3 };
    const { search, recorded } = recordingSearch(toy, { onlyMayCycle, movers }, toySettings());
    await runToEnd(search);
    const [
      {
        graph,
        search: { store, levels },
      },
    ] = recorded;
    const distances = distancesIn(edges);
    const nodes = [...distances.keys()];
    const isKept = (node: number): boolean => !onlyMayCycle || node % 3 !== 0;
    expect(graph.size).toBe(nodes.length);
    nodes.forEach((node, id) => {
      expect([store.copyOf(id)[0], levels.pathTo(id).length - 1]).toEqual([node, distances.get(node)]);
      expect(graph.isRecorded(id)).toBe(isKept(node));
      if (!isKept(node)) return;
      const isAccepting = node % 3 !== 0 && node % 2 === 1;
      expect([graph.status(id), graph.enabled(id, 0), graph.isAccepting(id)]).toEqual([
        node & 3,
        node + 100,
        isAccepting,
      ]);
      expect(edgesOf(graph, id).map((edge) => [nodes[graph.target(edge)], movers && graph.mover(edge)])).toEqual(
        edges[node].flatMap((next, mover) => (isKept(next) ? [[next, movers && mover]] : [])),
      );
    });
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
});

const DEEP: Toy = { ...countersToy(3, 1000), status: ([first]) => (first === 900 ? Status.Failed : 0) };

test.each(STORES)("one thread repeats its run however the clock slices it, with the %s store", async (store) => {
  const runs = [];
  for (const milliseconds of [0, 3, Number.POSITIVE_INFINITY]) {
    let digest = 0;
    const status = (state: readonly number[]): number => {
      for (const word of state) digest = (Math.imul(digest, 31) + word) | 0;
      return DEEP.status?.(state) ?? 0;
    };
    const settings = toySettings({ store, largeFrom: 1000, maxBytes: 1 << 20 });
    const running = createSafetySearch(toyMachine({ ...DEEP, status }), Status.Failed, settings);
    while (!(await running.advance(milliseconds, Number.POSITIVE_INFINITY)));
    runs.push([running.findings.size, digest, running.statistics()]);
  }
  expect(runs).toEqual([0, 1, 2].map(() => runs[0].with(0, 1)));
});

test("a limit that comes while a path is shortened leaves the longer path", async () => {
  const toy: Toy = { ...countersToy(3, 30), status: ([a, b, c]) => (a + b + c === 80 ? Status.Failed : 0) };
  const machine = toyMachine(toy);
  // Only shortening expands this toy fully.
  const expandFully = (): never => {
    throw new Interrupted("time-limit");
  };
  const running = createSafetySearch({ ...machine, expandFully }, Status.Failed, toySettings({ store: "compact" }));
  await expect(runToEnd(running)).rejects.toBeInstanceOf(Interrupted);
  const path = running.findings.get(Status.Failed);
  expect([isPathOf(toy, path), path?.states.at(-1).reduce((sum, count) => sum + count)]).toEqual([true, 80]);
  expect(path?.states.length).toBeGreaterThan(81);
});

test.each(STORES)("a refused allocation ends a search with the %s store as out of memory", async (store) => {
  const ends = new Set<string>();
  for (let granted = 0; !ends.has("complete") && !ends.has("lossy"); granted++) {
    let left = granted;
    const allocate = (bytes: number) => {
      if (left-- <= 0) throw new RangeError("refused");
      return DEFAULT_MEMORY.allocate(bytes);
    };
    const memory = { ...DEFAULT_MEMORY, allocate };
    const [end, result] = await search(countersToy(2, 160), 0, { store, memory, maxBytes: 1 << 24 });
    ends.add(end.kind);
    if (end.kind === "complete") expect(result.statistics().states).toBe(160 ** 2);
  }
  expect([...ends]).toEqual(["out-of-memory", store === "exact" ? "complete" : "lossy"]);
});

test.each(STORES)("a large search with the %s store needs no shared memory", async (store) => {
  vi.stubGlobal("SharedArrayBuffer", undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  const [, result] = await search(countersToy(2, 250), Status.Failed, { store, largeFrom: 1000 });
  expect(result.statistics().states).toBe(250 ** 2);
});
