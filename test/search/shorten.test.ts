import fc from "fast-check";
import { expect, test } from "vitest";
import { Status } from "../../src/machine/machine";
import { StateSequence } from "../../src/machine/state-sequence";
import { Subgraph } from "../../src/search/graph/subgraph";
import { shortenPath } from "../../src/search/shorten/shorten-path";
import { Budget } from "../../src/store/memory";
import { countersToy, graphToy, isPathOf, type Toy, toyMachine } from "../support/toy-machine";
import { foundRun } from "../trace/runs";
import { modelOf } from "../verify/support";

function wander(toy: Toy, steps: number): number[][] {
  const path = [[...toy.initial[0]]];
  for (let step = 0, bits = 1; step < steps; step++) {
    bits = (bits * 48271) % 2147483647;
    const next = toy.next(path[step]);
    if (next.length === 0) break;
    path.push([...next[bits % next.length]]);
  }
  return path;
}

function shorten(toy: Toy, path: number[][], goal: number, effort: number, maxBytes = 1 << 26) {
  const machine = toyMachine(toy);
  let expansions = 0;
  const expandFully = (...given: Parameters<typeof machine.expand>) => {
    expansions++;
    return machine.expandFully(...given);
  };
  const scratch = new Subgraph({ ...machine, expandFully }, "none", new Budget(maxBytes));
  const paths = [...shortenPath(scratch, new StateSequence(toy.words, Int32Array.from(path.flat())), goal, effort)];
  const states = paths[paths.length - 1];
  expect(paths.every((states) => isPathOf(toy, { states }))).toBe(true);
  return { steps: states.length - 1, end: [...states.at(-1)], expansions };
}

test("any path gives one that is no longer, to the same end or to a goal", () => {
  const graphs = fc
    .integer({ min: 1, max: 40 })
    .chain((size) => fc.array(fc.array(fc.nat(size - 1), { maxLength: 3 }), { minLength: size, maxLength: size }));
  const memories = fc.constantFrom(0, 500, 1000, 1 << 20);
  const property = fc.property(
    graphs,
    fc.nat(60),
    fc.nat(200),
    fc.nat(60),
    memories,
    (edges, length, effort, failing, bytes) => {
      const toy: Toy = { ...graphToy(edges), status: ([node]) => (node === failing ? Status.Failed : 0) };
      const path = wander(toy, length);
      const { steps, end } = shorten(toy, path, Status.Failed, effort, bytes);
      expect(steps).toBeLessThan(path.length);
      expect([path.at(-1), [failing]]).toContainEqual(end);
    },
  );
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test("wandering in a space far too large to search is undone altogether", () => {
  const toy = countersToy(8, 50);
  const path = wander(toy, 20_000);
  const { steps, end } = shorten(toy, path, 0, 4000);
  expect(end).toEqual(path.at(-1));
  expect(steps).toBe(end.reduce((sum, count) => sum + count));
});

test("a step that needs a detour is reached by itself", () => {
  const counters = countersToy(7, 50);
  const isOpen = ([first, second]: readonly number[]) => first === 48 && second > 40;
  const toy: Toy = {
    ...counters,
    next: (state) => (isOpen(state) && state[6] === 0 ? [state.with(6, 1)] : counters.next(state).slice(0, 6)),
  };
  const path = wander(toy, 20_000);
  const { steps, end } = shorten(toy, path, 0, 8000);
  expect([end, end[6]]).toEqual([path.at(-1), 1]);
  expect(steps).toBeLessThan(1000);
});

test("a path that cannot be shortened is expanded once, besides the effort", () => {
  const toy: Toy = { words: 1, initial: [[0]], next: ([count]) => [[count + 1]] };
  const { steps, expansions } = shorten(toy, wander(toy, 10_000), 0, 1000);
  expect(steps).toBe(10_000);
  expect(expansions).toBeLessThanOrEqual(11_000);
});

const NOISE = "byte a[4]; active [4] proctype Noise() { do :: a[_pid] = (a[_pid] + 1) % 20 od }";

test("depth-first search of packed counters ends with the shortest run", async () => {
  const text = `${NOISE} active proctype Watch() { assert(a[0] < 3 || a[1] != 5 || a[2] != 7 || a[3] != 9) }`;
  const { choices } = await foundRun(modelOf(text), "assertions", { store: "compact" });
  expect(choices).toHaveLength(3 + 5 + 7 + 9 + 1);
});

test.each(["none", "weak"] as const)("so does a lasso's prefix, with fairness %s", async (fairness) => {
  const text = `byte a[4];
    #define MET (a[0] == 1 && a[1] == 15 && a[2] == 17 && a[3] == 19)
    active [4] proctype Noise() { do :: atomic { !MET -> a[_pid] = (a[_pid] + 1) % 30 } od }
    ltl moving { []<> !MET }`;
  const { cycleStart } = await foundRun(modelOf(text), "ltl:moving", { store: "compact", fairness });
  expect(cycleStart).toBe(2 * (1 + 15 + 17 + 19));
});
