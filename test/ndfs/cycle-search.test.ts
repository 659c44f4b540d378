import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { starvedProcesses } from "../../src/engines/explicit/starvation";
import { ClaimClass, Status } from "../../src/machine/machine";
import type { Fairness, SearchSettings } from "../../src/machine/search";
import { createCycleSearch } from "../../src/ndfs/cycle-search";
import {
  fairSubsets,
  isFair,
  isFairLasso,
  type LabelledGraph,
  nodesOf,
  randomEdges,
  randomFlags,
  reachable,
  toyOf,
} from "../support/labelled-graph";
import { countersToy, isPathOf, runToEnd, type Toy, toyMachine, toySettings } from "../support/toy-machine";

const FAIRNESS: readonly Fairness[] = ["none", "weak", "strong"];
const ON_CYCLE = ClaimClass.Accepting | ClaimClass.MayCycle;

const graphs: fc.Arbitrary<LabelledGraph> = fc.integer({ min: 1, max: 8 }).chain((size) =>
  fc.record({
    edges: randomEdges(size, 3),
    accepting: fc.tuple(randomFlags(size), randomFlags(size)).map(([a, b]) => a.map((flag, node) => flag && b[node])),
    ended: fc.noBias(fc.nat(8 * size)),
  }),
);

/** Every cycle keeps an unreduced node, as the reduction guarantees. */
const reducedGraphs: fc.Arbitrary<LabelledGraph> = graphs.map((graph) => ({
  ...graph,
  reduced: graph.edges.map((edges, node) => edges.every((edge) => edge.to > node)),
}));

const weakGraphs: fc.Arbitrary<LabelledGraph> = graphs.map((graph) => {
  const leader = (node: number): number =>
    Math.min(node, ...[...reachable(graph, node)].filter((other) => reachable(graph, other).has(node)));
  return { ...graph, accepting: nodesOf(graph).map((node) => graph.accepting[leader(node)]) };
});

function isViolated(graph: LabelledGraph, fairness: Fairness): boolean {
  const nodes = [...reachable(graph, 0).add(0)];
  return (
    nodes.some((node) => node === graph.ended) ||
    fairSubsets(graph, nodes, fairness).some((subset) => subset.some((node) => graph.accepting[node]))
  );
}

async function search(toy: Toy, fairness: Fairness, settings: Partial<SearchSettings> = {}, weak = false) {
  const running = createCycleSearch(toyMachine(toy), { fairness, weak }, toySettings(settings));
  const end = await runToEnd(running);
  return { end, path: running.findings.get(Status.ClaimEnded), ...running.statistics() };
}

async function agreesWithOracle(
  graph: LabelledGraph,
  fairness: Fairness,
  settings: Partial<SearchSettings>,
  weak = false,
): Promise<void> {
  const toy = toyOf(graph);
  const { end, path } = await search(toy, fairness, { maxBytes: 1 << 21, ...settings }, weak);
  expect(path !== undefined).toBe(isViolated(graph, fairness));
  expect(end.kind).toBe(path || (settings.store ?? "exact") === "exact" ? "complete" : "lossy");
  if (!path) return;
  expect(isPathOf(toy, path)).toBe(true);
  const nodes = Array.from(path.states, (state) => state[0]);
  if (path.cycleStart === undefined) expect(nodes.at(-1)).toBe(graph.ended);
  else {
    expect(isFairLasso(graph, path, fairness)).toBe(true);
    expect(nodes.slice(path.cycleStart).some((node) => graph.accepting[node])).toBe(true);
  }
}

const MODES: readonly Partial<SearchSettings>[] = [
  { store: "exact" },
  { store: "exact", largeFrom: 2 },
  { store: "exact", largeFrom: 2, isSampled: true },
  { store: "compact", variant: 3 },
  { store: "bitstate", maxBytes: 1 << 17 },
];

describe.each(MODES)("against trying every subset of a random graph, with %o", (settings) => {
  const runs = { seed: 5, numRuns: 120 };

  test.each(FAIRNESS)("fairness %s", (fairness) =>
    fc.assert(
      fc.asyncProperty(fc.oneof(graphs, reducedGraphs), (graph) => agreesWithOracle(graph, fairness, settings)),
      runs,
    ),
  );

  test("a weak automaton", () =>
    fc.assert(
      fc.asyncProperty(weakGraphs, (graph) => agreesWithOracle(graph, "none", settings, true)),
      runs,
    ));
});

test("the starved processes of a lasso are none exactly if it is fair", () =>
  fc.assert(
    fc.asyncProperty(graphs, async (graph) => {
      const toy = toyOf(graph);
      const { path } = await search(toy, "weak");
      if (path?.cycleStart === undefined) return;
      const nodes = Array.from(path.states.slice(path.cycleStart), (state) => state[0]);
      const stronglyFair = isFair(graph, nodes, path.movers?.slice(path.cycleStart) ?? [], "strong");
      expect(starvedIn(toyMachine(toy), path, "weak")).toEqual([]);
      expect(starvedIn(toyMachine(toy), path, "strong").length === 0).toBe(stronglyFair);
    }),
    { seed: 6, numRuns: 300 },
  ));

function allEnabled(toy: Toy, pids: number): Toy {
  return { ...toy, classify: () => ON_CYCLE, enabled: () => 2 ** pids - 1 };
}

test("an unfair lasso is shortened to one counter's cycle, and starves the others", async () => {
  const toy = allEnabled(countersToy(3, 4), 3);
  const { path } = await search(toy, "none");
  expect(path?.states).toHaveLength(5);
  expect(path && starvedIn(toyMachine(toy), path, "weak")).toEqual([1, 2]);
});

test("a claim that ends before any step gives an empty path", async () => {
  for (const fairness of FAIRNESS) {
    const toy = { ...allEnabled(countersToy(1, 2), 1), initial: [], startStatus: Status.ClaimEnded };
    expect((await search(toy, fairness)).path?.states.length).toBe(0);
  }
});

test("a cycle far longer than the call stack is found", async () => {
  const ring: Toy = { ...countersToy(1, 60_000), classify: ([n]) => (n === 7 ? ON_CYCLE : ClaimClass.MayCycle) };
  for (const largeFrom of [10, 1e6])
    expect((await search(ring, "none", { largeFrom })).path?.states).toHaveLength(60_001);
});

test.each(["weak", "strong"] as const)(
  "a %sly fair cycle is found in a space too large to finish",
  async (fairness) => {
    const toy = allEnabled(countersToy(12, 6), 12);
    for (const store of ["exact", "bitstate"] as const) {
      const { path } = await search(toy, fairness, { store, largeFrom: 1000, maxBytes: 1 << 24 });
      expect(path && isPathOf(toy, path) && starvedIn(toyMachine(toy), path, fairness)).toEqual([]);
    }
  },
);

test("a hunter finds a deep cycle that breadth-first search never reaches", async () => {
  const tree: Toy = {
    words: 2,
    initial: [[0, 0]],
    next: ([depth, way]) => (depth === 100 ? [[depth, way]] : [0, 1].map((turn) => [depth + 1, (3 * way + turn) | 0])),
    classify: ([depth]) => (depth === 100 ? ON_CYCLE : 0),
  };
  expect((await search(tree, "none", { largeFrom: 10, maxBytes: 1 << 24 })).path?.cycleStart).toBe(100);
});

describe("a space without accepting cycles", () => {
  const grid: Toy = {
    words: 2,
    initial: [[0, 0]],
    next: ([x, y]) => [...(x < 149 ? [[x + 1, y]] : []), ...(y < 149 ? [[x, y + 1]] : [])],
    classify: () => ON_CYCLE,
    enabled: () => 0,
  };

  test.each(FAIRNESS)("has the same size however it is searched, with fairness %s", async (fairness) => {
    for (const largeFrom of [100, 1e6]) {
      expect(await search(grid, fairness, { largeFrom })).toMatchObject({
        end: { kind: "complete" },
        path: undefined,
        states: 150 * 150,
        transitions: 2 * 149 * 150,
      });
    }
  });

  test.each(FAIRNESS)("is never proved in too little memory, with fairness %s", async (fairness) => {
    for (const maxBytes of [0, 500, 5000, 100_000]) {
      for (const store of ["exact", "compact", "bitstate"] as const) {
        const { end, path } = await search(grid, fairness, { store, maxBytes });
        expect(path).toBeUndefined();
        expect(end.kind).not.toBe("complete");
      }
    }
  });
});

test("a fair search that must empty its window again and again still returns a real lasso", async () => {
  // A comb: dead-end teeth of 40 states along a spine, which ends in a loop.
  const comb: Toy = {
    words: 2,
    initial: [[0, 0]],
    next: ([spine, tooth]) => [
      ...(tooth < 40 ? [[spine, tooth + 1]] : []),
      ...(tooth === 0 ? [[Math.min(spine + 1, 200), 0]] : []),
    ],
    mover: () => 0,
    enabled: ([, tooth]) => (tooth < 40 ? 1 : 0),
    classify: () => ON_CYCLE,
  };
  const { path } = await search(comb, "weak", { store: "bitstate", maxBytes: 300_000 });
  expect(isPathOf(comb, path) && path?.cycleStart).toBe(200);
});

function starvedIn(machine, path, fairness) {
  const enabledIn = (state) => machine.movers.slice(0, machine.expandFully(state, 0, 0));
  return starvedProcesses(machine, path, fairness, enabledIn);
}
